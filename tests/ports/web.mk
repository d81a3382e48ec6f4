# make test-web runs the web runtime and its page in headless Chromium. TEST=pattern picks tests.
.PHONY: test-web
test-web: web
	@.ci/packages test-web
	@node tests/web/run.mjs $(TEST)

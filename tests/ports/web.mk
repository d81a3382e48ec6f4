# make test-web runs the web runtime and its page in headless Chromium. TEST=pattern picks tests.
.PHONY: test-web
test-web: linux web
	@.ci/packages build test test-web
	@$(call place_runtime,linux)
	@TEST=$(or $(TEST),FramesOf_) $(call RUN_TRUSTED,build/linux/engine) tests/ports/same_frames.lua -- \
		tests/web/engine.mjs --isolated --with tests/render
	@node tests/web/run.mjs $(TEST)

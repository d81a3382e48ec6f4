# make test-windows [ONLY=suite] runs suites with the Windows program, under Wine, as their engine.

WINDOWS_SUITES := ports/windows host/files host/saves host/safety
WINE_PREFIX := $(abspath build/wine)
# Without the overrides, Wine would offer to download .NET and a browser, and write menu entries.
WINE_SETTINGS := env -u DISPLAY -u WAYLAND_DISPLAY WINEPREFIX=$(WINE_PREFIX) WINEDEBUG=-all \
	WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= LC_ALL=C.UTF-8

# Wine links Documents and the like to the real ones.
build/wine/ready:
	@rm -rf $(@D) && mkdir -p $(@D)
	$(WINE_SETTINGS) HOME=$(WINE_PREFIX) sh -c 'wine wineboot --init; wineserver --wait' >/dev/null 2>&1
	cd $(@D)/drive_c/users/*/AppData/.. && \
		for name in *; do [ ! -L "$$name" ] || { rm "$$name"; mkdir "$$name"; }; done
	@touch $@

build/windows/helper.exe: tests/ports/windows_helper.c
	@mkdir -p $(@D)
	x86_64-w64-mingw32-gcc-posix -O1 -Wall -Wextra -municode -o $@ $<

# The copy lies where it finds the checkout's stock files. Wine's own processes start first and stay,
# or they would hold a test's pipe open.
.PHONY: test-windows run-windows-tests
test-windows: windows
	@.ci/packages build test test-windows
	@+$(BUILD_IN_PARALLEL) -s all
	@+$(BUILD_IN_PARALLEL) -s run-windows-tests

run-windows-tests: build/wine/ready build/windows/helper.exe
	@cp build/runtimes/windows/engine.exe build/windows/engine.exe
	@$(WINE_SETTINGS) xvfb-run -a -s '-screen 0 1024x768x24 -noreset' \
		sh -c 'trap "wineserver --kill" EXIT; \
		{ wineserver --persistent; wine wineboot; } >/dev/null 2>&1; \
		TEST_WINDOWS=1 LUA_PATH="/usr/share/lua/5.4/?.lua;;" XDG_DATA_HOME=$(abspath build)/test-data \
		build/engine --headless --trusted tests/run.lua $(or $(ONLY),$(WINDOWS_SUITES))'

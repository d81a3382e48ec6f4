# make test-windows [ONLY=suite] holds the Windows program, under Wine, to Linux's frames, and runs
# suites with it as their engine.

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

# Runs a command with Wine ready. Wine's own processes start first and stay, or they would hold a
# test's pipe open.
WITH_WINE = $(WINE_SETTINGS) xvfb-run -a -s '-screen 0 1024x768x24 -noreset' sh -c \
	'trap "wineserver --kill; wineserver --wait" EXIT; \
	{ wineserver --persistent; wine wineboot; } >/dev/null 2>&1; $(1)'

.PHONY: test-windows windows-frames windows-suites
test-windows: linux windows
	@.ci/packages build test test-windows
	@$(call place_runtime,linux)
	@+$(MAKE) --no-print-directory -j1 -k -s $(if $(ONLY),,windows-frames) windows-suites

# This copy lies where it finds the checkout's stock files.
build/windows/engine.exe: build/runtimes/windows/engine.exe
	cp $< $@

WINDOWS_TESTER := build/linux/engine
windows-frames: build/wine/ready build/windows/engine.exe
	@$(call WITH_WINE,$(call RUN_TRUSTED,$(WINDOWS_TESTER)) tests/ports/same_frames.lua -- \
		tests/ports/wine-engine --threads 3)

windows-suites: build/wine/ready build/windows/engine.exe build/windows/helper.exe
	@$(call WITH_WINE,TEST_WINDOWS=1 LUA_PATH="/usr/share/lua/5.4/?.lua;;" \
		$(call RUN_TRUSTED,$(WINDOWS_TESTER)) tests/run.lua $(or $(ONLY),$(WINDOWS_SUITES)))

# make test-ports builds every runtime and tests it. Each also has a target of its own, and each run of
# tests ends with a count, which .ci/run adds up.

PORTS := linux arm64 windows web
QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu
# The runtimes' libraries are cut down, so the suites that reach them run on one of them too.
LIBRARY_SUITES := lua text image_file sound_file audio json tiled pk3 outputs

# A copy in a folder inside build/ finds the checkout's stock files.
place_runtime = mkdir -p build/$(1) && cp build/runtimes/$(1)/engine build/$(1)/engine
RUN_TRUSTED = XDG_DATA_HOME=$(abspath build)/test-data $(1) --headless --trusted

.PHONY: test-ports test-linux test-arm64 check-macos
test-ports:
	@+failed=; for port in $(PORTS); do echo "== $$port"; \
		$(MAKE) --no-print-directory test-$$port || failed="$$failed $$port"; done; \
		[ -z "$$failed" ] || { echo "These ports failed:$$failed"; exit 1; }

test-linux: linux
	@.ci/packages build test
	@$(call place_runtime,linux)
	@$(call RUN_TRUSTED,build/linux/engine) tests/ports/same_frames.lua -- build/linux/engine --threads 3
	@$(call RUN_TRUSTED,build/linux/engine) tests/run.lua $(LIBRARY_SUITES)

# Beacon's playthrough would take minutes under qemu.
test-arm64: export TEST ?= Of_
test-arm64: linux arm64
	@.ci/packages build test
	@$(call place_runtime,linux) && $(call place_runtime,arm64)
	@$(call RUN_TRUSTED,build/linux/engine) tests/ports/same_frames.lua -- \
		$(QEMU) build/arm64/engine --threads 3

# It only compiles, and against the ARM64 runtime's library headers, which assume no system.
ZIG ?= $(or $(shell command -v zig),build/zig/bin/zig)
check-macos: $(filter build/%,$(ZIG))
	@.ci/packages runtimes arm64
	@engine/install/libraries/build arm64 $(LIBRARY_FOLDER)
	@+ZIG_GLOBAL_CACHE_DIR=$(abspath build/macos/cache) $(BUILD_IN_PARALLEL) -s objects \
		BUILD=build/macos CC="$(ZIG) cc -target aarch64-macos" ISAS=baseline TARGET_FLAGS= \
		SYSTEMS="$(SYSTEMS:linux=macos)" CFLAGS="-O0 -g0 -Werror -Wno-deprecated-declarations" \
		LUA=system LIBRARIES=$(LIBRARY_FOLDER)/arm64/lib/pkgconfig/libraries.pc

build/zig/bin/zig:
	@command -v micromamba >/dev/null || \
		{ echo "Please install zig, or micromamba to fetch it." >&2; exit 1; }
	micromamba create -q -y -p $(abspath build/zig) -c conda-forge zig

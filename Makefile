# make [run | test | lint | bench | fuzz | reference | install | uninstall | deb | clean]
# make [linux | windows | web] builds a runtime for --export, and make test-ports tests them all.
# SANITIZE=address,undefined (or thread) builds apart. make test takes ONLY=suite and TEST=pattern.

comma := ,
BUILD ?= build$(RUNTIME:%=/%)$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
PROGRAM := $(BUILD)/engine
# The files of engine/platform/systems/ to build, by how their names start.
SYSTEMS := sdl posix signals $(if $(filter Darwin,$(shell uname -s)),macos,linux)
MAIN := engine/main.c
TARGET_FLAGS := -fno-plt
LINKER = $(CC)
LIBRARY_FOLDER ?= build/libraries
LIBRARIES := lua5.4 sdl2 SDL2_image SDL2_ttf openal sndfile vorbisfile libmpg123 libopenmpt \
	cglm libzip cgif libdeflate spng yajl expat libzstd

.PHONY: all objects run test reference clean
all:

# With RUNTIME=name, this changes the settings above and the compiler.
include engine/install/runtimes/runtimes.mk engine/install/libraries/lua.mk

CFLAGS ?= -O2 -g1
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla $(WERROR)
# No contraction: a fused multiply-add would make pixels depend on the instruction set.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -Iengine -pthread -ffp-contract=off -fno-math-errno \
	$(TARGET_FLAGS) $(patsubst -I%,-isystem %,$(LIBRARY_CFLAGS))
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DSANITIZED)
LIBRARY_CFLAGS := $(LUA_CFLAGS) $(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null)
LIBRARY_FLAGS := $(LUA_LIBRARY) $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lm
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) $(SANITIZERS) -MMD -MP
LINK = $(LINKER) $(TARGET_FLAGS) $(LDFLAGS) $(SANITIZERS) -pthread -o $@ $(filter %.o,$^) $(LIBRARY_FLAGS)

ISAS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl

SOURCES := $(MAIN) $(filter-out engine/platform/systems/%,$(wildcard engine/*/*.c engine/*/*/*.c)) \
	$(wildcard $(SYSTEMS:%=engine/platform/systems/%*.c))
KERNELS := $(wildcard engine/*/*/kernels/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o) \
	$(foreach isa,$(ISAS),$(KERNELS:%.c=$(BUILD)/objects/%.$(isa).o))

all: $(PROGRAM)
objects: $(OBJECTS)

$(OBJECTS): | $(LUA_LIBRARY)
$(PROGRAM): $(OBJECTS) $(LUA_LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

define KERNEL_RULE
$(BUILD)/objects/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DKERNEL_$(1) $(ISA_FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

# These install what is missing first, so they build in a second make, which sees it.
BUILD_IN_PARALLEL = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(nproc))
PICTURED := beacon dog3d rotator bunnies explore viewer lights launcher

run:
	@.ci/packages build
	@+$(BUILD_IN_PARALLEL) -s all
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY),)
	$(BUILD)/engine
else
	@for demo in $(PICTURED); do \
		$(BUILD)/engine --headless --frames 30 --screenshot $(BUILD)/$$demo.png scripts/$$demo.lua \
		|| exit 1; done
	@echo "There is no display, so the demos were drawn to pictures: $(PICTURED:%=$(BUILD)/%.png)"
endif

test:
	@.ci/packages build test
	@+$(BUILD_IN_PARALLEL) -s all
	@rm -rf $(BUILD)/test-data # or light that an earlier build baked would be tested
	@XDG_DATA_HOME=$(abspath $(BUILD))/test-data \
		$(BUILD)/engine --headless --trusted tests/run.lua $(ONLY)

reference: $(BUILD)/engine
	$(BUILD)/engine --headless --trusted tests/tools/write_reference.lua

clean:
	rm -rf build

-include $(OBJECTS:.o=.d)

include engine/formats/font/font.mk engine/host/renderer_identity.mk engine/install/install.mk
include .ci/lint.mk tests/fuzz/fuzz.mk tests/bench/bench.mk
include $(wildcard tests/ports/*.mk engine/install/runtimes/$(RUNTIME)_*.mk)

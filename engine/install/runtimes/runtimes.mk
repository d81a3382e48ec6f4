# A runtime is the engine for one system, with its libraries linked in. make NAME installs the tools,
# builds the libraries, and runs make RUNTIME=NAME, which leaves it in build/runtimes/NAME.
#
# NAME.mk sets CC and whichever of these differ from the Makefile's:
#   PROGRAM       the file that is linked, in $(RUNTIME_FOLDER); it links every .o that it depends on
#   SYSTEMS       its files of engine/platform/systems/
#   TARGET_FLAGS  for compiling and linking; CFLAGS and LDFLAGS are for one of them
#   LINKER        the C++ compiler, since some libraries are C++
# Its other files are prerequisites of all.

RUNTIMES := linux windows web arm64

.PHONY: $(RUNTIMES) site
$(RUNTIMES):
	@.ci/packages runtimes $@
	@engine/install/libraries/build $@ $(LIBRARY_FOLDER)
	@+$(BUILD_IN_PARALLEL) -s RUNTIME=$@ all
	@+$(if $(filter web,$@),.ci/packages build && $(BUILD_IN_PARALLEL) -s site)

# The launcher and all the demos, as a folder for any static host.
site: build/engine
	@rm -rf build/site
	build/engine --export web launcher --out build/site

ifdef RUNTIME
RUNTIME_FOLDER := build/runtimes/$(RUNTIME)
RUNTIME_LIBRARIES := $(abspath $(LIBRARY_FOLDER))/$(RUNTIME)
PROGRAM := $(RUNTIME_FOLDER)/engine
LIBRARIES := $(RUNTIME_LIBRARIES)/lib/pkgconfig/libraries.pc
TARGET_FLAGS := -ffunction-sections -fdata-sections
# Their libraries deprecate calls whose successors Debian 12's lack.
$(patsubst %,$(BUILD)/objects/engine/formats/%.o,sound/module xml/xml): \
	COMPILE += -Wno-deprecated-declarations
# CC="ccache cc" asks for ccache before every compiler.
CCACHE := $(filter ccache,$(CC))

include engine/install/runtimes/$(RUNTIME).mk

all: $(RUNTIME_FOLDER)/NOTICES.txt
$(PROGRAM): $(RUNTIME_LIBRARIES)/NOTICES.txt # which is written after any library changes
$(RUNTIME_FOLDER)/NOTICES.txt: $(RUNTIME_LIBRARIES)/NOTICES.txt
	@mkdir -p $(@D)
	cp $< $@
endif

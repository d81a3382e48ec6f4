# How each runtime's libraries are compiled. FAST is for those that a frame or a load waits on, and
# SMALL for the rest. RUNTIME_NOTICES are for what the compiler itself links in.

CCACHE := $(filter ccache,$(CC))
FLAGS := -w -DNDEBUG -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -ffp-contract=off \
	-ffunction-sections -fdata-sections
FAST := -O2
SMALL := -Os
AR := ar

ifeq ($(RUNTIME),native)
CC := cc

else ifeq ($(RUNTIME),linux)
CC := cc
CXX := c++
SYSTEM_LIBRARIES := -lm

else ifeq ($(RUNTIME),arm64)
CC := aarch64-linux-gnu-gcc
CXX := aarch64-linux-gnu-g++
AR := aarch64-linux-gnu-ar
CMAKE_TARGET := -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
SMALL := -Og # it is only tested, so the time to build it matters most
SYSTEM_LIBRARIES := -lm

else ifeq ($(RUNTIME),windows)
CC := x86_64-w64-mingw32-gcc-posix
CXX := x86_64-w64-mingw32-g++-posix
AR := x86_64-w64-mingw32-ar
CMAKE_TARGET := -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
	-DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres
FLAGS := $(filter-out -fdata-sections,$(FLAGS)) # with it, zeroed data takes room in a PE file
FLAGS += -fno-math-errno
SYSTEM_LIBRARIES := $(addprefix -l,user32 gdi32 winmm imm32 ole32 oleaut32 version uuid advapi32 \
	setupapi shell32 shlwapi dinput8 bcrypt)
RUNTIME_NOTICES := MinGW-w64=/usr/share/doc/mingw-w64-common/copyright

else ifeq ($(RUNTIME),web)
CC := emcc
CXX := em++
AR := emar
CMAKE_TARGET := -DCMAKE_TOOLCHAIN_FILE=/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake
FLAGS += -msimd128 -mnontrapping-fptoint -msign-ext -mbulk-memory -fwasm-exceptions \
	-sSUPPORT_LONGJMP=wasm
SMALL := -Oz
RUNTIME_NOTICES := Emscripten=$(OUT)/work/emscripten.txt \
	musl=/usr/share/emscripten/system/lib/libc/musl/COPYRIGHT
# Most of this file is about Emscripten's tests.
$(OUT)/NOTICES.txt: $(OUT)/work/emscripten.txt
$(OUT)/work/emscripten.txt: /usr/share/doc/emscripten/copyright
	mkdir -p $(@D)
	awk -v RS= -v ORS='\n\n' '/^(Files:[ \n]*\*|License: (Expat|NCSA))\n/' $< >$@.part
	mv $@.part $@
export NODE_PATH := /usr/share/nodejs
export EM_COMPILER_WRAPPER := $(CCACHE)
CCACHE :=

else
$(error There is no runtime called "$(RUNTIME)")
endif

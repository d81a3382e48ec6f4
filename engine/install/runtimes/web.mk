# One program for every page: it starts threads only where the page's headers allow them.
CC := $(CCACHE) emcc
LINKER := NODE_PATH=/usr/share/nodejs em++
PROGRAM := $(RUNTIME_FOLDER)/engine.js
SYSTEMS := posix web
MAIN := # the page calls the host
TARGET_FLAGS += -msimd128 -mnontrapping-fptoint -msign-ext -mbulk-memory -fwasm-exceptions \
	-sSUPPORT_LONGJMP=wasm

PAGE_LIBRARY := engine/platform/systems/web_page.js
# The stack is as large as Linux's. Within 2 GB no pointer is negative to JavaScript.
LDFLAGS += -O2 --no-entry --js-library $(PAGE_LIBRARY) -sENVIRONMENT=worker \
	-sMODULARIZE -sEXPORT_NAME=createEngine -sPTHREAD_POOL_SIZE_STRICT=2 \
	-sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB \
	-Wno-pthreads-mem-growth -sEXPORTED_RUNTIME_METHODS=FS,PThread,allocateUTF8,setValue \
	-sEXPORTED_FUNCTIONS=_host_open,_host_step,_host_step_period,_host_close,_web_mix,_malloc
$(PROGRAM): $(PAGE_LIBRARY)

all: $(patsubst engine/install/web/%,$(RUNTIME_FOLDER)/%,$(wildcard engine/install/web/*))
$(RUNTIME_FOLDER)/%: engine/install/web/%
	@mkdir -p $(@D)
	cp $< $@

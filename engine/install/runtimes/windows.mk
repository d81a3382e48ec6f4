# For 64-bit Windows 10 from version 1903, with nothing beside it but the system's own DLLs.
WINDOWS_TOOLS := x86_64-w64-mingw32
CC := $(CCACHE) $(WINDOWS_TOOLS)-gcc-posix
LINKER := $(WINDOWS_TOOLS)-g++-posix
SYSTEMS := windows sdl
PROGRAM := $(RUNTIME_FOLDER)/engine.exe

# GCC spills AVX vectors as if Windows aligned the stack for them. It would also check printf formats
# against Microsoft's library, though MinGW's is the one in use.
TARGET_FLAGS += -Wa,-muse-unaligned-vector-move -D_FILE_OFFSET_BITS=64 \
	'-Dformat(style,text,first)=format(gnu_printf,text,first)'
# In a PE file, sections of their own would make all zeroed data take room.
TARGET_FLAGS := $(filter-out -fdata-sections,$(TARGET_FLAGS))
# The stack is as large as on Linux. The wrappers are in platform/systems/.
LDFLAGS += -s -static -mwindows -Wl,--gc-sections,--stack=0x800000,--no-insert-timestamp \
	$(patsubst %,-Wl$(comma)--wrap=%,fopen remove rename tmpfile __mingw_vfprintf __imp_longjmp \
	sin cos sincos)

$(PROGRAM): $(BUILD)/resources.o
$(BUILD)/resources.o: engine/install/runtimes/windows.rc engine/install/runtimes/windows.manifest
	@mkdir -p $(@D)
	$(WINDOWS_TOOLS)-windres --preprocessor=$(WINDOWS_TOOLS)-cpp-posix -I$(<D) $< $@

# For the processor of the machine that builds it. Only glibc is linked dynamically: SDL loads X11,
SYSTEMS += older_glibc
# Wayland, ALSA and PulseAudio when it finds them.
LINKER = $(CXX)
TARGET_FLAGS += -fno-plt
LDFLAGS += -s -Wl,--gc-sections -static-libstdc++ -static-libgcc

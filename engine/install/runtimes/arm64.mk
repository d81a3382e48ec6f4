# The Linux runtime, cross-compiled for the tests under qemu.
include engine/install/runtimes/linux.mk
CC := $(CCACHE) aarch64-linux-gnu-gcc
CXX := aarch64-linux-gnu-g++

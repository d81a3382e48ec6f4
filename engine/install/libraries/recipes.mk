# One recipe a library, with only the parts that the engine calls. Paths are in its sources, $(S).
#   .package  Debian's source package, where that has another name
#   .needs    libraries whose headers it reads
#   .prepare  a command, run first in the library's work folder, which is searched for headers
#   .files    what to compile, less .except, and .made for files that .prepare wrote
#   .target   or else the archive that ninja makes
#   .include  .define  .flags   for the compiler; .fast puts speed before size
#   .headers  what to install, under include/ and then .into
#   .licence  its files for NOTICES.txt

# In the order of linking.
NAMES := openmpt openal sndfile flac opus vorbis ogg mpg123 sdl_image jpeg sdl_ttf freetype sdl \
	zip spng zlib deflate zstd expat yajl cgif lua
PUBLIC_DEFINES := AL_LIBTYPE_STATIC FLAC__NO_DLL SDL_MAIN_HANDLED SPNG_STATIC XML_STATIC ZIP_STATIC
# cglm is all headers, and its results differ by version, so every build reads the system's.
INSTALLED_HEADERS := cglm
INSTALLED_NOTICES := cglm=/usr/share/doc/libcglm-dev/copyright \
	DejaVu=/usr/share/doc/fonts-dejavu-core/copyright

ifeq ($(RUNTIME),native)
NAMES := lua
PUBLIC_DEFINES :=
INSTALLED_HEADERS :=
INSTALLED_NOTICES :=
endif

on = $(if $(filter $(1),$(RUNTIME)),$(2),$(3))

# ---- Scripts

lua.package := lua5.4
lua.prepare = echo '\#define DEB_HOST_MULTIARCH ""' >lua5.4-deb-multiarch.h
lua.files := src/*.c
lua.except := src/lua.c src/luac.c
# WebAssembly has no computed goto. On Windows, a plain longjmp saves unwinding at each yield.
lua.define := LUA_COMPAT_5_3 $(call on,web,LUA_USE_JUMPTABLE=0) \
	$(call on,native linux arm64,LUA_USE_LINUX) $(call on,windows,__USE_MINGW_SETJMP_NON_SEH)
lua.fast := yes
lua.licence := debian/copyright
lua.headers = src/lua.h src/luaconf.h src/lualib.h src/lauxlib.h $(W)/lua5.4-deb-multiarch.h

# ---- Packed data and text

zlib.files := adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
zlib.fast := yes
zlib.licence := LICENSE
zlib.headers := zlib.h zconf.h

deflate.package := libdeflate
deflate.files := lib/*.c lib/*/*.c
deflate.fast := yes
deflate.licence := COPYING
deflate.headers := libdeflate.h

zstd.package := libzstd
zstd.files := lib/common/*.c lib/decompress/*.c
zstd.define := ZSTD_DISABLE_ASM ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS ZSTD_TRACE=0 DYNAMIC_BMI2=0 \
	HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
zstd.licence := LICENSE
zstd.headers := lib/zstd.h lib/zstd_errors.h

zip.package := libzip
zip.needs := zlib
zip.prepare = touch config.h && \
	sed 's/$${LIBZIP_TYPES_INCLUDE}/\#include <inttypes.h>/; s/$${ZIP_\(.*\)_T}/\L\1_t/; /$${/d; \
		/cmakedefine/d' $(S)/zipconf.h.in >zipconf.h && \
	cmake -DPROJECT_SOURCE_DIR=$(S) -P $(S)/cmake/GenerateZipErrorStrings.cmake
zip.made := zip_err_str.c
zip.files := lib/*.c
zip.except := $(patsubst %,lib/zip_%.c,algorithm_bzip2 algorithm_xz algorithm_zstd crypto_* \
	*winzip_aes* libzip_version random_uwp $(call on,windows,random_unix source_file_stdio_named,*win32*))
zip.include := lib
zip.define := SIZEOF_OFF_T=8 SIZEOF_SIZE_T=__SIZEOF_SIZE_T__ $(addprefix HAVE_,CONFIG_H FILENO \
	FSEEKO FTELLO SNPRINTF STDBOOL_H STRCASECMP STRDUP STRINGS_H STRTOLL STRTOULL UNISTD_H \
	$(call on,windows,LOCALTIME_S _SNWPRINTF_S,FCHMOD LOCALTIME_R))
zip.flags := -include zipconf.h
zip.licence := LICENSE
zip.headers = lib/zip.h $(W)/zipconf.h

expat.prepare := touch expat_config.h
expat.files := $(patsubst %,expat/lib/%.c,xcs xmlparse xmlrole xmltok \
	$(call on,windows,random_rand_s,random_getentropy))
expat.define := BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE=1 XML_NS \
	$(call on,windows,,HAVE_GETENTROPY)
expat.licence := expat/COPYING
expat.headers := expat/lib/expat.h expat/lib/expat_external.h

yajl.prepare = ln -s $(S)/src/api yajl
yajl.files := src/*.c
yajl.except := src/yajl_tree.c src/yajl_version.c
yajl.fast := yes
yajl.licence := COPYING
yajl.headers := src/api/*.h
yajl.into := yajl

# ---- Windows and input

sdl.package := libsdl2
sdl.flags := -DSDL_HAVE_YUV=0 -DSDL_HAVE_RLE=0
sdl.licence := LICENSE.txt src/hidapi/LICENSE-orig.txt
sdl.headers = $(filter-out include/SDL_config%,$(call find,sdl,include/*.h)) \
	$(W)/$(call on,linux windows,include-config-none/SDL2/)SDL_config.h
sdl.into := SDL2

ifeq ($(call on,linux windows,desktop),desktop)
# Wayland shows a window's pixels through the OpenGL ES renderer.
SDL_OFF := SHARED TEST VULKAN POWER LOCALE MISC FILESYSTEM KMSDRM RPI VIVANTE DIRECTFB OSS JACK ESD \
	ARTS NAS SNDIO FUSIONSOUND PIPEWIRE LIBSAMPLERATE HIDAPI_LIBUSB OPENGL RENDER_D3D \
	$(call on,windows,OPENGLES)
sdl.prepare = $(call cmake,$(SDL_OFF:%=SDL_%=OFF) SDL2_DISABLE_SDL2MAIN=ON \
	HAVE_WINDOWS_GAMING_INPUT_H=0)
sdl.target := libSDL2.a
sdl.fast := yes

else
# No devices: on the web they are the page's, and the tests under qemu need none.
SDL_CONFIG := STDC_HEADERS $(addprefix HAVE_,CTYPE_H MATH_H STDINT_H STDIO_H STRINGS_H GCC_ATOMICS \
	MALLOC CALLOC REALLOC FREE GETENV SETENV QSORT MEMSET MEMCPY MEMMOVE MEMCMP STRLEN STRCMP STRCHR \
	VSNPRINTF VSSCANF STRTOD STRTOL CEIL FLOOR FABS POW SQRT SCALBN COPYSIGN SIN COS TAN ATAN ATAN2 \
	EXP FMOD LOG LOG10 M_PI FSEEKO NANOSLEEP CLOCK_GETTIME SYSCONF) \
	$(patsubst %,SDL_%_DISABLED,HAPTIC HIDAPI LOADSO LOCALE MISC POWER RENDER SENSOR FILESYSTEM) \
	$(addprefix SDL_,AUDIO_DRIVER_DUMMY VIDEO_DRIVER_DUMMY JOYSTICK_DUMMY THREAD_PTHREAD \
	THREAD_PTHREAD_RECURSIVE_MUTEX TIMER_UNIX) DYNAPI_NEEDS_DLOPEN
sdl.prepare = { echo '\#include "SDL_platform.h"'; printf '\#define %s 1\n' $(SDL_CONFIG); \
	echo '\#define SDL_config_h_'; } >SDL_config.h
sdl.flags += -DSDL_HAVE_BLIT_AUTO=0 -include SDL_config.h
sdl.files := src/*.c $(patsubst %,src/%/*.c,atomic audio audio/dummy cpuinfo events file joystick \
	joystick/dummy loadso/dummy render stdlib thread thread/pthread timer timer/unix video video/dummy) \
	$(call on,arm64,src/core/linux/SDL_threadprio.c)
sdl.include := include
endif

# ---- Pictures and fonts

jpeg.package := libjpeg-turbo
jpeg.prepare = $(call cmake,ENABLE_SHARED=OFF WITH_TURBOJPEG=OFF WITH_ARITH_ENC=OFF \
	WITH_SIMD=$(call on,web arm64,OFF,ON) $(call on,web,HAVE_SIZE_T=1 SIZE_T=4))
jpeg.target := libjpeg.a
jpeg.licence := LICENSE.md README.ijg
jpeg.headers = jpeglib.h jmorecfg.h jerror.h $(W)/jconfig.h

sdl_image.package := libsdl2-image
sdl_image.needs := sdl jpeg
sdl_image.prepare = sed '/FUNCTION_LOADER(.*j_compress_ptr/d' $(S)/src/IMG_jpg.c >jpeg_reader.c
sdl_image.made := jpeg_reader.c
sdl_image.files := src/IMG*.c
sdl_image.except := src/IMG_jpg.c
sdl_image.include := include src
sdl_image.define := LOAD_BMP LOAD_GIF LOAD_JPG LOAD_TGA SDL_IMAGE_SAVE_JPG=0 SDL_IMAGE_SAVE_PNG=0 \
	SDL_IMAGE_USE_COMMON_BACKEND
sdl_image.licence := LICENSE.txt
sdl_image.headers := include/SDL_image.h

spng.package := libspng
spng.needs := zlib
spng.files := spng/spng.c
spng.define := $(call on,web,SPNG_DISABLE_OPT)
spng.fast := $(call on,linux windows,yes)
spng.licence := LICENSE
spng.headers := spng/spng.h

cgif.files := src/*.c
cgif.include := inc
cgif.fast := yes
cgif.licence := LICENSE
cgif.headers := inc/cgif.h

FREETYPE_MODULES := autofit_module_class tt_driver_class cff_driver_class psaux_module_class \
	psnames_module_class pshinter_module_class sfnt_module_class ft_smooth_renderer_class
freetype.prepare = mkdir -p freetype/config && \
	grep $(FREETYPE_MODULES:%=-e %) $(S)/include/freetype/config/ftmodule.h >freetype/config/ftmodule.h && \
	grep -Ev 'define FT_CONFIG_OPTION_(ADOBE_GLYPH_LIST|ENVIRONMENT|MAC_FONTS|SVG|USE_LZW|USE_ZLIB)' \
		$(S)/include/freetype/config/ftoption.h >freetype/config/ftoption.h
freetype.files := $(patsubst %,src/base/ft%.c,base bitmap debug glyph init mm stroke system) \
	$(foreach name,autofit cff psaux pshinter psnames sfnt smooth truetype,src/$(name)/$(name).c)
freetype.include := include
freetype.define := FT2_BUILD_LIBRARY
freetype.licence := docs/FTL.TXT
freetype.headers := include/ft2build.h include/freetype

# Glyphs are drawn one at a time, so HarfBuzz would have nothing to shape.
sdl_ttf.package := libsdl2-ttf
sdl_ttf.needs := sdl freetype
sdl_ttf.files := SDL_ttf.c
sdl_ttf.licence := LICENSE.txt
sdl_ttf.headers := SDL_ttf.h

# ---- Sound

ogg.package := libogg
ogg.prepare = sed 's/@INCLUDE_.*@/1/; s/@SIZE\(..\)@/int\1_t/; s/@USIZE\(..\)@/uint\1_t/' \
	$(S)/include/ogg/config_types.h.in >config_types.h
ogg.files := src/*.c
ogg.flags := -I$(OUT)/include/ogg
ogg.licence := COPYING
ogg.headers = include/ogg/*.h $(W)/config_types.h
ogg.into := ogg

vorbis.package := libvorbis
vorbis.needs := ogg
vorbis.files := lib/*.c
vorbis.except := $(patsubst %,lib/%.c,barkmel psytune tone vorbisenc)
vorbis.include := lib
vorbis.fast := $(call on,linux windows,yes)
vorbis.licence := COPYING
vorbis.headers := include/vorbis/*.h
vorbis.into := vorbis

flac.needs := ogg
flac.files := $(patsubst %,src/libFLAC/%.c,bitmath bitreader bitwriter cpu crc fixed format lpc md5 \
	memory metadata_object ogg_decoder_aspect ogg_mapping stream_decoder stream_encoder_framing) \
	$(call on,windows,src/share/win_utf8_io/*.c)
flac.include := include src/libFLAC/include
flac.define := FLAC__HAS_OGG=1 FLAC__NO_ASM HAVE_FSEEKO HAVE_LROUND HAVE_STDINT_H PACKAGE_VERSION='""'
flac.fast := $(call on,linux windows,yes)
flac.licence := COPYING.Xiph
flac.headers := include/FLAC/*.h
flac.into := FLAC

opus.files := celt/*.c silk/*.c $(patsubst %,src/%.c,extensions opus opus_decoder opus_multistream \
	opus_multistream_decoder)
opus.except := celt/*demo.c celt/celt_encoder.c $(patsubst %,silk/%.c,*enc* HP_* *NSQ* control_* *VQ* \
	*VAD* stereo_LR_to_MS stereo_find_predictor stereo_quant_pred quant_LTP_gains *A2NLSF process_NLSFs)
opus.include := include celt silk
opus.define := OPUS_BUILD VAR_ARRAYS HAVE_LRINT HAVE_LRINTF ENABLE_HARDENING
opus.licence := COPYING
opus.headers := include/*.h
opus.into := opus

mpg123.prepare := touch config.h
mpg123.files := src/compat/compat.c src/compat/compat_str.c $(patsubst %,src/libmpg123/%.c,dct64 \
	equalizer format frame id3 index layer1 layer2 layer3 lfs_wrap libmpg123 ntom optimize parse \
	readers stringbuf synth synth_real tabinit)
mpg123.include := src src/include
mpg123.define := OPT_GENERIC REAL_IS_FLOAT IEEE_FLOAT ACCURATE_ROUNDING GAPLESS FRAME_INDEX \
	INDEX_SIZE=1000 SIZEOF_OFF_T=8 $(addprefix NO_,8BIT 32BIT FEEDER ICY ID3V2 MOREINFO WARNING \
	ERRORMSG) $(addprefix HAVE_,DIRENT_H INTTYPES_H LIMITS_H STDINT_H STDIO_H STDLIB_H STRERROR STRINGS_H \
	STRING_H SYS_STAT_H SYS_TYPES_H UNISTD_H)
mpg123.fast := $(call on,linux windows,yes)
mpg123.licence := debian/copyright
mpg123.headers := src/include/mpg123.h src/include/fmt123.h

# Readers that never see a file are named for one that only refuses. The encoders drop out when
# the mode cannot be writing and there are no commands, and LAME with HAVE_MPEG.
SNDFILE_UNUSED := aiff au avr caf dwd htk ircam mat4 mat5 mpc2k nist ogg_vorbis paf pvf raw rf64 sd2 \
	sds svx txw voc w64 wve xi
sndfile.package := libsndfile
sndfile.needs := flac opus vorbis mpg123
sndfile.prepare = touch config.h && for file in flac.c ogg_opus.c mpeg.c; do \
	sed 's/psf->file.mode == SFM_WRITE/0/; /psf->command\s*=/d' $(S)/src/$$file >$$file; done && \
	for file in id3.c mpeg_l3_encode.c; do sed 's/HAVE_MPEG/0/' $(S)/src/$$file >$$file; done
sndfile.made := flac.c ogg_opus.c mpeg.c id3.c mpeg_l3_encode.c
sndfile.files := src/GSM610/*.c src/G72x/g72?.c src/G72x/g723_*.c $(patsubst %,src/%.c,alaw \
	audio_detect broadcast cart chanmap chunk command common dither double64 file_io float32 g72x \
	gsm610 ima_adpcm mpeg_decode ms_adpcm nms_adpcm ogg ogg_pcm ogg_speex ogg_vcomment pcm rx2 \
	sndfile strings ulaw wav wavlike)
sndfile.include := include src
sndfile.define := $(SNDFILE_UNUSED:%=%_open=rx2_open) CPU_IS_LITTLE_ENDIAN=1 CPU_IS_BIG_ENDIAN=0 \
	CPU_CLIPS_POSITIVE=0 CPU_CLIPS_NEGATIVE=0 PACKAGE_NAME='"libsndfile"' PACKAGE_VERSION='""' \
	$(call on,windows,OS_IS_WIN32=1 USE_WINDOWS_API=1,OS_IS_WIN32=0) $(patsubst %,HAVE_%=1,DECL_S_IRGRP \
	EXTERNAL_XIPH_LIBS FTRUNCATE GETTIMEOFDAY GMTIME LRINT LRINTF MPEG SSIZE_T STDINT_H SYS_TIME_H \
	SYS_TYPES_H UNISTD_H)
sndfile.licence := COPYING src/GSM610/COPYRIGHT
sndfile.headers := include/sndfile.h

# Joined, it reads its large headers once. What is left apart would clash.
openmpt.package := libopenmpt
openmpt.needs := zlib vorbis mpg123
openmpt.prepare = $(call join_files,player.cpp,libopenmpt/*.cpp common/*.cpp soundlib/*.cpp \
		sounddsp/*.cpp,$(openmpt.files)) && \
	$(call join_files,plugins.cpp,soundlib/plugins/*.cpp soundlib/plugins/dmo/*.cpp,$(openmpt.files))
openmpt.made := player.cpp plugins.cpp
openmpt.files := soundlib/Load_mo3.cpp soundlib/SampleFormatVorbis.cpp \
	soundlib/plugins/PluginManager.cpp
openmpt.include := . src common
openmpt.define := LIBOPENMPT_BUILD $(addprefix MPT_WITH_,MPG123 OGG VORBIS VORBISFILE ZLIB)
openmpt.licence := LICENSE
openmpt.headers := libopenmpt/*.h
openmpt.into := libopenmpt

# A loopback mixer alone: no devices, and every effect is the null one. Most of the time to compile
# a file goes to the standard headers, so they are compiled once.
OPENAL_EFFECTS := Autowah Chorus Compressor Convolution Dedicated Distortion Echo Equalizer Fshifter \
	Modulator Pshifter Reverb Vmorpher
openal.package := openal-soft
openal.prepare = for file in config config_backends config_simd version; do \
		sed 's/cmakedefine01 \(.*\)/define \1 0/; /cmakedefine/d; s/@ALSOFT_FORCE_ALIGN@//; \
			s/$${LIB_VERSION_NUM}/0/' $(S)/$$file.h.in >$$file.h; done && \
	printf '\#include <%s>\n' algorithm array atomic bitset chrono cmath complex deque filesystem \
		fstream functional memory mutex numeric optional string thread unordered_map variant vector \
		fmt/core.h >standard.hpp && \
	$(filter-out -include %/standard.hpp,$(call COMPILE,.cpp)) -x c++-header -c standard.hpp \
		-o standard.hpp.gch
openal.files := al/*.cpp al/effects/*.cpp alc/*.cpp alc/effects/null.cpp common/*.cpp core/*.cpp \
	core/filters/*.cpp core/mixer/mixer_c.cpp fmt-*/src/format.cc \
	$(patsubst %,alc/backends/%.cpp,base loopback null)
openal.except := core/dbus_wrap.cpp core/rtkit.cpp core/uiddefs.cpp
openal.include = . include common $(call find,openal,fmt-*/include)
openal.define := $(OPENAL_EFFECTS:%=%StateFactory_getFactory=NullStateFactory_getFactory) \
	AL_ALEXT_PROTOTYPES AL_BUILD_LIBRARY RESTRICT=__restrict NOMINMAX
openal.flags = -include $(W)/standard.hpp
openal.fast := $(call on,linux windows,yes)
openal.licence := COPYING BSD-3Clause LICENSE-pffft fmt-*/LICENSE
openal.headers := include/AL

# Carries out recipes.mk. The script `build` runs it in the folder that holds sources/.
# Each file gets its name only once it is whole, so a build that was stopped goes on where it was.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
OUT := $(CURDIR)/$(RUNTIME)
.DEFAULT_GOAL := all
include $(HERE)toolchains.mk $(HERE)recipes.mk

package_of = $(or $($(1).package),$(1))
source_of = $(CURDIR)/sources/$(call package_of,$(1))
find = $(patsubst $(call source_of,$(1))/%,%,$(wildcard $(addprefix $(call source_of,$(1))/,$(2))))
files_of = $(filter-out $(call find,$(1),$($(1).except)),$(sort $(call find,$(1),$($(1).files))))
objects_of = $(patsubst %,$(OUT)/work/$(1)/%.o,$($(1).made) $(call files_of,$(1)))
prepared = $(1:%=$(OUT)/work/%/prepared)

# In a recipe: the library's name, its sources, and its folder for what it makes.
S = $(call source_of,$(NAME))
W = $(OUT)/work/$(NAME)
OPTIMISE = $(if $($(NAME).fast),$(FAST),$(SMALL))
COMPILE = $(CCACHE) $(if $(filter %.c,$(1)),$(CC),$(CXX) -std=c++17) $(FLAGS) $(OPTIMISE) -I$(W) \
	$(addprefix -I$(S)/,$($(NAME).include)) -I$(OUT)/include -I$(OUT)/include/SDL2 \
	$(addprefix -D,$(PUBLIC_DEFINES) $($(NAME).define)) $($(NAME).flags)

# $(call join_files,FILE,PATTERNS,EXCEPT) makes one unit of many files, whose headers are then read once.
join_files = printf '\#include "$(S)/%s"\n' \
	$(filter-out $(call find,$(NAME),$(3)),$(call find,$(NAME),$(2))) >$(1)
# $(call cmake,OPTIONS) is for libraries that must find out about the system.
export CMAKE_C_COMPILER_LAUNCHER := $(CCACHE)
cmake = cmake -S $(S) -B . -G Ninja $(CMAKE_TARGET) -DCMAKE_BUILD_TYPE=None \
	-DCMAKE_INSTALL_PREFIX=$(OUT) \
	-DCMAKE_C_COMPILER=$(CC) -DCMAKE_CXX_COMPILER=$(CXX) \
	-DCMAKE_C_FLAGS="$(FLAGS) $($(NAME).flags)" -DCMAKE_C_FLAGS_NONE=$(OPTIMISE) $(addprefix -D,$(1))

.PHONY: all list-packages always
all: $(OUT)/NOTICES.txt $(INSTALLED_HEADERS:%=$(OUT)/include/%)

list-packages:
	@echo $(foreach name,$(NAMES),$(call package_of,$(name)))

# A file that holds this text, and is touched only when the text changes.
keep_text = $(shell mkdir -p $(@D))$(file >$@.new,$(1))cmp -s $@.new $@ && rm $@.new || mv $@.new $@

define LIBRARY
$(OUT)/work/$(1)/% $(OUT)/work/$(1).recipe $(OUT)/lib/lib$(1).a: NAME := $(1)
$(call prepared,$(1)): $(OUT)/work/$(1).recipe | $(call prepared,$($(1).needs))
$(OUT)/lib/lib$(1).a: $(call prepared,$(1)) $(call objects_of,$(1))

$(OUT)/work/$(1)/%.o: $(call prepared,$(1))
	mkdir -p $$(@D)
	$$(call COMPILE,$$*) -c -o $$@.part $$(if $$(filter $$*,$($(1).made)),$$(W),$$(S))/$$*
	mv $$@.part $$@
endef
$(foreach name,$(NAMES),$(eval $(call LIBRARY,$(name))))

$(OUT)/work/%.recipe: always
	$(call keep_text,$(filter-out ccache,$(call COMPILE,.c) $($*.prepare)) $($*.headers) \
		$(call objects_of,$*) $(shell head -n 1 $(S)/debian/changelog))

$(OUT)/work/%/prepared:
	echo "Building $* for $(RUNTIME)"
	rm -rf $(W) $(OUT)/lib/lib$*.a
	mkdir -p $(W) $(OUT)/lib $(OUT)/include/$($*.into)
	cd $(W) && ($(or $($*.prepare),true)) >log 2>&1 || { tail -n 40 log; exit 1; }
	$(if $($*.headers),cd $(S) && cp -R $($*.headers) $(OUT)/include/$($*.into))
	touch $@

$(OUT)/lib/lib%.a:
	rm -f $@.part
	$(if $($*.target),ninja -C $(W) -j2 $($*.target) >$(W)/log || { tail -n 40 $(W)/log; exit 1; })
	$(if $($*.target),cp $(W)/$($*.target) $@.part,$(AR) qcs $@.part $(filter %.o,$^))
	mv $@.part $@

$(INSTALLED_HEADERS:%=$(OUT)/include/%):
	mkdir -p $(@D)
	ln -sfn /usr/include/$(@F) $@

define PKG_CONFIG_FILE
Name: libraries
Description: All that the engine links with
Version: 1
Cflags: -I$(OUT)/include -I$(OUT)/include/SDL2 $(PUBLIC_DEFINES:%=-D%)
Libs: $(NAMES:%=$(OUT)/lib/lib%.a) $(SYSTEM_LIBRARIES)
endef

$(OUT)/lib/pkgconfig/libraries.pc: always
	$(call keep_text,$(PKG_CONFIG_FILE))

LICENCES = $(foreach name,$(NAMES),$(addprefix $(call package_of,$(name))=, \
	$(wildcard $(addprefix $(call source_of,$(name))/,$($(name).licence))))) \
	$(INSTALLED_NOTICES) $(RUNTIME_NOTICES)

# It is written last, and is new whenever a library is.
$(OUT)/NOTICES.txt: $(NAMES:%=$(OUT)/lib/lib%.a) $(OUT)/lib/pkgconfig/libraries.pc always
	$(HERE)notices $(LICENCES) >$@.part
	$(if $(filter-out always,$?),false,cmp -s $@.part $@) && rm $@.part || mv $@.part $@

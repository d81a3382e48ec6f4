# Older releases of Lua let a script use freed memory, so a system that has one gets the runtimes' Lua,
# linked statically. LUA=system takes the system's all the same, and LUA=built never does.
LUA := $(if $(shell pkg-config --atleast-version=5.4.6 lua5.4 2>/dev/null && echo new),system,built)

ifeq ($(RUNTIME)$(LUA),built)
LIBRARIES := $(filter-out lua5.4,$(LIBRARIES))
LUA_CFLAGS := -I$(LIBRARY_FOLDER)/native/include
LUA_LIBRARY := $(LIBRARY_FOLDER)/native/lib/liblua.a
LUA_NOTICES := $(LIBRARY_FOLDER)/native/NOTICES.txt

$(LUA_LIBRARY): $(wildcard engine/install/libraries/*.mk)
	@engine/install/libraries/build native $(LIBRARY_FOLDER) || { \
		echo "Lua could not be built. Add LUA=system to each make command to take the system's."; \
		echo "If that is older than 5.4.6, run only games that you trust."; false; } >&2
	@touch $@ $(LUA_NOTICES)
$(LUA_NOTICES): | $(LUA_LIBRARY)
endif

# make lint runs every checker; each also has a target of its own. TIDY=file... narrows clang-tidy.

C_FILES := $(wildcard engine/*.c engine/*/*.[ch] engine/*/*/*.[ch] engine/*/*/*/*.[ch] \
	tests/fuzz/*.[ch] tests/ports/*.c tests/bench/peers/*.[ch])
JS_FILES := $(wildcard engine/*/*/*.js tests/web/*.mjs)
TIDY ?= $(SOURCES) $(KERNELS) engine/formats/sound/lean/decoders.c
LUA_LANGUAGE_SERVER ?= $(or $(shell command -v lua-language-server),build/tools/bin/lua-language-server)

.PHONY: lint lint-format lint-tidy lint-warnings lint-lua lint-types
lint:
	@.ci/packages build lint
	@+$(BUILD_IN_PARALLEL) -k -s lint-format lint-lua lint-types lint-warnings lint-tidy

lint-format:
	clang-format --dry-run --Werror $(C_FILES) $(JS_FILES)

lint-tidy: $(TIDY:%=tidy/%)
tidy/%: % | $(LUA_LIBRARY)
	@found=$$(clang-tidy --quiet $< -- $(LANGUAGE) 2>&1) || { printf '%s\n' "$$found"; exit 1; }

lint-warnings:
	$(MAKE) BUILD=build/strict WERROR=-Werror all
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -Wno-missing-prototypes -fsyntax-only tests/fuzz/*.c

lint-lua:
	luacheck --quiet scripts tests

# It exits with 0 whatever it finds in some releases, so its report decides.
lint-types: $(filter build/%,$(LUA_LANGUAGE_SERVER))
	@mkdir -p build
	$(LUA_LANGUAGE_SERVER) --check scripts --checklevel Warning --logpath build/types \
		--metapath build/types/meta > build/types.txt; \
		grep -aq 'no problems found' build/types.txt || { cat build/types.txt; exit 1; }

build/tools/bin/lua-language-server:
	@command -v micromamba >/dev/null || \
		{ echo "Please install lua-language-server, or micromamba to fetch it." >&2; exit 1; }
	micromamba create -q -y -p $(abspath build/tools) -c conda-forge lua-language-server

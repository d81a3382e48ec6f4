# make fuzz [FUZZ=name] [SECONDS=n] runs tests/fuzz/<name>.c, or each in turn, under libFuzzer with
# ASan and UBSan. Inputs that it finds are kept in build/fuzz/corpus, and failures in build/fuzz.

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
SECONDS := 60
FUZZ_CC ?= clang

# Lua's garbage outlives each input of api, which would start a slow search for leaks after every
# one. Its leaks are still reported when it ends.
.PHONY: fuzz fuzzers
fuzz:
	@.ci/packages build fuzz
	@+$(BUILD_IN_PARALLEL) -s fuzzers CC="$(FUZZ_CC)" BUILD=build/fuzz SANITIZE=address,undefined \
		CFLAGS="-O1 -g1 -fsanitize=fuzzer-no-link"
	@for name in $(FUZZ); do \
		mkdir -p build/fuzz/corpus/$$name && echo "Fuzzing $$name for $(SECONDS) s" && \
		build/fuzz/$$name -max_total_time=$(SECONDS) -timeout=25 -len_control=0 -verbosity=0 \
			-detect_leaks=$$([ $$name = api ] && echo 0 || echo 1) \
			-print_funcs=0 -print_final_stats=1 -artifact_prefix=build/fuzz/$$name- \
			build/fuzz/corpus/$$name $$(ls -d tests/fuzz/seeds/$$name 2>/dev/null) || exit 1; done

fuzzers: $(FUZZ:%=build/fuzz/%)

$(BUILD)/engine.a: $(filter-out %/main.o,$(OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(FUZZ:%=build/fuzz/%): build/fuzz/%: tests/fuzz/%.c $(BUILD)/engine.a
	$(COMPILE) -Wno-missing-prototypes -fsanitize=fuzzer -o $@ $< $(BUILD)/engine.a $(LIBRARY_FLAGS)

# Kernels parse nothing, and their inlined vector code is very slow to optimise once instrumented.
$(foreach isa,$(ISAS),$(KERNELS:%.c=build/fuzz/objects/%.$(isa).o)): override CFLAGS = -O0 -g1

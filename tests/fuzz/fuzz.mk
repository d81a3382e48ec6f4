# make fuzz [FUZZ=name] [SECONDS=n] runs tests/fuzz/<name>.c, or each in turn, under libFuzzer with
# ASan and UBSan. Inputs that it finds are kept in build/fuzz/corpus, and failures in build/fuzz.

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
SECONDS := 60
FUZZ_CC ?= clang

# Lua's garbage outlives each input, which would start a slow search for leaks after every one.
# Leaks are still reported at the end.
FUZZ_FLAGS_api := -detect_leaks=0

define RUN_FUZZER
@mkdir -p build/fuzz/corpus/$(1) && echo "Fuzzing $(1) for $(SECONDS) s"
@build/fuzz/$(1) -max_total_time=$(SECONDS) -timeout=25 -len_control=0 -verbosity=0 \
	-print_funcs=0 -print_final_stats=1 -artifact_prefix=build/fuzz/$(1)- $(FUZZ_FLAGS_$(1)) \
	build/fuzz/corpus/$(1) $(wildcard tests/fuzz/seeds/$(1))

endef

.PHONY: fuzz fuzzers
fuzz:
	@.ci/packages build fuzz
	@+$(BUILD_IN_PARALLEL) -s fuzzers CC="$(FUZZ_CC)" BUILD=build/fuzz SANITIZE=address,undefined \
		CFLAGS="-O1 -g1 -fsanitize=fuzzer-no-link"
	$(foreach name,$(FUZZ),$(call RUN_FUZZER,$(name)))

fuzzers: $(FUZZ:%=build/fuzz/%)

$(BUILD)/engine.a: $(filter-out %/main.o,$(OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(FUZZ:%=build/fuzz/%): build/fuzz/%: tests/fuzz/%.c $(BUILD)/engine.a
	$(COMPILE) -Wno-missing-prototypes -fsanitize=fuzzer -o $@ $< $(BUILD)/engine.a $(LIBRARY_FLAGS)

# Kernels parse nothing, and their inlined vector code is very slow to optimise once instrumented.
$(foreach isa,$(ISAS),$(KERNELS:%.c=build/fuzz/objects/%.$(isa).o)): override CFLAGS = -O0 -g1

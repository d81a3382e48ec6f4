# make bench [ONLY=text] times the cases whose names hold the text, beside their peers.
# make bench-ports, which a whole make bench ends with, times the Windows and web runtimes.
# A peer's first line names the libraries that it needs: "// libraries: sdl2 pixman-1".

PEER_SOURCES := $(wildcard tests/bench/peers/*.c)
PEERS := $(PEER_SOURCES:tests/bench/peers/%.c=$(BUILD)/peers/%)

$(BUILD)/peers/%: tests/bench/peers/%.c tests/bench/peers/peer.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE -O2 $(WARNINGS) -o $@ $< -lm \
		$$(sed -n '1s|^// libraries:||p' $< | xargs -r pkg-config --cflags --libs) \
		$$(sed -n '1,2s|^// flags:||p' $<)

.PHONY: bench bench-ports
bench:
	@.ci/packages build test bench
	@+$(BUILD_IN_PARALLEL) -s all $(PEERS)
	@$(BUILD)/engine --headless --trusted tests/bench/run.lua "$(ONLY)"
	@+$(if $(ONLY),,$(MAKE) -s bench-ports)

bench-ports: linux windows web
	@.ci/packages build test test-windows test-web
	@+$(BUILD_IN_PARALLEL) -s all build/wine/ready build/windows/engine.exe
	@$(call place_runtime,linux)
	@$(WINE_SETTINGS) $(BUILD)/engine --headless --trusted tests/bench/ports.lua "$(ONLY)"

# make bench [ONLY=text] times the cases whose names hold the text, beside their peers.
# A peer's first line names the libraries that it needs: "// libraries: sdl2 pixman-1".

PEER_SOURCES := $(wildcard tests/bench/peers/*.c)
PEERS := $(PEER_SOURCES:tests/bench/peers/%.c=$(BUILD)/peers/%)

$(BUILD)/peers/%: tests/bench/peers/%.c tests/bench/peers/peer.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -D_GNU_SOURCE -O2 $(WARNINGS) -o $@ $< -lm \
		$$(sed -n '1s|^// libraries:||p' $< | xargs -r pkg-config --cflags --libs) \
		$$(sed -n '1,2s|^// flags:||p' $<)

.PHONY: bench
bench:
	@.ci/packages build test bench
	@+$(BUILD_IN_PARALLEL) -s all $(PEERS)
	@$(BUILD)/engine --headless --trusted tests/bench/run.lua "$(ONLY)"

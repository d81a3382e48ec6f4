# make install and make uninstall, with PREFIX and DESTDIR, and make deb. The binary finds
# ../share/engine-stock from its own place, so an installed tree can be moved. Nothing here may touch
# share/engine, which under ~/.local holds the saves.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
VERSION := $(shell sed -n 's/.*ENGINE_VERSION "\(.*\)"/\1/p' engine/host/options.h)

.PHONY: install uninstall deb
install: $(BUILD)/engine $(BUILD)/engine.1
	rm -rf "$(ROOT)/share/engine-stock" "$(ROOT)/share/doc/engine"
	install -D -m 755 $(BUILD)/engine "$(ROOT)/bin/engine"
	install -D -m 644 $(BUILD)/engine.1 "$(ROOT)/share/man/man1/engine.1"
	install -d "$(ROOT)/share/engine-stock" "$(ROOT)/share/doc/engine"
	cp -R scripts maps models "$(ROOT)/share/engine-stock"
	cp -R $(wildcard README.md) docs $(BUILD)/DejaVu-licence.txt "$(ROOT)/share/doc/engine"
	chmod -R u=rwX,go=rX "$(ROOT)/share/engine-stock" "$(ROOT)/share/doc/engine"

uninstall:
	rm -rf "$(ROOT)/bin/engine" "$(ROOT)/share/man/man1/engine.1" "$(ROOT)/share/engine-stock" \
		"$(ROOT)/share/doc/engine"

# The options come from the program's own help.
$(BUILD)/engine.1: engine/install/engine.1.in $(BUILD)/engine
	$(BUILD)/engine --help | sed -n '/^  --/{s/-/\\-/g; s/^  \([^ ]* [^ ]*\)  */.TP\n.B \1\n/p}' | \
		sed -e 's/@VERSION@/$(VERSION)/' -e '/^@OPTIONS@/{r /dev/stdin' -e 'd}' $< > $@

deb:
	@.ci/packages build deb
	@+$(BUILD_IN_PARALLEL) -s all
	rm -rf $(BUILD)/deb
	$(MAKE) -s install DESTDIR=$(BUILD)/deb/debian/engine PREFIX=/usr
	engine/install/make-deb $(BUILD) $(VERSION)

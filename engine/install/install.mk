# make install and make uninstall, with PREFIX and DESTDIR, make deb and make dist. The binary finds
# ../share/engine-stock from its own place, so an installed tree can be moved. Nothing here may touch
# share/engine, which under ~/.local holds the saves.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
VERSION := $(shell sed -n 's/.*ENGINE_VERSION "\(.*\)"/\1/p' engine/host/options.h)
BUILT_RUNTIMES = $(wildcard $(addprefix build/runtimes/,linux windows web))
INSTALLED_FOLDERS = "$(ROOT)/share/engine-stock" "$(ROOT)/share/doc/engine" "$(ROOT)/lib/engine-runtimes"
DESKTOP_ENTRY = "$(ROOT)/share/applications/engine.desktop"
FILE_TYPES = "$(ROOT)/share/mime/packages/engine.xml"
ICON = "$(ROOT)/share/icons/hicolor/128x128/apps/engine.png"

.PHONY: install uninstall deb dist
install: $(BUILD)/engine $(BUILD)/engine.1 $(BUILD)/NOTICES.txt
	rm -rf $(INSTALLED_FOLDERS)
	install -D -m 755 $(BUILD)/engine "$(ROOT)/bin/engine"
	install -D -m 644 $(BUILD)/engine.1 "$(ROOT)/share/man/man1/engine.1"
	install -D -m 644 engine/install/engine.desktop $(DESKTOP_ENTRY)
	install -D -m 644 engine/install/file-types.xml $(FILE_TYPES)
	install -D -m 644 scripts/lib/host/icon.png $(ICON)
	install -d $(INSTALLED_FOLDERS)
	cp -R scripts maps models "$(ROOT)/share/engine-stock"
	cp -R $(wildcard README.md LICENSE) docs $(BUILD)/NOTICES.txt "$(ROOT)/share/doc/engine"
	$(if $(BUILT_RUNTIMES),cp -R $(BUILT_RUNTIMES) "$(ROOT)/lib/engine-runtimes")
	chmod -R u=rwX,go=rX $(INSTALLED_FOLDERS)

uninstall:
	rm -rf $(INSTALLED_FOLDERS) "$(ROOT)/bin/engine" "$(ROOT)/share/man/man1/engine.1" \
		$(DESKTOP_ENTRY) $(FILE_TYPES) $(ICON)

# Of what the plain build holds. Its other libraries are the system's.
$(BUILD)/NOTICES.txt: $(BUILD)/DejaVu-licence.txt $(LUA_NOTICES)
	{ $(if $(LUA_NOTICES),cat $(LUA_NOTICES);) printf '\n======== DejaVu fonts ========\n\n'; cat $<; } > $@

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

dist: linux windows web
	@.ci/packages dist
	engine/install/make-dist $(VERSION)

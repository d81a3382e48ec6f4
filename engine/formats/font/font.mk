# The two built-in faces are taken from the system's package and embedded by font_data.c. Their
# licence is in each file's name table, and is also put beside the binary.
FONT_FOLDER ?= /usr/share/fonts/truetype/dejavu
FONT_LICENCE ?= /usr/share/doc/fonts-dejavu-core/copyright

FONT_LISTS := build/fonts/DejaVuSans.inc build/fonts/DejaVuSansMono.inc
LANGUAGE += -Ibuild/fonts

$(BUILD)/objects/engine/formats/font/font_data.o: $(FONT_LISTS) | $(BUILD)/DejaVu-licence.txt
tidy/engine/formats/font/font_data.c: $(FONT_LISTS)

build/fonts/%.inc: $(FONT_FOLDER)/%.ttf
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/  *\([0-9][0-9]*\)/\1,/g' > $@.$$$$ && mv $@.$$$$ $@

$(BUILD)/DejaVu-licence.txt: $(FONT_LICENCE)
	@mkdir -p $(@D)
	cp $< $@

# The two built-in faces are taken from the system's package and embedded by font_data.c. Their
# licence is in each file's name table, and is also put beside the binary.
FONT_FOLDER ?= /usr/share/fonts/truetype/dejavu
FONT_LICENCE ?= /usr/share/doc/fonts-dejavu-core/copyright

$(BUILD)/objects/engine/formats/font/font_data.o: COMPILE += -Wa,-I$(FONT_FOLDER)
$(BUILD)/objects/engine/formats/font/font_data.o: $(FONT_FOLDER)/DejaVuSans.ttf \
	$(FONT_FOLDER)/DejaVuSansMono.ttf | $(BUILD)/DejaVu-licence.txt

$(BUILD)/DejaVu-licence.txt: $(FONT_LICENCE)
	@mkdir -p $(@D)
	cp $< $@

# The decoders of tracker modules, MP3, FLAC and Opus are a fifth of a page's download. So the engine
# is linked again without them, in lean/, and --export takes that for a game that needs none.
LEAN_PROGRAM := $(RUNTIME_FOLDER)/lean/engine.js
SOUND_OBJECTS := $(BUILD)/objects/engine/formats/sound
LEAN_OBJECTS := $(filter-out $(patsubst %,$(SOUND_OBJECTS)/%.o,decoders module),$(OBJECTS)) \
	$(SOUND_OBJECTS)/lean/decoders.o

all: $(LEAN_PROGRAM)
$(LEAN_PROGRAM): $(LEAN_OBJECTS) $(PAGE_LIBRARY) $(RUNTIME_LIBRARIES)/NOTICES.txt
	@mkdir -p $(@D)
	$(LINK)

# Little of a frame's time goes to these.
$(foreach layer,api formats host platform,$(BUILD)/objects/engine/$(layer)/%.o): CFLAGS += -Os

-include $(SOUND_OBJECTS)/lean/decoders.d

# The runtimes have no HarfBuzz, so these copies give the same glyphs.
$(BUILD)/objects/engine/formats/font/font_data.o: $(FONT_LISTS:build/%=$(BUILD)/%)
$(BUILD)/objects/engine/formats/font/font_data.o: COMPILE += -iquote $(BUILD)/fonts
$(BUILD)/fonts/%.inc: $(FONT_FOLDER)/%.ttf engine/formats/font/blank_unread.awk
	@mkdir -p $(@D)
	od -An -v -tu1 $< | awk -f $(lastword $^) > $@.part && mv $@.part $@

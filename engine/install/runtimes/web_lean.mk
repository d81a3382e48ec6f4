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

# No frame's time goes to these.
$(foreach layer,formats host platform,$(BUILD)/objects/engine/$(layer)/%.o): CFLAGS += -Os

-include $(SOUND_OBJECTS)/lean/decoders.d

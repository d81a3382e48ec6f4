# The part of the renderer's identity that is known when it is built: the C sources and flags of every
# system, so that all runtimes agree on it, and the fonts.
IDENTITY_INPUTS := Makefile $(sort $(wildcard engine/*.c engine/*/*.[ch] engine/*/*/*.[ch] \
	engine/*/*/kernels/*.[ch] engine/install/*/*.mk)) \
	$(FONT_FOLDER)/DejaVuSans.ttf $(FONT_FOLDER)/DejaVuSansMono.ttf

$(BUILD)/objects/engine/host/renderer_identity.o: $(IDENTITY_INPUTS)
$(BUILD)/objects/engine/host/renderer_identity.o: \
	COMPILE += -DSOURCES_CHECKSUM=$(firstword $(shell cat $(IDENTITY_INPUTS) | cksum))U

# The part of the renderer's identity that is known when it is built: every C source, the flags in
# the Makefile, and the fonts.
IDENTITY_INPUTS := Makefile $(sort $(SOURCES) $(KERNELS) \
	$(wildcard engine/*/*.h engine/*/*/*.h engine/*/*/kernels/*.h)) \
	$(FONT_FOLDER)/DejaVuSans.ttf $(FONT_FOLDER)/DejaVuSansMono.ttf

$(BUILD)/objects/engine/host/renderer_identity.o: $(IDENTITY_INPUTS)
$(BUILD)/objects/engine/host/renderer_identity.o: \
	COMPILE += -DSOURCES_CHECKSUM=$(firstword $(shell cat $(IDENTITY_INPUTS) | cksum))U

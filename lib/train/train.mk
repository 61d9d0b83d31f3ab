# make tune       trains the player's weights, as docs/player.md describes

TRAINER = $(BUILD)/lib/train/train
TUNE = $(BUILD)/tune

.PHONY: tune

# It links neither the weights that it makes nor the search that reads them.
$(TRAINER): $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/train/*.c) core.c \
		lib/search/packed.c lib/search/tuples.c lib/search/network.c)
	$(LINK) $^ $(LIBS) -o $@

# An interrupted run resumes from its checkpoint. Huge pages speed up the look-ups in large tables.
$(TUNE)/%.bin: $(TRAINER)
	@mkdir -p $(@D)
	GLIBC_TUNABLES=glibc.malloc.hugetlb=1 $(TRAINER) $* $(@D)/$*.checkpoint \
		$(patsubst %.bin,%.checkpoint,$(filter %.bin,$^)) >$@

# These go on from the checkpoint of the network that they depend on.
$(TUNE)/4x4.bin $(TUNE)/4x4-fours.bin: $(TUNE)/4x4-stem.bin
$(TUNE)/4x4-block-2.bin: $(TUNE)/4x4-block-1.bin
$(TUNE)/4x4-block-3.bin: $(TUNE)/4x4-block-2.bin
$(TUNE)/4x4-block.bin: $(TUNE)/4x4-block-3.bin

tune: $(NETWORKS:%=$(TUNE)/%.bin)
	cp $^ lib/search/weights/

test-programs: $(TRAINER)
$(BUILD)/tests/unit/train_test: $(patsubst %,$(BUILD)/lib/train/%.o,learn compress formation)
$(BUILD)/tests/bench/endgames: $(BUILD)/lib/train/formation.o

# The weights are included as they are, which the compiler's list of dependencies misses.

NETWORKS = 4x4 4x4-block 4x4-fours 3x4 3x3

$(BUILD)/lib/search/weights.o: $(NETWORKS:%=lib/search/weights/%.bin)

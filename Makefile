CFLAGS ?= -O2
BUILD ?= .build

# What the code needs, whatever CFLAGS says.
BASE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -I. -Ilib -pthread
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef

LIBRARY = $(patsubst %.c,$(BUILD)/%.o,core.c $(wildcard lib/*/*.c))

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ -o $@

.SECONDARY:
-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*/*.d)

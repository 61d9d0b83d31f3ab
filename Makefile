# make            builds ./engine
# make test       runs the tests; `make setup` installs what they need
# make install    installs under PREFIX and DESTDIR; `make uninstall` undoes it
# make dist       packs the source
# make play       starts the terminal game
# make web        builds the WebAssembly engine and the web page in .build/web
# make windows    cross-builds .build/windows/2048-engine.exe
# tests/README.md describes bench, tune and the longer checks.

# BSD make stops at the next line. To GNU make it is a rule that nothing uses.
.error This project needs GNU make: run gmake

CFLAGS ?= -O2
PREFIX ?= /usr/local

# Objects go to BUILD, and the program to ENGINE, so that several builds can stand side by side.
BUILD = .build
ENGINE = engine

# Picks lib/system/$(SYSTEM)*.c. The .mk files in that folder hold the builds for other systems.
SYSTEM = posix
THREADS = -pthread

# What the code needs, whatever CFLAGS says. Without errno, sqrt is one instruction, so the linker
# can leave libm out, and the engine starts sooner.
BASE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -I. -Ilib \
	-fno-math-errno $(THREADS)
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(THREADS)
LIBS = $(LDLIBS) -lm

SOURCES = core.c $(filter-out lib/system/%,$(wildcard lib/*/*.c)) $(wildcard lib/system/$(SYSTEM)*.c)
LIBRARY = $(patsubst %.c,$(BUILD)/%.o,$(sort $(SOURCES)))
TEST_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c tests/support/*.c))
TRAINER = $(BUILD)/lib/search/train/train
RELEASE = 2048-engine-$(shell sed -n 's/.*define ENGINE_VERSION "\(.*\)"/\1/p' $(wildcard lib/*.h lib/*/*.h))

.PHONY: all test test-programs setup install uninstall dist play clean always
.PHONY: bench tune fuzz coverage mutants matrix silent print-flags
.SECONDARY:
.DELETE_ON_ERROR:
.DEFAULT_GOAL = all

# These come before the rules, since they may set ENGINE and SYSTEM.
-include lib/system/*.mk

all: $(ENGINE)

$(ENGINE): $(BUILD)/engine.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# Changes when the compiler or its flags do, so that everything is built again.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LDFLAGS)
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@

-include $(wildcard $(patsubst %,$(BUILD)/%.d,* lib/*/* lib/*/*/* tests/*/*))

# ---- Installing ----

install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: $(ENGINE)
	lib/install.sh install $(ENGINE)

uninstall:
	lib/install.sh uninstall

dist:
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)
	cp -R Makefile README.md protocol.md engine.c core.c core.h lib examples replays tests \
		$(wildcard .ci .clang-* .gitignore .ruff.toml) $(BUILD)/$(RELEASE)
	tar -C $(BUILD) --exclude=__pycache__ --exclude='.*_cache' -czf $(RELEASE).tar.gz $(RELEASE)

play: $(ENGINE)
	@ENGINE=./$(ENGINE) examples/play

clean:
	rm -rf $(BUILD) $(ENGINE) 2048-engine-*.tar.gz

# ---- Training the player: see lib/search/README.md ----

# It links neither the weights that it makes nor the search that reads them.
$(TRAINER): $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/search/train/*.c) core.c \
		lib/search/packed.c lib/search/network.c)
	$(LINK) $^ $(LIBS) -o $@

# An interrupted run resumes from its checkpoint. Huge pages speed up the look-ups in large tables.
$(BUILD)/tune/%.inc: $(TRAINER)
	@mkdir -p $(@D)
	@GLIBC_TUNABLES=glibc.malloc.hugetlb=1 $(TRAINER) $* $(@D)/$*.checkpoint >$@

tune: $(patsubst %,$(BUILD)/tune/%.inc,2x4 3x3 3x4 4x4)
	@cat $^

# ---- Testing and measuring ----

setup:
	@tests/scripts/setup

test: $(ENGINE) test-programs $(filter setup,$(MAKECMDGOALS))
	@tests/scripts/run $(TESTS)

test-programs: $(TEST_PROGRAMS) $(TRAINER) $(BUILD)/tests/faulty-engine

$(BUILD)/tests/unit/train_test: $(BUILD)/lib/search/train/learn.o $(BUILD)/lib/search/train/compress.o

# Not every linker can wrap; the tests that need this say so if it is missing.
WRAPPED = malloc calloc realloc aligned_alloc pthread_create read write fsync
$(BUILD)/tests/faulty-engine: $(BUILD)/engine.o $(BUILD)/tests/faults/inject.o $(LIBRARY)
	-$(LINK) $(WRAPPED:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

# The baseline gets every advantage that the engine's own build does without.
$(BUILD)/tests/bench/yardstick: tests/bench/yardstick.c
	@mkdir -p $(@D)
	$(CC) -O3 -march=native $< -o $@

bench: $(ENGINE) $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
	$(BUILD)/tests/bench/yardstick ./$(ENGINE)
	tests/bench/kernels
	tests/bench/python
	tests/bench/engine
	tests/bench/verify
	tests/bench/arena
	tests/bench/hint
	@if command -v node >/dev/null && $(MAKE) -s web 2>/dev/null; then tests/bench/web.mjs; \
	else echo "WebAssembly: skipped, since it needs Node and a working 'make web'"; fi

fuzz coverage mutants matrix:
	@tests/scripts/$@

silent: test-programs
	@tests/scripts/silent $(TESTS)

print-flags:
	@echo $(BASE_FLAGS) $(WARNINGS)

# make            builds ./engine
# make test       runs the tests; `make setup` installs what they need
# make install    installs under PREFIX and DESTDIR; `make uninstall` undoes it
# make dist       packs the source
# make play       starts the terminal game
# make web        builds the WebAssembly engine and the web page in .build/web
# make serve      serves that page with a leaderboard
# make windows    cross-builds .build/windows/2048-engine.exe
# make wheel      builds the Python package, and `make npm` the JavaScript one
#
# docs/testing.md describes `make bench` and the longer checks. This file builds the engine and its
# tests. The other targets are in .mk files, each of which lies beside the code that it builds.

# BSD make stops at the next line with this message. GNU make reads it as a rule that nothing uses.
.error This project needs GNU make: run gmake

# Build on every core, unless -j says otherwise. With `clean` or `uninstall` among the goals the
# build stays serial, because `make clean all` must finish cleaning first.
ifeq ($(MAKELEVEL)$(filter clean uninstall,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)
endif

CFLAGS ?= -O2
PREFIX ?= /usr/local

# Objects go to BUILD, and the program to ENGINE, so that several builds can stand side by side.
BUILD = .build
ENGINE = engine

# SYSTEM picks the portability layer, lib/system/$(SYSTEM)*.c. The .mk files in that folder have the
# builds for Windows and WebAssembly.
SYSTEM = posix
THREADS = -pthread

# The flags that the code needs, whatever CFLAGS says. With -fno-math-errno, sqrt compiles to one
# instruction. The linker can then leave libm out, and the engine starts sooner.
BASE_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -I. -Ilib \
	-fno-math-errno $(THREADS)
# -Wno-psabi hides notes about how vector types are passed. They do not matter here, because no
# other program calls those functions.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wno-psabi
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(THREADS)
LIBS = $(LDLIBS) -lm

SOURCES = core.c $(filter-out lib/system/% lib/train/%,$(wildcard lib/*/*.c)) \
	$(wildcard lib/system/$(SYSTEM)*.c)
# PLAIN is the code that a plain game needs. It is linked first, so that it lies together and a
# short run loads few pages of the program.
PLAIN = core.c lib/base/% lib/protocol/% lib/game/% lib/system/$(SYSTEM).c lib/system/%_file.c \
	$(patsubst %,lib/%.c,simd/move4 analysis/analyst commands/interpreter commands/commands \
	commands/play cli/tools cli/output cli/input)
LIBRARY = $(patsubst %.c,$(BUILD)/%.o,$(foreach part,$(PLAIN),$(sort $(filter $(part),$(SOURCES)))) \
	$(sort $(filter-out $(PLAIN),$(SOURCES))))
TEST_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c tests/support/*.c))
RELEASE = 2048-engine-$(shell sed -n 's/.*define ENGINE_VERSION "\(.*\)"/\1/p' lib/version.h)

.PHONY: all test test-programs setup dist play clean always
.PHONY: bench fuzz coverage mutants matrix vacuous print-flags
.SECONDARY:
.DELETE_ON_ERROR:
.DEFAULT_GOAL = all

# The .mk files are included before the rules below, since they may set ENGINE and SYSTEM.
-include $(sort $(wildcard lib/*/*.mk)) $(wildcard lib/*.mk clients/*/*.mk examples/*/*.mk)

all: $(ENGINE)

$(ENGINE): $(BUILD)/engine.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# This file records the compiler and its flags, and is rewritten only when they change. Every object
# depends on it, so such a change rebuilds everything.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LDFLAGS)
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@

-include $(wildcard $(patsubst %,$(BUILD)/%.d,* lib/*/* lib/*/*/* tests/*/*))

dist:
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)
	cp -R Makefile README.md protocol.md engine.c core.c core.h lib docs clients examples replays tests \
		$(wildcard .ci .clang-* .gitignore .ruff.toml) $(BUILD)/$(RELEASE)
	tar -C $(BUILD) --exclude=__pycache__ --exclude='.*_cache' --exclude=build \
		--exclude='*.egg-info' -czf $(RELEASE).tar.gz $(RELEASE)

play: $(ENGINE)
	@ENGINE=./$(ENGINE) examples/play

clean:
	rm -rf $(BUILD) $(ENGINE) 2048-engine-*.tar.gz

# ---- Testing and measuring ----

setup:
	@tests/scripts/setup

test: $(ENGINE) test-programs $(filter setup,$(MAKECMDGOALS))
	@tests/scripts/run $(TESTS)

test-programs: $(TEST_PROGRAMS) $(BUILD)/tests/failing-engine

# failing-engine is the engine with these library calls wrapped, so that tests can make them fail.
# Not every linker has --wrap, so a failed link is ignored. The tests then say that it is missing.
WRAPPED = malloc calloc realloc aligned_alloc pthread_create read write fsync
$(BUILD)/tests/failing-engine: $(BUILD)/engine.o $(BUILD)/tests/system/inject.o $(LIBRARY)
	-$(LINK) $(WRAPPED:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

# The yardstick times the engine against a plain baseline in C. To be fair to the baseline, it is
# compiled for this very processor, which the engine is not.
$(BUILD)/tests/bench/yardstick: tests/bench/yardstick.c
	@mkdir -p $(@D)
	$(CC) -O3 -march=native $< -o $@

bench: $(ENGINE) $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
	$(BUILD)/tests/bench/yardstick ./$(ENGINE) >$(BUILD)/yardstick.txt
	@cat $(BUILD)/yardstick.txt
	tests/bench/plot <$(BUILD)/yardstick.txt >$(BUILD)/benchmarks.svg
	for part in kernels python engine state verify audit arena analysis hint; do \
		tests/bench/$$part || exit; done
	@if command -v node >/dev/null && $(MAKE) -s web 2>/dev/null; then \
		tests/bench/web.mjs && tests/bench/server.mjs; \
	else echo "WebAssembly: skipped, since it needs Node and a working 'make web'"; fi

fuzz coverage mutants matrix:
	@tests/scripts/$@

vacuous: test-programs
	@tests/scripts/vacuous $(TESTS)

print-flags:
	@echo $(BASE_FLAGS) $(WARNINGS)

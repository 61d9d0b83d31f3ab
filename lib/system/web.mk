# make wasm       builds the engine as WebAssembly, in .build/wasm: engine.wasm, and rules.wasm,
#                 which has no weights. It needs clang, lld and wasi-libc.

WEB_BUILD = .build/wasm
WASM = $(WEB_BUILD)/engine.wasm $(WEB_BUILD)/rules.wasm
WEB_CC = clang
WEB_CFLAGS = -O2
# The C library's errno is thread-local. Without threads, clang supports only the local-exec model.
WEB_FEATURES = -msimd128 -mbulk-memory -ftls-model=local-exec
# Of the tools, only `bench` can work without files.
WEB_SOURCES = $(filter-out lib/arena/% lib/audit/% lib/judge/% lib/replay/% lib/cli/%,$(SOURCES)) \
	lib/cli/bench.c lib/cli/web/main.c
# The stack comes first in memory, so that an overflow traps instead of overwriting data.
WEB_LINK = $(LINK) -mexec-model=reactor -Wl,--stack-first,-z,stack-size=2097152,--strip-all \
	-Wl,--export=web_start,--export=web_feed
# The commands that rules.wasm replaces with stubs.
LEFT_OUT = $(shell sed -n 's/^WITHOUT(\(.*\),.*)$$/\1/p' lib/cli/web/rules_only.c)

.PHONY: wasm

wasm:
	$(MAKE) SYSTEM=web BUILD=$(WEB_BUILD) CC='$(WEB_CC) --target=wasm32-wasi $(WEB_FEATURES)' \
		CFLAGS='$(WEB_CFLAGS)' CPPFLAGS= LDFLAGS= THREADS= $(WASM)

$(WEB_BUILD)/engine.wasm: $(WEB_SOURCES:%.c=$(WEB_BUILD)/%.o)
	$(WEB_LINK) -Wl,--export=web_bench $^ -o $@

$(WEB_BUILD)/rules.wasm: $(WEB_SOURCES:%.c=$(WEB_BUILD)/%.o) $(WEB_BUILD)/lib/cli/web/rules_only.o
	$(WEB_LINK) $(LEFT_OUT:%=-Wl,--wrap=command_%) $(filter-out %/kernel_portable.o,$^) -o $@

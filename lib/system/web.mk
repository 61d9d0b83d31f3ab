# make web        builds .build/web/, a folder for any static host: the engine as WebAssembly, and
#                 the page of examples/web. It needs clang, lld and wasi-libc.
# make web-test   tests them under Node and in Chromium.

WEB = .build/web
WEB_BUILD = .build/wasm
WEB_CC = clang
WEB_CFLAGS = -O2
# Without threads, this clang can only compile the C library's errno in one model.
WEB_FEATURES = -msimd128 -mbulk-memory -ftls-model=local-exec
# Of the tools, only `bench` can work without files.
WEB_SOURCES = $(filter-out lib/arena/% lib/replay/% lib/tools/%,$(SOURCES)) \
	lib/tools/bench.c lib/tools/web/main.c
WEB_FILES = lib/tools/web/engine.mjs $(filter-out %.md %.png,$(wildcard examples/web/*))

.PHONY: web web-test node-tools

web:
	$(MAKE) SYSTEM=web BUILD=$(WEB_BUILD) CC='$(WEB_CC) --target=wasm32-wasi $(WEB_FEATURES)' \
		CFLAGS='$(WEB_CFLAGS)' CPPFLAGS= LDFLAGS= THREADS= $(WEB_BUILD)/engine.wasm
	mkdir -p $(WEB) && install -m 644 $(WEB_BUILD)/engine.wasm $(WEB_FILES) $(WEB)

# The stack comes first in memory, so that an overflow traps instead of overwriting data.
$(WEB_BUILD)/engine.wasm: $(WEB_SOURCES:%.c=$(WEB_BUILD)/%.o)
	$(LINK) -mexec-model=reactor -Wl,--stack-first,-z,stack-size=2097152,--strip-all \
		-Wl,--export=web_start,--export=web_feed,--export=web_bench $^ -o $@

web-test: all web node-tools
	node --test --test-reporter=spec tests/web/*.test.mjs

# ESLint, tsc and Playwright, at the versions that the lock file pins.
node-tools: .build/node/installed
.build/node/installed: tests/web/package.json tests/web/package-lock.json
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
	touch $@

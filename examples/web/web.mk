# make web        builds .build/web/, a folder for any static host: this page, the JavaScript
#                 package and the engine
# make serve      serves it with a leaderboard; server.mjs reads PORT, HOST and SCORES
# make web-test   tests them all under Node, in Chromium and in Firefox

WEB = .build/web
PAGE_FILES = $(filter-out %/server.mjs,$(wildcard $(addprefix examples/web/*.,html css svg mjs)))

.PHONY: web serve web-test

web: wasm
	mkdir -p $(WEB) && rm -f $(WEB)/*.mjs
	install -m 644 $(WASM) $(JS_MODULES) $(PAGE_FILES) $(WEB)

# Some shells export HOST as the machine's name, which is no request to let others in.
serve: all web
	@$(if $(filter environment:$(shell uname -n),$(origin HOST):$(HOST)),HOST=) \
		ENGINE=./$(ENGINE) node examples/web/server.mjs

web-test: all web npm
	node --test --test-reporter=spec --test-concurrency=2 tests/web/*.test.mjs

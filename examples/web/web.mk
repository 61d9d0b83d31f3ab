# make web        builds .build/web/, a folder for any static host: this page, the JavaScript
#                 package and the engine
# make serve      serves it with a leaderboard; server.mjs reads PORT, HOST, SCORES and DEADLINE
# make web-test   tests them all under Node, in Chromium and in Firefox

WEB = .build/web
PAGE_FILES = $(filter-out %/server.mjs,$(wildcard $(addprefix examples/web/*.,html css svg mjs))) \
	examples/web/icon.png examples/web/manifest.json

.PHONY: web serve web-test

# The service worker is given each file's checksum as its version, so any change is an update.
web: wasm
	mkdir -p $(WEB) && rm -f $(WEB)/*.mjs $(WEB)/service-worker.js
	install -m 644 $(WASM) $(JS_MODULES) $(PAGE_FILES) $(WEB)
	(cd $(WEB) && cksum *.*) | awk '{ printf "  \"%s\": \"%s-%s\",\n", $$3, $$1, $$2 }' >$(WEB).versions
	sed '/lists the files here/r $(WEB).versions' examples/web/service-worker.js >$(WEB)/service-worker.js

# Some shells export HOST as the machine's name, which is no request to let others in.
serve: all web
	@$(if $(filter environment:$(shell uname -n),$(origin HOST):$(HOST)),HOST=) \
		ENGINE=./$(ENGINE) node examples/web/server.mjs

web-test: all web npm
	node --test --test-reporter=spec --test-concurrency=2 tests/web/*.test.mjs

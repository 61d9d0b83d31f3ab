# make npm        packs this folder, with the WebAssembly engine and the types, as
#                 .build/2048-engine-VERSION.tgz

JS_MODULES = $(wildcard clients/js/*.mjs)
NPM_BUILD = .build/npm
NPM_TOOLS = .build/npm-tools

.PHONY: npm node-tools

# Before version 8, Vite's development server moves a package's modules away from the files that
# they load. It leaves a package alone whose entry is a .jsx file, so package.json gives it those.
npm: wasm $(NPM_TOOLS)/installed
	rm -rf $(NPM_BUILD) && mkdir -p $(NPM_BUILD)
	install -m 644 $(WASM) $(JS_MODULES) clients/js/replies.d.mts $(NPM_BUILD)
	for name in index engine; do echo "export * from \"./$$name.mjs\";" >$(NPM_BUILD)/$$name.jsx; done
	sed 's/\[\([^]]*\)\]([^)]*)/\1/g' docs/javascript.md >$(NPM_BUILD)/README.md
	sed 's/"0.0.0"/"$(RELEASE:2048-engine-%=%)"/' clients/js/package.json >$(NPM_BUILD)/package.json
	$(NPM_TOOLS)/node_modules/.bin/tsc --project clients/js --outDir $(NPM_BUILD)
	cd $(NPM_BUILD) && npm pack --loglevel=error --pack-destination ..

# Packing needs only tsc. The tests also need the lock file's other tools, such as ESLint and Vite.
node-tools: .build/node/installed
$(NPM_TOOLS)/installed: OMIT = --omit=dev
.build/node/installed $(NPM_TOOLS)/installed: tests/web/package.json tests/web/package-lock.json
	cat $^ | cmp -s - $@ || { mkdir -p $(@D) && cp $^ $(@D) && cd $(@D) && \
		npm ci $(OMIT) --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null; }
	cat $^ >$@

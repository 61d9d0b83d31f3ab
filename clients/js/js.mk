# make npm        packs this folder, with the WebAssembly engine and the types, as
#                 .build/2048-engine-VERSION.tgz

JS_MODULES = $(wildcard clients/js/*.mjs)
NPM_BUILD = .build/npm

.PHONY: npm node-tools

# Before version 8, Vite's development server moves a package's modules away from the files that
# they load. It leaves a package alone whose entry is a .jsx file, so package.json gives it those.
npm: wasm node-tools
	rm -rf $(NPM_BUILD) && mkdir -p $(NPM_BUILD)
	install -m 644 $(WASM) $(JS_MODULES) clients/js/replies.d.mts $(NPM_BUILD)
	for name in index engine; do echo "export * from \"./$$name.mjs\";" >$(NPM_BUILD)/$$name.jsx; done
	sed 's/\[\([^]]*\)\]([^)]*)/\1/g' docs/javascript.md >$(NPM_BUILD)/README.md
	sed 's/"0.0.0"/"$(RELEASE:2048-engine-%=%)"/' clients/js/package.json >$(NPM_BUILD)/package.json
	.build/node/node_modules/.bin/tsc --project clients/js --outDir $(NPM_BUILD)
	cd $(NPM_BUILD) && npm pack --loglevel=error --pack-destination ..

# tsc, ESLint, Vite and Playwright, at the versions that the lock file pins.
node-tools: .build/node/installed
.build/node/installed: tests/web/package.json tests/web/package-lock.json
	cat $^ | cmp -s - $@ || { mkdir -p $(@D) && cp $^ $(@D) && \
		(cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null); }
	cat $^ >$@

.PHONY: node-tools

# ESLint, tsc and Playwright, at the versions that the lock file pins.
node-tools: .build/node/installed
.build/node/installed: tests/web/package.json tests/web/package-lock.json
	mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
	touch $@

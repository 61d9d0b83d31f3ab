# make install      installs under PREFIX and DESTDIR
# make uninstall    removes those files again

# INSTALLED lists the manuals, examples and client packages. They keep the project's layout, so that
# links and imports between them work. They go in share/doc/2048-engine, and not share/2048-engine,
# because with PREFIX=~/.local that folder holds the user's scores.
DEVELOPERS_DOCS = $(patsubst %,docs/%.md,hacking testing)
INSTALLED += README.md protocol.md docs/benchmarks.svg \
	$(filter-out $(DEVELOPERS_DOCS),$(wildcard docs/*.md)) \
	$(wildcard replays/rules/* examples/*.py examples/gui.html examples/play.svg examples/web/screenshot.png) \
	$(filter-out %.c %/__pycache__,$(wildcard $(patsubst %,examples/%/*,adapter bots clients))) \
	$(wildcard clients/python/engine2048/*.py clients/python/engine2048/py.typed) \
	$(wildcard clients/js/*.mjs clients/js/package.json)

INSTALL_DOC = share/doc/2048-engine
INSTALL_BASH = share/bash-completion/completions
INSTALL_ZSH = share/zsh/site-functions
MAN_PAGES = $(wildcard docs/man/*.6)

# Every file to install, as SOURCE:PLACE, where PLACE is relative to PREFIX.
INSTALL_LIST = $(ENGINE):bin/2048-engine$(suffix $(filter %.exe,$(ENGINE))) \
	$(BUILD)/2048-play:bin/2048-play \
	$(foreach page,$(MAN_PAGES),$(page):share/man/man6/$(notdir $(page))) \
	$(patsubst %,docs/completion/2048-engine.bash:$(INSTALL_BASH)/%,2048-engine 2048-play) \
	docs/completion/2048-engine.zsh:$(INSTALL_ZSH)/_2048-engine \
	$(foreach name,$(INSTALLED),$(name):$(INSTALL_DOC)/$(name))

.PHONY: install uninstall

# The destination reaches the recipes through the environment, so that it may contain any character.
# A leading ~ is expanded here, because some shells leave it as it is in PREFIX=~/.local.
install uninstall: export TARGET = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX)/)

# The terminal game's files are joined into one script for installing.
$(BUILD)/2048-play: examples/play $(wildcard examples/terminal/*)
	@mkdir -p $(@D)
	examples/terminal/join >$@ && chmod +x $@

install: $(ENGINE) $(BUILD)/2048-play
	@set -e; umask 022; for pair in $(INSTALL_LIST); do \
		source=$${pair%:*} place=$$TARGET$${pair##*:} mode=644; \
		[ ! -x "$$source" ] || mode=755; \
		mkdir -p "$${place%/*}"; \
		install -m $$mode "$$source" "$$place"; \
	done; echo "Installed under $$TARGET"

# This removes the installed files, and the caches that Python has written beside them. Any other
# file is the user's own, and stays.
uninstall:
	@set -e; for pair in $(INSTALL_LIST); do \
		place=$$TARGET$${pair##*:}; \
		rm -f "$$place"; \
		case $$place in *.py) rm -f "$${place%/*}/__pycache__/$$(basename "$$place" py)"*.pyc; esac; \
	done; \
	doc=$${TARGET}$(INSTALL_DOC); \
	[ ! -d "$$doc" ] || find "$$doc" -depth -type d -empty -exec rmdir {} \; ; \
	[ ! -d "$$doc" ] || echo "$$doc is left in place, since it holds other files." >&2

# make install      installs under PREFIX and DESTDIR
# make uninstall    removes those files again

# These keep the project's layout, so that links and imports between them work. They go in
# share/doc, because ~/.local/share/2048-engine holds a user's scores.
DEVELOPERS_DOCS = $(patsubst %,docs/%.md,hacking testing)
INSTALLED += README.md protocol.md $(filter-out $(DEVELOPERS_DOCS),$(wildcard docs/*.md)) \
	$(wildcard replays/rules/* examples/*.py examples/gui.html examples/play.svg examples/web/screenshot.png) \
	$(filter-out %.c %/__pycache__,$(wildcard $(patsubst %,examples/%/*,adapter bots clients))) \
	$(wildcard clients/python/engine2048/*.py clients/python/engine2048/py.typed) \
	$(wildcard clients/js/*.mjs clients/js/package.json)

INSTALL_DOC = share/doc/2048-engine
INSTALL_BASH = share/bash-completion/completions
INSTALL_ZSH = share/zsh/site-functions
MAN_PAGES = $(wildcard docs/man/*.6)

# What is installed, as SOURCE:PLACE.
INSTALL_LIST = $(ENGINE):bin/2048-engine$(suffix $(filter %.exe,$(ENGINE))) \
	$(BUILD)/2048-play:bin/2048-play \
	$(foreach page,$(MAN_PAGES),$(page):share/man/man6/$(notdir $(page))) \
	$(patsubst %,docs/completion/2048-engine.bash:$(INSTALL_BASH)/%,2048-engine 2048-play) \
	docs/completion/2048-engine.zsh:$(INSTALL_ZSH)/_2048-engine \
	$(foreach name,$(INSTALLED),$(name):$(INSTALL_DOC)/$(name))

.PHONY: install uninstall

# A variable of the shell may hold any character. Some shells leave the ~ of PREFIX=~/.local as it is.
install uninstall: export TARGET = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX)/)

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

# Python leaves caches beside the examples that it runs. Any other file is the user's own.
uninstall:
	@set -e; for pair in $(INSTALL_LIST); do \
		place=$$TARGET$${pair##*:}; \
		rm -f "$$place"; \
		case $$place in *.py) rm -f "$${place%/*}/__pycache__/$$(basename "$$place" py)"*.pyc; esac; \
	done; \
	doc=$${TARGET}$(INSTALL_DOC); \
	[ ! -d "$$doc" ] || find "$$doc" -depth -type d -empty -exec rmdir {} \; ; \
	[ ! -d "$$doc" ] || echo "$$doc is left in place, since it holds other files." >&2

#!/bin/sh
# What `make install` and `make uninstall` do. Run it from the top of the project:
#
#     PREFIX=/usr/local DESTDIR= lib/install.sh install ENGINE
#     PREFIX=/usr/local DESTDIR= lib/install.sh uninstall
#
# The manuals, the examples and the replays keep the project's layout, so that the links between
# them work. They go in share/doc, because ~/.local/share/2048-engine holds a user's scores.
set -eu
umask 022

# Some shells leave the ~ in `make install PREFIX=~/.local` as it is.
case $PREFIX in \~ | \~/*) PREFIX=$HOME${PREFIX#\~} ;; esac
export DOC="$PREFIX/share/doc/2048-engine"
bin=${DESTDIR:-}$PREFIX/bin man=${DESTDIR:-}$PREFIX/share/man/man6 doc=${DESTDIR:-}$DOC

documents() {
    printf '%s\n' README.md protocol.md core.c core.h
    find examples replays \( -name '.*' -o -name __pycache__ \) -prune -o -type f -print
    # The developers' manuals come with the source files that they link to.
    find lib tests -name '*.md' | while IFS= read -r manual; do
        echo "$manual"
        grep -o ']([^)#:]*\.[a-z]*)' "$manual" | sed "/\.md)/d; s|^](\(.*\))|${manual%/*}/\1|"
    done
}

# Prints a man page or a manual with the real place of the documents in it.
localize() {
    awk '
    BEGIN {
        place = ENVIRON["DOC"]
        if (ARGV[1] ~ /\.6$/) {
            gsub(/\\/, "&e", place)
            gsub(/[- ]/, "\\\\&", place)
        }
    }
    {
        for (rest = $0; match(rest, /\/usr\/local\/share\/doc\/2048\\?-engine/); ) {
            printf "%s%s", substr(rest, 1, RSTART - 1), place
            rest = substr(rest, RSTART + RLENGTH)
        }
        print rest
    }
    NR == 1 && FILENAME ~ /\.md$/ {
        print "\n> This copy is installed under `" place "`, where `examples/` and `replays/` are"
        print "> too. For `./engine` type `2048-engine`, and for `examples/play` type `2048-play`."
    }' "$1"
}

# put MODE DESTINATION COMMAND...: installs what the command prints.
put() {
    mode=$1 destination=$2
    shift 2
    "$@" >"$scratch"
    install -m "$mode" "$scratch" "$destination"
}

if [ "$1" = install ]; then
    scratch=$(mktemp)
    trap 'rm -f "$scratch"' EXIT
    mkdir -p "$bin" "$man"
    install -m 755 "$2" "$bin/2048-engine"
    put 755 "$bin/2048-play" examples/terminal/join
    for page in lib/man/*.6; do put 644 "$man/${page##*/}" localize "$page"; done
    documents | while IFS= read -r file; do
        [ -f "$file" ] || continue # a dead link in a manual is no reason to fail
        case $file in */*) folder=$doc/${file%/*} ;; *) folder=$doc ;; esac
        [ -d "$folder" ] || mkdir -p "$folder"
        if [ "${file%.md}" != "$file" ]; then
            put 644 "$doc/$file" localize "$file"
        elif [ -x "$file" ]; then
            install -m 755 "$file" "$folder"
        else
            install -m 644 "$file" "$folder"
        fi
    done
else
    rm -f "$bin/2048-engine" "$bin/2048-play"
    for page in lib/man/*.6; do rm -f "$man/${page##*/}"; done
    [ -d "$doc" ] || exit 0
    documents | (cd "$doc" && tr '\n' '\0' | xargs -0 rm -f)
    # Python leaves caches beside the examples that it runs. Any other file is the user's own.
    find "$doc" -name __pycache__ -prune -exec rm -rf {} +
    find "$doc" -depth -type d -empty -exec rmdir {} \;
    [ ! -d "$doc" ] || echo "$doc is left in place, since it holds other files." >&2
fi

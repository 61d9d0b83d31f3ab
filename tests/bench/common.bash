# What the benchmarks share. They run from the project's root, after `make bench` has built them.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# show LABEL EXPRESSION UNIT
show() { printf '%-44s %8.2f %s\n' "$1" "$(awk "BEGIN { print $2 }")" "$3"; }

# micros RUNS INPUT COMMAND...: the shortest time.
micros() { .build/tests/bench/measure "$@" | cut -d' ' -f1; }

# games COMMANDS LENGTH: random moves, with a new game every LENGTH commands.
games() {
    awk -v count="$1" -v each="$2" 'BEGIN { for (i = 0; i < count; i++)
        print i % each ? "move " substr("LRUD", 1 + int(rand() * 4), 1) : "new " i }'
}

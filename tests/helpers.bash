# What every Bats file loads. Each test runs in a scratch folder, with a home of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ENGINE=${ENGINE:-$ROOT/engine}
export PROGRAMS=${PROGRAMS:-$ROOT/.build/tests}

# A file with a setup of its own calls this first.
isolate() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$BATS_TEST_TMPDIR/home
    unset XDG_DATA_HOME XDG_STATE_HOME SOURCE_DATE_EPOCH NO_COLOR ENGINE_KERNEL MAKEFLAGS MAKELEVEL
}

setup() { isolate; }

# Skips a test that cannot run here. With NO_SKIP set, as in CI, that is a failure.
skip_without() {
    [ -n "${NO_SKIP:-}" ] || skip "needs $1"
    echo "needs $1, and NO_SKIP is set"
    return 1
}

# need TOOL...: `numpy` and `gymnasium` stand for a Python with that module, and set $PYTHON to it.
need() {
    local tool
    for tool; do
        if [ "$tool" = numpy ] || [ "$tool" = gymnasium ]; then
            for PYTHON in python3 /usr/bin/python3 "$ROOT/.build/gymnasium/bin/python"; do
                if "$PYTHON" -c "import $tool" 2>/dev/null; then continue 2; fi
            done
        elif command -v "$tool" >/dev/null; then
            continue
        fi
        skip_without "$tool"
    done
}

need_injection() { [ -x "$PROGRAMS/failing-engine" ] || skip_without 'a linker with --wrap'; }

# each_allocation FUNCTION: calls it with each allocation of the failing engine made to fail in turn,
# and last with none.
each_allocation() {
    local number
    need_injection
    for ((number = 1; ; number++)); do
        echo "allocation $number"
        rm -f fired
        INJECT=memory:$number "$1"
        [ -e fired ] || break
    done
    [ "$number" -gt 3 ]
}

# dead_links FOLDER: the links in the manuals there that lead to no file, or to no heading in it.
dead_links() {
    local page link file
    cd "$1" || return
    for page in *.md docs/*.md; do
        grep -o ']([^):]*)' "$page" | tr -d '])(' | while IFS= read -r link; do
            file=$(dirname "$page")/${link%#*}
            [ "${link%#*}" ] || file=$page
            [ -e "$file" ] && { [[ $link != *#* ]] || sed -n 's/^##* //p' "$file" | tr 'A-Z ' a-z- |
                tr -cd 'a-z0-9\n-' | grep -x "${link#*#}" >/dev/null; } || echo "$page: $link"
        done
    done
}

# checked COMMAND...: runs it under Valgrind, where any error or leak is status 99.
checked() { valgrind -q --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=all "$@"; }

# ask LINE...: sends the lines to a fresh engine.
ask() { printf '%s\n' "$@" | "$ENGINE"; }

# last LINE...: the same, but prints only the last line of the replies.
last() { ask "$@" | tail -n 1; }

# field NAME LINE: the value of NAME= in the line.
field() {
    local rest=" $2"
    contains "$rest" " $1=" >&2 || return
    rest=${rest#* "$1"=}
    printf '%s\n' "${rest%% *}"
}

# repeat COUNT TEXT: the text so many times over, with no line ending.
repeat() { yes "$2" 2>/dev/null | tr -d '\n' 2>/dev/null | head -c $(($1 * ${#2})); }

# eventually COMMAND...: waits until it succeeds. It gives up after PATIENCE seconds, which only a
# failing test ever reaches.
eventually() {
    local tries
    for ((tries = ${PATIENCE:-30} * 50; tries > 0; tries--)); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.02
    done
    echo "never: $*"
    "$@"
}

# same ACTUAL EXPECTED
same() {
    [ "$1" = "$2" ] && return
    printf 'expected: %s\n  actual: %s\n' "$2" "$1"
    return 1
}

# contains TEXT PART...
contains() {
    local text=$1 part
    shift
    for part; do
        [[ $text == *"$part"* ]] && continue
        printf 'expected: %s\n      in: %s\n' "$part" "$text"
        return 1
    done
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] && return
    printf 'unexpected: %s\n        in: %s\n' "$2" "$1"
    return 1
}

# fails CODE WORDS LINE...: the last line gets that error, whose message has those words.
fails() {
    local reply
    reply=$(last "${@:3}")
    contains "$reply" "err $1 line $(($# - 2)): " "$2"
}

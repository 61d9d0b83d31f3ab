# Runs the examples in the docs. A `replay` block goes to `engine verify`. In a `console` block, a
# line that starts with `$ ` is a command, and the other lines are the expected output. There, `...`
# stands for the rest of a line, or on its own for any lines.
load ../helpers

# extract KIND: writes each block of that kind to a file in blocks/, named after its page and line.
extract() {
    mkdir blocks
    (cd "$ROOT" && find README.md protocol.md docs -name '*.md' -exec awk \
        -v fence="\`\`\`$1" -v folder="$BATS_TEST_TMPDIR/blocks" -v kind="$1" '
        /^```/ && out { close(out); out = ""; next }
        out { print >out }
        $0 == fence { out = FILENAME "-" FNR "." kind; gsub("/", "-", out); out = folder "/" out }
        ' {} +)
}

unfinished() { [[ $1 == *\\ ]] || [ -n "$(bash -n 2>&1 <<<"$1")" ]; }

run_console() {
    local line script='' command='' pattern='' actual
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            script+=$command$'\n' command=${line:2}
        elif [[ $line == '>'* ]] && unfinished "$command"; then
            command+=$'\n'${line:2}
        elif [ "$line" = ... ]; then
            pattern+='*'
        else
            line=${line//\\/\\\\} line=${line//\[/\\[} line=${line//\*/\\*} line=${line//\(/\\(}
            pattern+=${line/% .../*}$'\n'
        fi
    done <"$1"
    mkdir "$1.folder"
    cp -R "$ROOT"/{clients,examples,replays,core.c,core.h} "$1.folder"
    ln -s "$ENGINE" "$1.folder/engine"
    echo 'all:' >"$1.folder/Makefile" # the engine is built already
    actual=$(cd "$1.folder" && HOME=$PWD bash -c "$script$command" 2>&1 </dev/null && echo . || echo .)
    # shellcheck disable=SC2053 # it is a pattern
    [[ ${actual%.} == $pattern ]] || same "${actual%.}" "$pattern"
}

# run_consoles GREP-OPTION...: runs the `console` blocks that grep lists with those options. It
# fails if grep lists none.
run_consoles() {
    local block blocks
    extract console
    blocks=$(grep -wE "$@" blocks/*.console)
    for block in $blocks; do
        echo "$block"
        run_console "$block"
    done
}

@test "the docs' replay blocks pass" {
    extract replay
    run -0 "$ENGINE" verify --exact blocks/*.replay
    contains "$output" passed
}

@test "the docs' links lead somewhere" {
    same "$(dead_links "$ROOT")" ''
}

@test "the docs' C examples compile" {
    need cc
    extract c
    cc -std=c11 -D_XOPEN_SOURCE=700 -I"$ROOT" -I"$ROOT/lib" -include commands/commands.h -Werror \
        -fsyntax-only blocks/*.c
}

@test "the docs' shell examples that need no extra tool print what they show" {
    run_consoles -L 'jq|python3|node|parallel|mawk'
}

@test "the docs' shell examples that need jq, Python, Node, Parallel or mawk print what they show" {
    need jq python3 node parallel mawk
    run_consoles -l 'jq|python3|node|parallel|mawk'
}

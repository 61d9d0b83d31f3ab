# Tests `make dist`, `make install` and `make uninstall`, the man pages, and shell completion.
load ../helpers

# installer TARGET: runs make for the engine under test and an awkward PREFIX, and builds nothing.
installer() {
    prefix="$BATS_TEST_TMPDIR/my games & \"toys\" | it's"
    doc=$prefix/share/doc/2048-engine
    make -s -C "$ROOT" -o "$ENGINE" "$1" ENGINE="$ENGINE" BUILD="$BATS_TEST_TMPDIR/build" PREFIX="$prefix"
}

# Installs, and then makes the installed engine the one that programs find.
install_alone() {
    installer install
    unset ENGINE
    PATH=$prefix/bin:$PATH
}

@test "the tarball builds and installs outside git, works from another folder, and uninstalls" {
    need make tar gzip
    mkdir source
    cp -R "$ROOT"/{Makefile,*.md,*.[ch],lib,docs,clients,examples,replays,tests} source
    make -s -C source dist
    tar -xzf source/2048-engine-*.tar.gz
    local make=(make -s -j2 -C 2048-engine-* CFLAGS=-O0 LDFLAGS=-s DESTDIR="$PWD/a stage" PREFIX=/opt/games)
    (umask 077 && "${make[@]}" install)
    local games='a stage/opt/games'
    same "$(cd "$games" && echo bin/* share/man/*/*)" \
        'bin/2048-engine bin/2048-play share/man/man6/2048-engine.6 share/man/man6/2048-play.6'
    "$games/bin/2048-engine" verify "$games/share/doc/2048-engine/replays/rules"
    same "$(find 'a stage' ! -perm -444)" ''
    "${make[@]}" uninstall
    same "$(find 'a stage' ! -type d -o -name '2048*')" ''
}

@test "make install copies the users' manuals unchanged, and nothing for developers" {
    installer install
    local manual
    for manual in README.md protocol.md docs/{arena,golden-files,terminal}.md; do
        cmp "$doc/$manual" "$ROOT/$manual"
    done
    same "$(find "$prefix" -name '*.[ch]' -o -name index.html -o -name hacking.md -o -name testing.md)" ''
    same "$(dead_links "$doc")" ''
}

@test "a ~ that the shell left in PREFIX is the home folder" {
    # shellcheck disable=SC2088 # as zsh and dash pass it on
    make -s -C "$ROOT" -o "$ENGINE" install ENGINE="$ENGINE" BUILD="$PWD/build" PREFIX='~/.local'
    [ -x "$HOME/.local/bin/2048-engine" ]
}

@test "the installed game, rules suite, adapter, bots and clients work with no project beside them" {
    need python3
    install_alone
    contains "$(2048-play --help)" --daily
    cd "$doc"
    contains "$(2048-engine verify --engine examples/adapter/adapter.py replays/rules/scoring.replay)" passed
    run -0 2048-engine match --games 1 --size 2 examples/bots/corner.sh 'examples/bots/playout.py 2'
    contains "$output" 'of 1 common seed'
    contains "$(echo 2x4-1_00001Q00O00l | examples/clients/import_verse.py -)" 'new board=2,0,0,0/0,0,0,4'
    contains "$(examples/clients/client.sh)" score
}

@test "the installed examples for NumPy and for Node work with no project beside them" {
    need numpy node
    install_alone
    cd "$doc"
    run -0 2048-engine match --games 1 --size 2 examples/bots/snake.js "$PYTHON examples/bots/expectimax.py 1"
    contains "$output" 'of 1 common seed'
    run -0 node --input-type=module -e "import { Engine } from './clients/js/index.mjs';
        console.log((await new Engine({ native: true }).new(42, { play: 'LDRU' })).score)"
    same "$output" "$(2048-engine -c 'new 42 play=LDRU' --fields score)"
}

@test "uninstalling removes what was installed and Python's caches, but no file of the user's" {
    installer install
    mkdir "$doc/examples/__pycache__" "$prefix/share/2048-engine"
    touch "$doc/examples/"{__pycache__/learn.cpython-311.pyc,mine.py} "$prefix/"{share/2048-engine/scores,bin/other}
    run -0 installer uninstall
    contains "$output" 'holds other files'
    same "$(cd "$prefix" && find . -type f | sort | xargs)" \
        './bin/other ./share/2048-engine/scores ./share/doc/2048-engine/examples/mine.py'
}

@test "the man pages render with no warning, and say where the manuals are" {
    need man
    installer install
    local page
    for page in "$prefix"/share/man/man6/{2048-engine,2048-play}.6; do
        LC_ALL=C MANWIDTH=400 run -0 --separate-stderr man --warnings -l - <"$page"
        same "${stderr:-}" ''
        contains "$output" 'EXIT STATUS' share/doc/2048-engine/
    done
}

# listed HEADING: the commands or options that have an entry under that heading of the man page.
listed() {
    awk -v heading="$1" '/^\.S[HS]/ { inside = $2 == heading || $2 == "\"" heading || $2 == "\"" heading "\"" }
        inside && entry { gsub(/\\/, ""); print } { entry = /^\.TP/ }' "$ROOT/docs/man/2048-engine.6"
}

@test "the engine's man page lists every command, tool and option" {
    local commands tools tool options name
    commands=$("$ENGINE" -c help | sed '$d; s/ .*//')
    tools=$("$ENGINE" --help | sed -n '/^Tools:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    contains "$commands $tools" new quit verify bench
    for name in $commands; do contains " $(listed COMMANDS | cut -d ' ' -f 2 | xargs) " " $name "; done
    for tool in '' $tools; do
        options=$("$ENGINE" ${tool:+"$tool"} --help | sed -En 's/^  (-[a-z], )?(--[a-z-]+).*/\2/p')
        contains "$options" --
        for name in $options; do contains "$tool: $(listed "${tool:-OPTIONS}" | tr '\n' ' ')" " $name "; done
    done
}

@test "Bash completes tools, options, commands and bots" {
    install_alone
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/2048-play"
    contains "$(complete -p 2048-engine)" '-o default -F _2048_complete'
    offers() {
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _2048_complete "$1" "${*: -1}" "${*: -2:1}"
        echo "${COMPREPLY[*]}"
    }
    same "$(offers 2048-engine ve)" verify
    same "$(offers 2048-engine --st)" '--state --strict'
    same "$(offers 2048-engine --json --com)" --command
    same "$(offers 2048-engine -c un)" undo
    same "$(offers 2048-engine match --games 3 --max)" --max-moves
    same "$(offers 2048-engine match builtin : g)" greedy
    same "$(offers 2048-engine match builtin :)" 'random greedy hint'
    same "$(offers 2048-play --theme '')" 'light dark'
    same "$(offers 2048-engine report ve)" ''
    same "$(offers 2048-play --se)" --seed
}

@test "zsh completes tools, options, commands, bots and files" {
    need zsh
    install_alone
    touch results.csv
    # Each line is typed at a real prompt, and after the tab it is made an argument of `echo`.
    FOLDER=$prefix/share/zsh/site-functions timeout "${PATIENCE:-30}" zsh -f -s \
        '2048-engine ve' '2048-engine --stri' '2048-engine -c un' '2048-engine match --max' \
        '2048-engine match builtin:g' '2048-engine report res' '2048-play --se' \
        '2048-play --theme d' <<'EOF'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'fpath=($FOLDER $fpath); autoload compinit; compinit -uD; bindkey -e; echo ready$?'
zpty -r shell screen '*ready0*'
for line; do zpty -w shell "$line"$'\t\Caecho >>completed '; done
zpty -w shell 'echo done$?'
zpty -r shell screen '*done0*'
EOF
    same "$(cut -d ' ' -f 2- completed | paste -sd ,)" \
        'verify,--strict,-c undo,match --max-moves,match builtin:greedy,report results.csv,--seed,--theme dark'
}

@test "the Makefiles use nothing that macOS's GNU make 3.81 lacks" {
    run -1 grep -nE '\b(private|undefine) |\$\((file|let|intcmp) |^[A-Za-z_ ]*(!|::)=|\.ONESHELL' \
        "$ROOT"/Makefile "$ROOT"/lib/*.mk "$ROOT"/{lib,clients,examples}/*/*.mk
    run -0 make -C "$ROOT" -n tune BUILD="$PWD/build"
    contains "$(tr -d '\\\n\t' <<<"$output")" "4x4.checkpoint $PWD/build/tune/4x4-stem.checkpoint >"
}

@test "core.c and core.h stand alone: no library call, and no data that can change" {
    need cc nm
    cp "$ROOT"/core.[ch] .
    cc -std=c11 -O2 -fno-stack-protector -c core.c
    nm core.o >symbols
    grep -q ' T _*core_move$' symbols
    same "$(grep ' [UBbDdCc] ' symbols | grep -vE 'mem(cpy|set|move)|_GLOBAL_OFFSET_TABLE_')" ''
}

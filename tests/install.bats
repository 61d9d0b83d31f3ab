# `make dist`, `make install` and `make uninstall`.
load helpers

# installer ACTION: what make runs, for the engine under test and an awkward PREFIX.
installer() {
    prefix="$BATS_TEST_TMPDIR/my games & \"toys\" | it's\\1"
    doc=$prefix/share/doc/2048-engine
    (cd "$ROOT" && PREFIX=$prefix lib/install.sh "$1" "$ENGINE")
}

@test "the tarball builds and installs outside git, works from another folder, and uninstalls" {
    need make tar gzip
    mkdir source
    cp -R "$ROOT"/{Makefile,README.md,protocol.md,engine.c,core.c,core.h,lib,examples,replays,tests} source
    make -s -C source dist
    tar -xzf source/2048-engine-*.tar.gz
    local make=(make -s -j2 -C 2048-engine-* CFLAGS=-O0 LDFLAGS=-s DESTDIR="$PWD/a stage" PREFIX=/opt/games)
    (umask 077 && "${make[@]}" install)
    local games='a stage/opt/games'
    same "$(cd "$games" && echo bin/* share/man/*/*)" \
        'bin/2048-engine bin/2048-play share/man/man6/2048-engine.6 share/man/man6/2048-play.6'
    "$games/bin/2048-engine" verify "$games/share/doc/2048-engine/replays/games.replay"
    same "$(find 'a stage' ! -perm -444)" ''
    same "$(grep -rl 'a stage' "$games/share")" ''
    contains "$(cat "$games/share/doc/2048-engine/protocol.md")" /opt/games/share/doc/2048-engine
    "${make[@]}" uninstall
    same "$(find 'a stage' ! -type d -o -name '2048*')" ''
}

@test "the installed game, rules suite, adapter, bots and clients work with no project beside them" {
    need python3
    installer install
    unset ENGINE
    PATH=$prefix/bin:$PATH
    contains "$(2048-play --version)" "$(2048-engine --version | grep -o '[0-9]*\.[0-9.]*' | head -n 1)"
    cd "$doc"
    contains "$(2048-engine verify --engine examples/adapter/adapter.py replays/rules/scoring.replay)" passed
    contains "$(2048-engine match --games 1 --size 2 examples/bots/corner.sh 'examples/bots/playout.py 2')" \
        'of 1 common seed'
    contains "$(examples/clients/client.py)" score
}

@test "every link in the installed manuals leads to a file, and they say where they are" {
    installer install
    local manual link count=0
    while IFS= read -r manual; do
        contains "$(head -n 3 "$manual")" "$doc"
        while IFS= read -r link; do
            count=$((count + 1))
            [ -e "${manual%/*}/${link:2}" ] || echo "$manual: ${link:2}" >>dead
        done < <(grep -o ']([^)#:]*[)#]' "$manual" | tr -d ')#')
    done < <(find "$doc" -name '*.md')
    [ $count -gt 20 ]
    [ ! -e dead ] || same "$(cat dead)" ''
}

@test "the man pages render with no warning, and name the installed files" {
    need man
    installer install
    local page
    for page in 2048-engine 2048-play; do
        run -0 --separate-stderr man --warnings -l "$ROOT/lib/man/$page.6"
        contains "$output" 'EXIT STATUS'
        same "${stderr:-}" ''
        contains "$(LC_ALL=C MANWIDTH=400 man -l - <"$prefix/share/man/man6/$page.6")" "$doc/"
    done
}

@test "uninstalling removes what was installed and Python's caches, but no file of the user's" {
    installer install
    mkdir "$doc/examples/__pycache__" "$prefix/share/2048-engine"
    touch "$doc/examples/"{__pycache__/vector_env.pyc,mine.py} "$prefix/share/2048-engine/scores"
    run -0 installer uninstall
    contains "$output" 'holds other files'
    same "$(cd "$prefix" && find . -type f | sort | xargs)" \
        './share/2048-engine/scores ./share/doc/2048-engine/examples/mine.py'
}

@test "BSD make stops, and says that GNU make is needed" {
    need bmake
    cp "$ROOT/Makefile" .
    run -1 bmake
    contains "$output" 'needs GNU make'
}

@test "core.c and core.h stand alone: no library call, and no data that can change" {
    need cc nm
    cp "$ROOT"/core.[ch] .
    cc -std=c11 -O2 -fno-stack-protector -c core.c
    nm core.o >symbols
    grep -q ' T _*core_move$' symbols
    same "$(grep ' [UBbDdCc] ' symbols | grep -vE 'mem(cpy|set|move)|_GLOBAL_OFFSET_TABLE_')" ''
}

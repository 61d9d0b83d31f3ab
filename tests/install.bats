load helpers

@test "the tarball builds and installs outside git, works from another folder, and uninstalls" {
    need make tar gzip
    mkdir source
    cp -R "$ROOT"/{Makefile,README.md,protocol.md,engine.c,core.c,core.h,lib,examples,replays,tests} source
    make -s -C source dist
    tar -xzf source/2048-engine-*.tar.gz
    local make=(make -s -j2 -C 2048-engine-* CFLAGS=-O0 LDFLAGS=-s DESTDIR="$PWD/a stage" PREFIX=/opt/games)
    "${make[@]}" install
    same "$(cd 'a stage/opt/games' && find . -type f | sort | xargs)" \
        './bin/2048-engine ./bin/2048-play ./share/doc/2048-engine/protocol.md ./share/man/man6/2048-engine.6'
    'a stage/opt/games/bin/2048-engine' verify "$ROOT/replays/games.replay"
    'a stage/opt/games/bin/2048-play' --help
    "${make[@]}" uninstall
    same "$(find 'a stage' -type f)" ''
}

@test "the man page renders with no warning" {
    need man
    run -0 --separate-stderr man --warnings -l "$ROOT/lib/2048-engine.6"
    contains "$output" 'EXIT STATUS' --strict
    same "${stderr:-}" ''
}

@test "core.c and core.h stand alone: no library call, and no data that can change" {
    need cc nm
    cp "$ROOT"/core.[ch] .
    cc -std=c11 -O2 -fno-stack-protector -c core.c
    nm core.o >symbols
    grep -q ' T _*core_move$' symbols
    same "$(grep ' [UBbDdCc] ' symbols | grep -vE 'mem(cpy|set|move)|_GLOBAL_OFFSET_TABLE_')" ''
}

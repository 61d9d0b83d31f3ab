# Tests `verify --update`, which rewrites the expected replies of a replay file: what it writes,
# what it keeps, and that it never leaves a file half written.
load replay

# updates FILE: --update changes the file, which then passes.
updates() {
    run -0 "$ENGINE" verify --update "$1"
    same "${lines[-1]}" '1 updated, 0 passed, 0 failed'
    passes "$1"
}

# refuses WORDS TEXT: --update refuses a file of that text with those words, and leaves it alone.
refuses() {
    printf '%b' "$2" >t
    run -2 "$ENGINE" verify --update t
    contains "$output" "$1"
    printf '%b' "$2" | cmp - t
}

@test "verify --update fills in the replies to a list of commands, with errors cut to codes" {
    write t '# A game.' '> new 42' '' '# Go.' '> move L  # left' '> move X' '> board' '> format json' '> x'
    updates t
    contains "$output" 't: updated 6 replies'
    holds t '# A game.' '> new 42' "$NEW_42" '' '# Go.' '> move L  # left' "$MOVE_L" \
        '> move X' 'err bad-argument' '> board' '2 0 0 0' '4 0 0 0' '2 0 0 0' '0 0 0 0' ok \
        '> format json' '{"ok":true}' '> x' '{"ok":false,"error":"unknown-command"}'
}

@test "verify --update rewrites wrong lines, and keeps comments and right lines as they were" {
    write t '> new 42' 'ok   seed=42 ...' '> move L' '# before' '  ok ?  # after' \
        '> board' '2  0  0  0' '# row 1' '8 0 0 0' '2 0 0 0' ok \
        '> move X' 'merge tile=4 # kept' 'err no-game' '> move X' 'err bad-argument my words' '# end'
    updates t
    holds t '> new 42' 'ok   seed=42 ...' '> move L' '# before' "  $MOVE_L  # after" \
        '> board' '2  0  0  0' '# row 1' '4 0 0 0' '2 0 0 0' '0 0 0 0' ok \
        '> move X' '# kept' 'err bad-argument' '> move X' 'err bad-argument my words' '# end'
}

@test "verify --update does not keep a # in the middle of a word as a comment" {
    write t '> new 42' 'ok score=1#glued' '> move L' 'ok gain=x#glued'
    updates t
    holds t '> new 42' "$NEW_42" '> move L' "$MOVE_L"
}

@test "verify --update rewrites only the fields that a partial line names, and keeps gaps" {
    write t '> new 42' 'err ...' '> move L' 'ok gain=8 legal=RD ...' \
        '> events' ... 'spawn tile=2 ...' ok '> peek' 'after dir=U ...' 'after dir=R ...' ... 'ok ?' \
        '> format json' '{"ok":true}' '> undo' '{"ok":true,"undone":0,"score":0} ...'
    updates t
    holds t '> new 42' "$NEW_42" '> move L' 'ok gain=0 legal=RD ...' \
        '> events' ... 'spawn tile=4 ...' ok '> peek' 'after dir=R ...' ... ok \
        '> format json' '{"ok":true}' '> undo' '{"ok":true,"undone":1,"score":0} ...'
}

@test "verify --update rebuilds golden replays exactly from their commands and comments" {
    local name
    for name in merges events json errors batch; do
        grep -e '^[>#]' -e '^$' "$ROOT/replays/$name.replay" >t
        updates t
        cmp t "$ROOT/replays/$name.replay"
    done
}

@test "verify --update replaces random with a seed, but only in a file that changes anyway" {
    write t '> new random' 'ok moves=0 ...' '> batch 2 RANDOM # two' 'ok ...'
    cp t before
    run -0 "$ENGINE" verify --update t
    same "$output" '0 updated, 1 passed, 0 failed'
    cmp t before
    printf '> %s\n' 'move LDRU' 'batch 2 seed=random' 'step LR' >>t
    updates t
    contains "$output" "t:1: 'random' is now the seed $(sed -n '1s/> new //p' t)"
    grep -E '^> batch 2 [0-9]+ # two$' t
}

@test "verify --update leaves out dates and versions, so the file passes on any day" {
    write t '> new 42 play=L' '> submit A #1 ...' '> top' 'after dir=L # why' '> version' '> help' '> format json' '> top'
    SOURCE_DATE_EPOCH=0 updates t
    passes t
    contains "$(cat t)" $'entry rank=1 score=0 max=4 moves=1 seed=42 name=A #1 ... ...\n# why\n' \
        'ok name=2048-engine protocol=1 ...' '{"ok":true,"entries":1,'
}

@test "verify --update never writes the text of help into a file" {
    write t '> help' '> help move' '...' 'ok ?' '> help x' '> format json' '> help'
    updates t
    holds t '> help' ... 'ok ...' '> help move' ... 'ok ...' '> help x' 'err bad-argument' \
        '> format json' '{"ok":true}' '> help' '{"ok":true} ...'
}

@test "verify --update rewrites a data line that starts with a command's name like any other" {
    write t '> new board=2,4/8,0' '> playout 5 length=1' 'playout dir=L games=5' 'playout gain=9 ...' 'ok move=R'
    updates t
    holds <(tail -n 3 t) 'playout dir=R games=5 gain=0 moves=5' 'playout gain=0 ...' 'ok move=R'
}

# saved FORM: prints standard input as an editor would save it in that form.
saved() {
    case $1 in
    crlf) sed 's/$/\r/' ;;
    cr) tr '\n' '\r' ;;
    marked) printf '\xef\xbb\xbf' && cat ;;
    unended) printf %s "$(cat)" ;;
    le | be) sed 's/$/\r/' | utf16 "$1" ;;
    esac
}

@test "verify --update keeps line endings and a byte-order mark, and turns UTF-16 into UTF-8" {
    local form
    for form in crlf cr marked unended le be; do
        printf '%s\n' '> new 42' '' '> move L' 'ok ?' | saved "$form" >t
        updates t
        printf '%s\n' '> new 42' "$NEW_42" '' '> move L' "$MOVE_L" |
            case $form in le | be) saved crlf | saved marked ;; *) saved "$form" ;; esac | cmp - t
    done
    printf '# one\r\n> new 42' >t
    updates t
    printf '# one\r\n> new 42\r\n%s\r\n' "$NEW_42" | cmp - t
}

@test "verify --update keeps a file's mode and link, and does not touch a file that passes" {
    mkdir real
    write real/t '> new 42'
    chmod 640 real/t
    ln -s real/t link
    updates link
    [ -L link ]
    same "$(stat -c %a real/t) $(ls -A real)" '640 t'
    touch -t 200001010000 real/t
    local before
    before=$(stat -c '%i %Y' real/t)
    run -0 "$ENGINE" verify --update link
    same "$(stat -c '%i %Y' real/t)" "$before"
}

@test "verify --update writes a timed hint as a hint of the depth that it reached" {
    write t '> new 42' '> hint time=20' 'ok depth=? ...'
    updates t
    local depth
    depth=$(field depth "$(tail -n 1 t)")
    holds t '> new 42' "$NEW_42" "> hint depth=$depth # reached by: hint time=20" "ok depth=$depth ..."
}

@test "verify --update refuses an expected line that no reply could hold, and names the line" {
    local line
    for line in 'mvoe L' '$ move D' 'hnit depth=2' 'check this' '2 0 x 0' 'merge here' '{"note":1}' \
        'ok gian=12 ...' 'ok gain 12 ...' 'ok gian=12' 'ok gain=1 and so on' 'ok max=2 ...' 'ok moved' \
        'err no-gaem' 'err check this later' '{"ok":false,"error":"no-gaem"}'; do
        refuses 't:4: the reply cannot hold' "> new 42\n> move L\n# so\n$line\n> status\n"
    done
    refuses "t:3: the reply cannot hold 'tiel=2'" '> new 42\n> events\nspawn tiel=2 ...\nok\n'
    refuses "t:3: the reply cannot hold '\"gian\":1'" '> format json\n> new 42\n{"ok":true,"gian":1} ...\n'
    refuses "t:2: a command with no '> '" '> help\nboard\n'
    refuses 't:2: the reply cannot hold' '> help\nmvoe L\n'
}

@test "verify --update replaces a reply that was left over from a different command" {
    write t '> new 42' '> board' 'after dir=L board=2,0/0,0 gain=0' "$MOVE_L"
    updates t
    holds t '> new 42' "$NEW_42" '> board' '0 0 2 0' '0 0 0 0' '0 0 0 2' '0 0 0 0' ok
}

@test "verify --update leaves a file alone if rewriting it would lose something" {
    refuses 't:2: a merge-conflict marker' '> new 42\n<<<<<<< HEAD\n'
    refuses "t:2: a command with no '> '" '> new 42\nmove L\n'
    refuses "t:3: the reply cannot hold '9'" '> new 42\n> playout 5\nplayout 9 seed=1\n'
    refuses 't:3: a reply with no command' '> new 42\nok\nmy notes\n'
    SOURCE_DATE_EPOCH=soon refuses 't:1: SOURCE_DATE_EPOCH' '> top period=day\n'
    run -2 "$ENGINE" verify --update - <<<'> new 1'
    contains "$output" 'cannot update: not an ordinary file'
}

@test "a full disk, a failed sync or a kill in verify --update leaves the old file" {
    need_injection
    mkdir folder
    write folder/t.replay '> new 42'
    local fault
    for fault in full:20 sync; do
        run -2 failing "$fault" verify --update folder
        contains "$output" 'folder/t.replay: cannot update: ' '0 updated, 0 passed, 1 failed'
        same "$(ls -A folder)" t.replay
    done
    run -137 failing kill:20 verify --update folder
    holds folder/t.replay '> new 42'
    updates folder
}

updating() {
    cp old t
    run "$PROGRAMS/failing-engine" verify --update t
    cmp -s t right || cmp t old
    cmp -s t right || same "$status" 2
}

@test "whichever allocation fails, verify --update leaves the old file or the right one" {
    printf '%s\n' '> new 42' 'ok seed=1 ...' '> move LDRU' '> batch 2 1' '> submit Ann' '> top' | utf16 le >old
    cp old right
    updates right
    each_allocation updating
}

# `hint`. tests/unit/hint_test.c checks its values against a plain expectimax.
load helpers

@test "a hint names the legal move of the highest value, and no illegal move has one" {
    reply=$(last 'new board=8,2,0,0/8,0,0,0/0,0,0,0/0,0,0,0' 'hint depth=2')
    contains "$reply" 'ok move=' ' depth=2 left=- right='
    best=$(for name in right up down; do echo "$(field "$name" "$reply") $name"; done |
        sort -s -k 1,1nr | awk 'NR == 1 { print toupper(substr($2, 1, 1)) }')
    same "$(field move "$reply")" "$best"
}

@test "a game that is over has no move" {
    same "$(last 'new board=2,4/4,2' hint)" 'ok move=- depth=0 left=- right=- up=- down=- unit=none'
}

@test "values have a unit on the learnt sizes and their transposes, and the reply says so" {
    for size in 4 3 3x4 4x3 2x4 4x2; do
        same "$size $(field unit "$(last "new 1 size=$size" hint)")" "$size millimoves"
    done
    for size in 2 2x3 2x5 5; do
        same "$size $(field unit "$(last "new 1 size=$size" hint)")" "$size none"
    done
}

@test "a value counts the moves that the game will last, in thousandths" {
    # Right leaves one cell beside a 16 and a 64, so it is the last move.
    same "$(field right "$(last 'new board=16,8,0/64,32,16/8,128,256' hint)")" 1000
    # After right, a 2 is the end, and a 4 merges with the 4 for one move more.
    new='new board=4,64,0/512,32,128/8,1024,16'
    same "$(field right "$(last "$new four=0" 'hint depth=2')")" 1000
    [ "$(field right "$(last "$new four=100" 'hint depth=2')")" -ge 2000 ]
    # An opening is in no danger, so it is near the most: 1,024 moves.
    [ "$(field left "$(last 'new 42' hint)")" -gt 900000 ]
}

@test "a certain loss is worth 0, and the odds decide what is certain" {
    # Right leaves _,8/16,32, and no spawn merges there. With 4 for 8, only a 4 does.
    contains "$(last 'new board=8,0/16,32' 'hint depth=1')" ' right=0 '
    board=4,0/16,32
    contains "$(last "new board=$board four=0" 'hint depth=1')" ' right=0 up=0 '
    lacks "$(last "new board=$board four=100" 'hint depth=1')" ' right=0 '
}

@test "when every move loses in the end, the default depth picks the one that lasts" {
    # With only 2s to come, right leaves _,2/4,8 and then 2,2/4,8; up leaves 2,8/4,_ and ends.
    new='new board=2,0/4,8 four=0'
    contains "$(last "$new" 'hint depth=12')" ' right=0 up=0 '
    reply=$(last "$new" hint)
    contains "$reply" 'move=R' ' up=0 '
    lacks "$reply" ' right=0 '
}

@test "a hint ignores the seed, the score and earlier commands, and changes nothing" {
    board=2,0,0,4/8,2,0,0/32,16,4,0/256,128,64,2
    reply=$(last "new board=$board" hint)
    contains "$reply" 'ok move='
    same "$(last "new 7 board=$board four=90" hint "new 99 board=$board score=5000" hint hint)" "$reply"
    same "$(last 'new 5' hint 'move LURD' status)" "$(last 'new 5' 'move LURD' status)"
}

@test "the default depth is greater in danger, and 1 when there is no choice" {
    open=$(field depth "$(last 'new 1' hint)")
    crowded=$(field depth "$(last 'new board=4,0,0,2/16,32,64,2/512,256,128,8/1024,2048,4096,8192' hint)")
    [ "$crowded" -gt "$open" ]
    contains "$(last 'new board=2,0/4,0' hint)" 'ok move=R depth=1 '
}

@test "a depth that is too much work gives way to the deepest that is not" {
    for size in 4 8; do
        reply=$(last "new 1 size=$size" 'hint depth=12')
        depth=$(field depth "$reply")
        [ "$depth" -ge 2 ]
        [ "$depth" -lt 12 ]
        same "$(last "new 1 size=$size" "hint depth=$depth")" "$reply"
    done
    contains "$(last 'new 1 size=2' 'hint depth=12')" ' depth=12 '
}

@test "two tiles of any size are merged" {
    for tile in 8192 16384 32768 65536 1073741824; do
        reply=$(last "new board=$tile,$tile,64,8/4,8,16,2/2,4,2,0/0,0,0,0" hint)
        same "$tile $(field move "$reply")" "$tile L"
    done
}

@test "a timed hint is the hint of the depth that it reached" {
    for size in 4 3x4 6; do
        for time in 1 50; do
            reply=$(last "new 3 size=$size play=LDRULDRU" "hint time=$time")
            depth=$(field depth "$reply")
            [ "$depth" -ge 1 ]
            same "$(last "new 3 size=$size play=LDRULDRU" "hint depth=$depth")" "$reply"
        done
    done
}

@test "a timed hint stops early at its depth" {
    same "$(field depth "$(last 'new 1' 'hint time=3600000 depth=3')")" 3
    same "$(field depth "$(last 'new 1 size=2' 'hint time=3600000')")" 12
}

@test "a bad depth or time is refused" {
    fails no-game new hint
    fails bad-argument '1 to 12' 'new 1' 'hint depth=0'
    fails bad-argument depth 'new 1' 'hint depth=deep'
    fails bad-argument width 'new 1' 'hint width=2'
    fails bad-argument '1 to 3600000' 'new 1' 'hint time=0'
    fails bad-argument '1 to 3600000' 'new 1' 'hint time=3600001'
}

@test "the trainer resumes from its checkpoint, and refuses a cut one" {
    trainer=$PROGRAMS/../lib/search/train/train
    for progress in first second; do
        "$trainer" 2x4 checkpoint 2>$progress >/dev/null &
        # A round is announced just before it is saved, so the one before it is safe.
        eventually awk 'END { exit NR < 2 }' $progress
        kill $!
        wait $! || true
    done
    contains "$(head -n 1 first)" '2x4: round 1 of '
    contains "$(head -n 1 second)" '2x4: round '
    lacks "$(cat second)" ' round 1 of '
    echo cut >checkpoint
    run -1 "$trainer" 2x4 checkpoint
    contains "$output" 'checkpoint: '
}

# Tests `hint`, which searches for the best move, and the trainer's checkpoints.
# tests/unit/hint_test.c checks the search's values against a plain expectimax.
load ../helpers

@test "a hint names the legal move of the highest value, and no illegal move has one" {
    reply=$(last 'new board=8,2,0,0/8,0,0,0/0,0,0,0/0,0,0,0' 'hint depth=2')
    contains "$reply" 'ok move=' ' depth=2 left=- right='
    best=$(for name in right up down; do echo "$(field "$name" "$reply") $name"; done |
        sort -s -k 1,1nr | awk 'NR == 1 { print toupper(substr($2, 1, 1)) }')
    same "$(field move "$reply")" "$best"
}

@test "hint gives no move for a game that is over" {
    same "$(last 'new board=2,4/4,2' hint)" 'ok move=- depth=0 left=- right=- up=- down=- unit=millipoints'
}

@test "hint names a unit on the learnt and the solved sizes, and none on 2x5 or 5x5" {
    for size in 4 3 3x4 4x3; do
        same "$size $(field unit "$(last "new 1 size=$size" hint)")" "$size millimoves"
    done
    for size in 2 2x3 3x2; do
        same "$size $(field unit "$(last "new 1 size=$size" hint)")" "$size millipoints"
    done
    for size in 2x5 5; do
        same "$size $(field unit "$(last "new 1 size=$size" hint)")" "$size none"
    done
}

@test "a hint's value in millimoves counts the moves that the game will last, in thousandths" {
    # Right leaves one cell beside a 16 and a 64, so it is the last move.
    same "$(field right "$(last 'new board=16,8,0/64,32,16/8,128,256' hint)")" 1000
    # After right, a 2 is the end, and a 4 merges with the 4 for one move more.
    new='new board=4,64,0/512,32,128/8,1024,16'
    same "$(field right "$(last "$new four=0" 'hint depth=2')")" 1000
    [ "$(field right "$(last "$new four=100" 'hint depth=2')")" -ge 2000 ]
    # An opening is in no danger, so it is near the most: 1,024 moves.
    [ "$(field left "$(last 'new 42' hint)")" -gt 900000 ]
}

@test "a hint's value counts the whole of a risk of losing at the next spawn" {
    # After left, a 4 ends the game. So the value is at most about nine tenths of the greatest.
    for depth in '' depth=1 depth=3; do
        [ "$(field left "$(last 'new board=8,4,0,2/32,16,4,2/8,32,16,4/128,64,32,16' "hint $depth")")" -le 922600 ]
    done
}

@test "a hint has no unit if the board's tiles cannot be scaled down faithfully" {
    same "$(field unit "$(last 'new board=65536,32768,16384,8192/512,1024,2048,4096/256,128,4,2/2,2,0,0' hint)")" none
    same "$(field unit "$(last 'new board=65536,32768,16384,8192/0,0,0,4096/0,0,4,2/2,2,0,0' hint)")" millimoves
}

@test "repeated short hints on a small board keep their work, until the board is solved" {
    mkfifo to from
    "$ENGINE" <to >from 3>&- &
    exec 7>to 8<from
    echo 'new board=2,0,0,0/128,0,0,0' >&7 && read -r <&8
    is_solved() { echo 'hint time=20' >&7 && read -r reply <&8 && [[ $reply == *unit=millipoints ]]; }
    eventually is_solved
    same "$reply" "$(last 'new board=2,0,0,0/128,0,0,0' hint)"
}

@test "hint gives the exact values of a board of eight cells, at any depth" {
    # These are the true values, to the thousandth of a point.
    for depth in '' depth=1; do
        contains "$(last 'new board=256,128,64,2/2,32,32,2' "hint $depth")" 'ok move=U ' \
            ' left=185377' ' right=205287' ' up=20529' ' down=20522' ' unit=millipoints'
    done
}

@test "hint values a certain loss at 0, and the chance of a 4 decides what is certain" {
    # Right leaves one empty cell, beside an 8 and a 16, so any spawn ends the game. With a 4 in
    # place of the 8, a spawned 4 can merge.
    contains "$(last "new board=8,32,64,128,0/16,256,16,256,512" 'hint depth=1')" ' right=0 '
    lacks "$(last "new board=4,32,64,128,0/16,256,16,256,512 four=100" 'hint depth=1')" ' right=0 '
    contains "$(last "new board=4,32,64,128,0/16,256,16,256,512 four=0" 'hint depth=1')" ' right=0 '
}

@test "when every move loses in the end, hint by default picks the one that lasts longest" {
    # With only 2s to come, right makes room for one merge of them, and up ends the game.
    new='new board=2,32,64,128,0/8,256,16,256,512 four=0'
    contains "$(last "$new" 'hint depth=12')" ' right=0 up=0 '
    reply=$(last "$new" hint)
    contains "$reply" 'move=R' ' up=0 '
    lacks "$reply" ' right=0 '
}

@test "hint searches a move to the full depth, even if it looks hopeless at depth 1" {
    # In games that are played out from here, right and down do equally well.
    reply=$(last 'new board=4,8,256,2048/8,16,128,512/4,8,16,32/2,0,4,8' 'hint depth=4')
    [ "$(field right "$reply")" -gt $(($(field down "$reply") * 9 / 10)) ]
}

@test "hint's search tries a worse-looking follow-up when the favourite proves to be a trap" {
    # After left and a 2, up looks best but soon ends the game. Down is safe.
    [ "$(field left "$(last 'new cells=4311154265317154' 'hint depth=3')")" -gt 800000 ]
}

@test "hint values an endgame in an unfamiliar formation by its exact chance of success" {
    # Best play makes the 128 in 81% of games, and then all merges into one 32768.
    new='new board=16384,8192,1024,0/4096,2048,512,0/256,128,4,2/2,2,2,2'
    reply=$(last "$new" hint)
    [ "$(field up "$reply")" -gt 770000 ]
    [ "$(field up "$reply")" -lt 890000 ]
    same "$(last "$new four=20" hint "$new" hint)" "$reply"
}

@test "a hint ignores the seed, the score and earlier commands, and changes nothing" {
    board=2,0,0,4/8,2,0,0/32,16,4,0/256,128,64,2
    reply=$(last "new board=$board" hint)
    contains "$reply" 'ok move='
    same "$(last "new 7 board=$board four=90" hint "new 99 board=$board score=5000" hint hint)" "$reply"
    same "$(last 'new 5' hint 'move LURD' status)" "$(last 'new 5' 'move LURD' status)"
}

@test "hint's default depth is greater in danger, and is 1 when only one move is legal" {
    open=$(field depth "$(last 'new 1' hint)")
    crowded=$(field depth "$(last 'new board=4,0,0,2/16,32,64,2/512,256,128,8/1024,2048,4096,8192' hint)")
    [ "$crowded" -gt "$open" ]
    contains "$(last 'new board=2,0,0/4,0,0/8,0,0' hint)" 'ok move=R depth=1 '
}

@test "hint falls back to the deepest affordable depth when the one asked for is too much work" {
    for size in 4 8; do
        reply=$(last "new 1 size=$size" 'hint depth=12')
        depth=$(field depth "$reply")
        [ "$depth" -ge 2 ]
        [ "$depth" -lt 12 ]
        same "$(last "new 1 size=$size" "hint depth=$depth")" "$reply"
    done
    contains "$(last 'new 1 size=2' 'hint depth=12')" ' depth=12 '
}

@test "hint merges a pair of the largest tiles, however large they are" {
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

@test "a timed hint returns early once it reaches the depth given, or the greatest depth" {
    same "$(field depth "$(last 'new 1' 'hint time=3600000 depth=3')")" 3
    same "$(field depth "$(last 'new 1 size=2' 'hint time=3600000')")" 12
}

@test "hint refuses a bad depth or time, and needs a game" {
    fails no-game new hint
    fails bad-argument '1 to 12' 'new 1' 'hint depth=0'
    fails bad-argument depth 'new 1' 'hint depth=deep'
    fails bad-argument width 'new 1' 'hint width=2'
    fails bad-argument '1 to 3600000' 'new 1' 'hint time=0'
    fails bad-argument '1 to 3600000' 'new 1' 'hint time=3600001'
}

@test "the trainer resumes from its checkpoint, and refuses one that is cut short" {
    trainer=$PROGRAMS/../lib/train/train
    for progress in first second; do
        "$trainer" 3x3 checkpoint 2>$progress >/dev/null &
        eventually grep round $progress
        kill $!
        wait $! || true
    done
    contains "$(head -n 1 first)" '3x3: round 1 of '
    contains "$(head -n 1 second)" '3x3: round '
    lacks "$(cat second)" ' round 1 of '
    echo cut >checkpoint
    run -1 "$trainer" 3x3 checkpoint
    contains "$output" 'checkpoint: '
}

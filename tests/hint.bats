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
    same "$(last 'new board=2,4/4,2' hint)" 'ok move=- depth=0 left=- right=- up=- down=-'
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
    same "$(last "new 7 board=$board four=90" hint "new 99 board=$board score=5000" hint hint)" \
        "$(last "new board=$board" hint)"
    same "$(last 'new 5' hint 'move LURD' status)" "$(last 'new 5' 'move LURD' status)"
}

@test "the default depth is greater on a crowded board, and 1 when there is no choice" {
    open=$(field depth "$(last 'new 1' hint)")
    crowded=$(field depth "$(last 'new board=2,2,8,4/16,32,64,8/512,256,128,16/1024,2048,4096,2' hint)")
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

@test "a bad depth is refused" {
    fails no-game new hint
    fails bad-argument '1 to 12' 'new 1' 'hint depth=0'
    fails bad-argument depth 'new 1' 'hint depth=deep'
    fails bad-argument width 'new 1' 'hint width=2'
}

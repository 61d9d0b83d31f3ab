# Tests how the engine reads a position that the user gives (`board=` and `cells=`), move lists with
# their forced spawns, and `peek`.
load ../helpers

@test "a board is read in each notation that people paste" {
    local board
    for board in '2,0,4/0,8,0' "'2 0 4 / 0 8 0'" '[[2,0,4],[0,8,0]]' '[ [2, 0, 4], [0, 8, 0] ]' \
        '[[2 0 4] [0 8 0]]' '[[2. 0. 4.] [0. 8. 0.]]' '[[2.0, 0.0, 4.0], [0.0, 8.0, 0.0]]' \
        'array([[2, 0, 4], [0, 8, 0]])' 'array([[2, 0, 4], [0, 8, 0]], dtype=int16)' \
        '((2, 0, 4), (0, 8, 0))' '"[[2, 0, 4], [0, 8, 0]]"' '02,.,04/.,08,.' \
        '2,0,4,0,8,0 size=2x3' '[2 0 4 0 8 0] SIZE = 2X3'; do
        same "$(ask "new board=$board # a comment")" \
            'ok board=2,0,4/0,8,0 score=0 moves=0 state=playing legal=LRUD seed=0'
    done
}

@test "a board is read as Python, NumPy, JAX, PyTorch and JSON print it, as values or as exponents" {
    local form values exponents
    for form in '[[A, B, 0], [0, C, 0]]' '[[A B 0] [0 C 0]]' '[(A, B, 0), (0, C, 0),]' \
        '[A, B, 0] [0, C, 0]' '[A, B, 0], [0, C, 0]' '[[[A, B, 0], [0, C, 0]]]' 'A,B,0/0,C,0' \
        '[A,B,0,0,C,0] size=2x3' '[[A.000, B., 0.0], [0.000e+00, C, 0e0]]' \
        '[[np.int64(A), np.int64(B), np.int64(0)], [np.float32(0.0), np.uint8(C), 0]]' \
        '[array([A, B, 0]), array([0, C, 0], dtype=uint8)]' 'array([A, B, 0]) array([0, C, 0])' \
        'array([[A, B, 0],        [0, C, 0]], shape=(2, 3), dtype=int16)' \
        'Array([[A, B, 0], [0, C, 0]], dtype=int32, weak_type=True)' \
        "tensor([[A., B., 0.], [0., C., 0.]], device='cuda:0', grad_fn=<AddBackward0>)" \
        '[[tensor(A), Array(B, dtype=int32), tensor(0)], [0, tensor(C.), 0]]'; do
        values=$(sed 's/\bA\b/1024/; s/\bB\b/2048/; s/\bC\b/2/' <<<"$form")
        exponents=$(sed 's/\bA\b/10/; s/\bB\b/11/; s/\bC\b/1/' <<<"$form")
        same "$form $(ask "new board=$values four=0 # (x)")" \
            "$form ok board=1024,2048,0/0,2,0 score=0 moves=0 state=won legal=LRD seed=0"
        same "$form $(field board "$(ask "new cells=$exponents")")" "$form 1024,2048,0/0,2,0"
    done
    contains "$(ask 'new board=[[2.048e+03 2.000e+00] [1.073741824E9 4.000000000000000000e+00]]')" \
        'ok board=2048,2/1073741824,4 '
    contains "$(ask 'new cells=[10,11,1,0] play=[D]')" 'ok board=' ' moves=1 '
}

@test "a number in a board that is not exactly a tile is refused and named" {
    local number
    for number in 2.5 -2 1.3107e+05 2.0481e+03 2.0000000000000000001 2e-1 2e 1e99 4294967298 inf true 0x2; do
        fails bad-argument "'$number' is not a tile" "new board=[[$number, 0], [0, 2]]"
    done
    fails bad-argument "'31' is not an exponent" 'new cells=[31,0,0,0]'
    fails bad-argument 'values use board=' 'new cells=[2048,0,0,0]'
}

@test "None, null, nan and the other usual ways to print nothing are empty cells in a board" {
    local nothing
    for nothing in None null NULL nil undefined - . _ nan NaN '<NA>' -- "''" '""'; do
        contains "$(ask "new board=[[$nothing,2],[4, $nothing]]")" 'ok board=0,2/4,0 '
        contains "$(ask "new cells=[$nothing 1 2 $nothing]")" 'ok board=0,2/4,0 '
    done
    contains "$(ask 'new board=-,2/4,-')" 'ok board=0,2/4,0 '
}

@test "a board that could be read in two ways is refused, and loads once it is unambiguous" {
    local boards
    for boards in 'tensor([[[2,0],[0,4]],[[2,0],[0,8]]])' '[[2,0],[0,4]] [[2,0],[0,8]]' \
        '[array([[2,0],[0,4]]), array([[2,0],[0,8]])]' '[[2,0/0,4],[2,0/0,8]]' '[[[2,0]],[[0,4]]]'; do
        fails bad-argument 'two boards' "new board=$boards"
    done
    fails bad-argument 'after its last row' 'new board=[[2,0],[0,4]] [2,0]'
    fails bad-argument 'after its last row' 'new board=[[2,0],[0,4]]/2,0'
    fails bad-argument 'in one list' 'new board=[Row(2,0),Row(0,4),Row(2,2),Row(4,4)]'
    fails bad-argument 'in one list' 'new board=Board([2,0,0,0], [0,0,0,4])'
    fails bad-argument 'do not pair up' 'new board=[[2,0),(0,4]]'
    fails bad-argument 'rows of digits' 'new cells=0002,0001,0000,0011'
    fails bad-argument 'rows of digits' 'new cells=[01 00 00 11]'
    fails bad-argument 'rows of digits' 'new board=0002,0000,0000,0004'
    contains "$(ask 'new cells=01,00,00,11 size=2')" 'ok board=2,0/0,2048 '
    contains "$(ask 'new cells=01,00/00,11')" 'ok board=2,0/0,2048 '
    contains "$(ask 'new board=[2,0]/[0,4]')" 'ok board=2,0/0,4 '
    contains "$(ask 'new board=[2 0 / 0 4]')" 'ok board=2,0/0,4 '
}

@test "arrow characters are moves, with or without the emoji variation selector" {
    local moves mark=$'\xef\xb8\x8f'
    for moves in '←↓→↑' '⬅ ⬇, ➡ ⬆' "⬅$mark⬇$mark➡$mark⬆$mark" 'L↓right↑'; do
        same "$(last 'new 42' "move $moves")" "$(last 'new 42' 'move LDRU')"
    done
    contains "$(last 'new 42' 'move ←@3,3:4')" ' spawn=3,3:4'
}

@test "move quotes a bad word whole, and mentions WASD only if the word looks like WASD" {
    fails bad-argument "'lol' is not a move; use L" 'new 42' 'move lol'
    fails bad-argument "'dude' is not a move; use L" 'new 42' 'move up dude left'
    fails bad-argument "'what's' is not a move; use L" 'new 42' "move what's up"
    fails bad-argument "'2nd' is not a move; use L" 'new 42' 'move 2nd'
    fails bad-argument "'ddws' is not a move; digits and WASD" 'new 42' 'move ddws'
    fails bad-argument "'3' is not a move; digits and WASD" 'new 42 play=3'
    fails bad-argument "goes wrong at 'XU'" "new 42 play=$(repeat 99 LR)XU"
}

@test "a board that is pasted over several lines gets an error that says to use one line" {
    fails unknown-command 'a board goes on one line' 'new board=[[2, 0, 0, 0],' ' [8, 8, 4, 0]]'
    fails unknown-command 'a board goes on one line' '8 8 4 0'
}

@test "new refuses a malformed board, and names the cause" {
    fails bad-argument 'cells=' 'new board=0x1234'
    fails bad-argument 'exponents use cells=' 'new board=1,2/3,0'
    fails bad-argument 'cells=' 'new board=EDC2BA9187621100'
    fails bad-argument 'cells=' 'new board=0000000000000002'
    fails bad-argument 'the board is 4x1' 'new board=[[2],[0],[0],[4]]'
    fails bad-argument 'a row in brackets' 'new board=[0,0,[2,0]]'
    fails bad-argument 'do not pair up' 'new board=[2,0,0,4]]'
    fails bad-argument 'too many brackets' "new board=$(repeat 99999 '[')2$(repeat 99999 ']')"
    fails bad-argument 'a blank for a cell' 'new board=2,,0/0,0,0'
    fails bad-argument 'a blank for a cell' 'new board=2,0/0,0/'
    fails bad-argument 'differ in length: 2 cells, then 3' 'new board=[[2,0],[0,0,0]]'
    fails bad-argument 'the board is 1x4' 'new board=[[2,0,0,0]]'
    fails bad-argument 'the board is 2x9' 'new board=2,0,0,0,0,0,0,0,0/0,0,0,0,0,0,0,0,0'
    fails bad-argument 'size is 3x2' 'new size=3x2 board=2,0,0/0,0,0'
    fails bad-argument 'size is 2x2' 'new size=2 cells=10000'
    fails bad-argument 'give size=RxC' 'new cells=100000'
    fails bad-argument 'more than 64 cells' "new cells=$(repeat 65 1)"
    fails bad-argument 'a row in brackets' 'new board=[[2,0],0,0]'
    fails bad-argument 'must be on one line' 'new board=[[2 0]'
    fails bad-argument 'quote is not closed' 'new board="2 0/0 0'
    fails bad-argument 'follow the closing quote' 'new board="2 0/0 0"x'
    fails bad-argument 'not both' 'new board=2,0/0,0 cells=1000'
}

@test "the largest board of the largest tiles merges into one tile of 2^36" {
    run -0 last "new cells=$(repeat 64 u) four=0" 'move LLLUUU' status
    same "$(field max "$output")" $((1 << 36))
    [ "$(field score "$output")" -ge $((6 << 36)) ]
}

@test "move refuses a bad forced spawn, and says why" {
    local game='new board=2,2/0,0'
    fails bad-argument 'occupied cell' "$game" 'move L@0,0:2'
    fails bad-argument 'move 2 of the list, U@1,1:2, changes nothing' "$game" 'move L@0,1:2 U@1,1:2'
    fails bad-argument 'off the board' "$game" 'move L@0,2:2'
    fails bad-argument 'a 2 or a 4' "$game" 'move L@0,1:8'
    fails bad-argument 'L@ROW,COLUMN:TILE' "$game" 'move L@0,1'
}

@test "a search with peek and given boards alone finds 662 positions on 2x2" {
    # shellcheck disable=SC2016 # awk's own variables
    local spawns='{
        split($0, cell, "[,/]")
        for (i = 1; i <= 4; i++) for (tile = 2; tile <= 4 && !cell[i]; tile += 2) {
            cell[i] = tile; print cell[1] "," cell[2] "/" cell[3] "," cell[4]; cell[i] = 0
        }
    }'
    echo 0,0/0,0 | awk "$spawns" | awk "$spawns" | sort -u | tee seen >fresh
    while [ -s fresh ]; do
        awk '{ print "new board=" $0; print "peek" }' fresh | "$ENGINE" --strict >replies
        sed -n 's/^after .* board=\([^ ]*\) .*/\1/p' replies | awk "$spawns" | sort -u | comm -23 - seen >fresh
        sort -o seen seen fresh
    done
    same "$(wc -l <seen)" 662
}

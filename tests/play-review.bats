# The terminal game's review of a player's mistakes.
load terminal

# Answers `review` with the file `answer`, as soon as there is one.
review_from_file() {
    stand_in <<'END'
if [ "$command" = review ]; then
    until [ -e answer ]; do kill -0 $$ && sleep 0.02 || exit; done 2>/dev/null
    cat answer >&3
    continue
fi
END
}

answer() { printf '%s\n' "$@" >next && mv next answer; }

FIRST='mistake move=2 played=U best=R loss=12351 board=2,4,8,16/0,0,0,32/0,0,0,0/0,0,0,2'
SECOND='mistake move=0 played=L best=D loss=49 board=0,0,0,0/0,2,0,0/0,0,4,0/0,0,0,0'

@test "each mistake is shown on its board with the better move, and the game is left as it was" {
    review_from_file
    start --seed 1
    press m
    shows 'No moves to review'
    press Left Left Up Right u m
    shows 'Looking for mistakes'
    resize 81 24
    answer "$FIRST" "$SECOND" 'ok moves=3 agreed=1 loss=12400 depth=1 unit=millimoves'
    shows 'Mistake +1/2$' 'Cost +12\.4 moves$' 'Move +3$' 'Better: right, not up\.' '\| +16 +\|>'
    eventually board_is "$(field board "$FIRST")"
    press Right Right
    shows 'Mistake +2/2$' 'Cost +<0\.1 moves$' 'Move +1$' 'Better: down, not left\.' '( +v){4}'
    eventually board_is "$(field board "$SECOND")"
    press Left
    shows 'Mistake +1/2$'
    press q r
    shows_game '1 play=LLUR'
}

@test "a loss with no unit has no number, and a review with nothing to show says why" {
    review_from_file
    answer "$FIRST" 'ok moves=3 agreed=2 loss=12351 depth=1 unit=none'
    SIZE=30x11 start --seed 1
    press Left m
    shows '^Mistake 1/1  Move 3 *$' 'Better: right, not up\.'
    resize 80 24
    shows 'esc +back'
    lacks "$(screen)" Cost
    answer 'ok moves=1 agreed=1 loss=0 depth=1 unit=none'
    press q m
    shows 'No mistakes found'
    answer 'err limit line 9: the game is too long'
    press m
    shows 'No review: the game is too long'
    shows_game '1 play=L'
}

@test "Ctrl-C during a long review saves the game" {
    review_from_file
    start --seed 1
    press Left m
    shows 'Looking for mistakes'
    press C-c
    ends 130
    contains "$(saved_games)" play=L
}

@test "a game that is over offers its mistakes, and they are the engine's" {
    local -A words=([L]=left [R]=right [U]=up [D]=down)
    local game worst
    game=$(last "new 1 play=$(repeat 17 LDRU)" export | cut -c 4-)
    worst=$(ask "new $game" review | grep -m 1 '^mistake')
    save_holds "game seconds=0 $game"
    start
    press A Enter
    shows Leaderboard 'm shows mistakes'
    press m
    shows "Move +$(($(field move "$worst") + 1))$" 'Cost +[0-9]+\.[0-9] moves$' \
        "Better: ${words[$(field best "$worst")]}, not ${words[$(field played "$worst")]}\."
    eventually board_is "$(field board "$worst")"
    press Escape
    shows 'Game over\. m shows mistakes'
    shows_game "$game"
}

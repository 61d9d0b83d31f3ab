# Tests the review screen of the terminal game, examples/play. terminal.bash has the helpers.
load terminal

# Makes the game's engine answer `review` with the file `answer`, as soon as that file exists.
review_from_file() {
    stand_in <<'END'
if [ "${command% *}" = review ]; then
    until [ -e answer ]; do kill -0 $$ && sleep 0.02 || exit; done 2>/dev/null
    cat answer >&3
    continue
fi
END
}

answer() { printf '%s\n' "$@" >next && mv next answer; }

WORST='mistake move=2 played=U best=R loss=9000 board=2,4,8,16/0,0,0,32/0,0,0,0/0,0,0,2 grade=blunder'
LESSER='mistake move=0 played=L best=D loss=12351 board=0,0,0,0/0,2,0,0/0,0,4,0/0,0,0,0 grade=inaccuracy'
SLIGHT='mistake move=1 played=L best=D loss=49 board=0,0,0,0/0,2,0,0/0,0,2,0/0,0,0,0 grade=slight'
TOTALS='ok moves=3 agreed=0 loss=21400 depth=1 unit=millimoves accuracy=875 luck=-3'

@test "the terminal review shows the worst grade first, on its board, and keeps the game" {
    review_from_file
    start --seed 1
    press m
    shows 'No moves to review'
    press Left Left Up Right u m
    shows 'Reviewing'
    resize 81 24
    answer "$LESSER" "$WORST" "$SLIGHT" "$TOTALS inaccuracies=1 mistakes=0 blunders=1"
    shows 'Accuracy +87\.5%$' 'Shown +1/2$' 'Move +3$' 'Blunders +1$' 'Mistakes +0$' 'Inaccuracies +1$' \
        'Blunder: up\. Best: right\.' '\| +16 +\|>'
    eventually board_is "$(field board "$WORST")"
    press Right Right
    shows 'Shown +2/2$' 'Move +1$' 'Inaccuracy: left\. Best: down\.' '( +v){4}'
    eventually board_is "$(field board "$LESSER")"
    press Left
    shows 'Shown +1/2$'
    resize 30 11
    shows '^Accuracy 87.5%  Move 3 *$' 'Blunder: up\. Best: right\.'
    resize 80 24
    press q r
    shows_game '1 play=LLUR'
}

@test "a terminal review with no mistakes to show says why" {
    review_from_file
    answer "$SLIGHT" "$TOTALS inaccuracies=0 mistakes=0 blunders=0"
    start --seed 1
    press Left m
    shows 'Accuracy 87\.5%\. No mistakes found'
    answer 'err limit line 9: the game is too long'
    press m
    shows 'No review: the game is too long'
    shows_game '1 play=L'
}

@test "Esc stops a long review in the terminal game" {
    stand_in <<'END'
case $command in review*) read -r next && [ "$next" = stop ] && printf 'err stopped x: y\nok\n' >&3 && continue ;; esac
END
    start --seed 1
    press Left m
    shows Reviewing
    press Escape
    shows 'you stopped it'
    press Up
    shows_game '1 play=LU'
}

@test "a long review in the terminal game shows its progress" {
    stand_in <<'END'
case $command in review*)
    printf 'progress done=%s total=1500 unit=moves\n' 300 600 >&2
    read -r next && printf 'err stopped x: y\nok\n' >&3 && continue ;;
esac
END
    start --seed 1
    press Left m
    shows 'Reviewing\.\.\. 40%\. Esc stops'
    press Escape
    shows 'you stopped it'
}

@test "Ctrl-C during a long review saves the terminal game" {
    review_from_file
    start --seed 1
    press Left m
    shows Reviewing
    press C-c
    ends 130
    contains "$(saved_games)" play=L
}

# shows_review GAME: waits until the screen shows the engine's accuracy and its worst blunder.
shows_review() {
    local -A words=([L]=left [R]=right [U]=up [D]=down)
    local review worst accuracy
    review=$(ask "new $1" 'review 1000')
    worst=$(grep -m 1 grade=blunder <<<"$review") accuracy=$(field accuracy "${review##*$'\n'}")
    shows "Move +$(($(field move "$worst") + 1))$" "Accuracy +$((accuracy / 10))\.$((accuracy % 10))%$" \
        "Blunder: ${words[$(field played "$worst")]}\. Best: ${words[$(field best "$worst")]}\."
    eventually board_is "$(field board "$worst")"
}

@test "the terminal review matches the engine's, for a finished game and a whole watched one" {
    local game
    game=$(last "new 1 play=$(repeat 17 LDRU)" export | cut -c 4-)
    save_holds "game seconds=0 $game"
    start
    press Enter A Enter
    shows Leaderboard 'm reviews'
    press m
    shows_review "$game"
    press Escape
    shows 'Game over'
    shows_game "$game"

    start --watch "$game"
    press -N 50 Left
    press Right m
    shows_review "$game"
    press q Right
    shows replay
    shows_game '1 play=LD'
}

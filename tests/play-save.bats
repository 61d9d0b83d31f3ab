# The terminal game's save, and the ways in which the game can end.
load terminal

play_a_little() {
    rm -f "$SAVE"
    start --seed 1
    press Left Left Up Right
    shows 'Moves +4$'
}

is_saved() { grep -x 'game seconds=[0-9]* seed=1 size=4x4 four=10 goal=2048 play=LLUR' "$SAVE"; }

@test "quitting saves, and the next start resumes, with undo" {
    play_a_little
    press Down u
    quit
    is_saved
    start
    shows Resumed 'Best +[1-9]'
    shows_game '1 play=LLUR'
    press u
    shows_game '1 play=LLU'
}

@test "Ctrl-C and signals save the game and restore the terminal" {
    play_a_little
    press C-c
    ends 130
    is_saved
    for signal in TERM:143 HUP:129; do
        play_a_little
        kill -"${signal%:*}" "$(cat pid)"
        ends "${signal#*:}"
        is_saved
    done
}

@test "closing the terminal saves the game" {
    play_a_little
    terminal kill-server
    rm pid
    eventually is_saved
}

@test "an engine that dies loses nothing" {
    printf '#!/bin/sh\necho $$ >engine-pid\nexec "%s"\n' "$ENGINE" >mortal
    chmod +x mortal
    with ENGINE=./mortal
    play_a_little
    kill -KILL "$(cat engine-pid)"
    ends 2
    same "$(cat errors)" "2048-play: the engine './mortal' has stopped"
    is_saved
}

@test "other options keep the saved game, and Tab goes back to it" {
    play_a_little
    quit
    start --daily
    quit
    start --watch 'seed=1 size=4x4 four=10 goal=2048 play=D'
    quit
    start --seed 2 --size 3
    shows 'Tab switches' 'Best +0$'
    press Left Down Tab
    shows_game '1 play=LLUR'
    quit
    start --size 3
    shows_game '2 size=3 play=LD'
}

@test "what another window saved meanwhile is kept" {
    play_a_little
    save_holds 'best size=4x4 four=10 score=500' 'game seconds=3 seed=9 play=L'
    quit
    is_saved
    contains "$(cat "$SAVE")" score=500 'seed=9 play=L'
}

@test "a save of format 1 opens, under XDG_STATE_HOME" {
    mkdir -p state/2048-engine
    cp "$ROOT/tests/samples/play-v1" state/2048-engine/play
    with "XDG_STATE_HOME=$PWD/state"
    start
    shows 'Best +20268$' 'Time +12:[3-5]' 'Moves +971$'
    press Tab
    shows 'Best +96$'
    shows_game '7 size=3x5 four=50 play=LDRU'
    quit
    contains "$(cat state/2048-engine/play)" 'theme light' 'name Zoë' score=20268 seed=2026
}

@test "a damaged or newer save is named, and left as it is" {
    local line
    # shellcheck disable=SC2016 # it must stay text
    for line in 'best size=4x4 four=10 score=x[$(touch ran)]' 'game seconds=08 seed=1 play=L' \
        $'game seconds=1 seed=1 play=L\rsubmit x' $'name \e[2J' $'name \xff' ''; do
        save_holds 'theme dark' "$line" 'name Ann'
        cp "$SAVE" copy
        refused 'damaged at line 3'
        cmp "$SAVE" copy
    done
    [ ! -e ran ]
    printf '2048-play 1\ngame seconds=1 seed=1 play=LL' >"$SAVE"
    refused 'damaged at line 2'
    save_holds 'game seconds=1 seed=1 size=9x9 play=L'
    refused 'damaged game'
    echo '2048-play 2' >"$SAVE"
    refused 'newer version'
    same "$(cat "$SAVE")" '2048-play 2'
}

@test "a game that cannot be saved is printed instead" {
    play_a_little
    echo '2048-play 2' >"$SAVE"
    press q
    ends 2
    contains "$(cat errors)" 'newer version' play=LLUR
    same "$(cat "$SAVE")" '2048-play 2'
    play_a_little
    rmdir "${SAVE%/*}"
    touch "${SAVE%/*}"
    press C-c
    ends 2
    contains "$(cat errors)" "cannot write $SAVE" 'seed=1 size=4x4 four=10 goal=2048 play=LLUR'
}

# Playing: starting, resuming and switching games, and what each key does during one.

mode=play seconds=0 best=0 name='' typed='' digits=4 ticked_at=0 saved_at=0
setup='' play='' # the player's game, as copy_game sets them
rules=''         # its size and odds, which choose its best score and its leaderboard
finished=''      # whether the player is done with it, so that it leaves the save
unsaved=''       # whether the next pause in play should save

# begin GAME SECONDS: makes that the player's game.
begin() {
    load "$1" || return
    copy_game
    origin='' origin_play=$play picked='' new_best=''
    mode=play seconds=$2 finished='' rules="size=$size four=$four" best=0
    find_saved "best $rules score=" && best=$found
    [[ $state == over && $play ]] && mode=name typed=
    return 0
}

# resume LINE: goes on with a game line of the save.
resume() {
    matches "$1" '^game seconds=([0-9]+) (.*)'
    local game=${BASH_REMATCH[2]}
    begin "$game" "${BASH_REMATCH[1]}" ||
        fail "$SAVE holds a damaged game ($error); mend it, or move the file away"
    origin=$game
    find_saved 'game '
    [[ "game $found" == "$1" ]] || picked=1
    [[ $mode == play ]] && note='Resumed your saved game.'
}

# Resumes the latest saved game that the options allow, or else starts one.
open_game() {
    local line kind=''
    begin "${challenge:-random}$wanted" 0 || fail "$error"
    [[ $wanted ]] && kind=" $rules goal=$goal play="
    [[ $challenge ]] && challenge=$seed kind=" $setup play="
    for line in "${saved[@]}"; do
        [[ $line == game*"$kind"* ]] && { resume "$line"; break; }
    done
    [[ $mode == play ]] && find_other_game && note='Tab switches to your other saved game.'
}

# Sets `other` to the oldest saved game that is not this one. A game that is resumed becomes the
# latest, so Tab comes to each in turn.
find_other_game() {
    local line
    other=
    for line in "${saved[@]}"; do
        [[ $line == game* && ${line#game * } != "$origin" ]] && other=$line
    done
    [[ $other ]]
}

switch_game() {
    save || return
    read_save || { note=$error && return; }
    if find_other_game; then resume "$other"; else note='No other game is saved.'; fi
}

# Gives up this game and starts another by the same rules. A challenge keeps its seed. The save is
# read again for the best score.
new_game() {
    local next=random
    [[ $seed == "$challenge" ]] && next=$seed
    finished=1
    save && read_save
    begin "$next $rules goal=$goal" 0 || fail "$error"
}

offer_new_game() {
    if [[ $play && $state != over ]]; then mode=confirm; else new_game; fi
}

# advance COMMAND [LETTER]: plays a move or redoes one, and shows it. Fails if nothing moved. With
# the move's letter, `play` can be kept up to date without exporting the whole game.
advance() {
    local before=("${cells[@]}") old_moves=$moves old_score=$score old_state=$state
    ask "$1" || { note=$error && return 1; }
    read_position
    ((moves > old_moves)) || return
    gain=$((score - old_score))
    if [[ $mode != watch ]]; then
        if [[ ${2:-} ]]; then play+=$2; else copy_game; fi
        unsaved=1 finished=''
        ((score > best)) && best=$score new_best=1
    fi
    animate "${before[@]}"
    [[ $mode == watch || $state == "$old_state" ]] && return
    [[ $state == won && $mode == play ]] && mode=won
    [[ $state == over ]] && game_over
    return 0
}

# Undoes a move. Fails if there is none.
step_back() {
    ask undo && take "$reply" undone && read_position
    gain=0
    ((undone > 0))
}

# Asks for the player's name, once the keys have stopped: those still coming were meant as moves.
game_over() {
    mode=play note='Game over.'
    draw
    while keys='' && { pause 0.3; keys_waiting; }; do :; done
    mode=name note='' typed=''
}

# Sets `move` to the engine's suggestion. Fails if it has none.
ask_hint() {
    ask hint || { note=$error && return 1; }
    take "$reply" move
    [[ $move != - ]]
}

in_play() {
    key_direction && advance "move $direction" "$direction"
    case $key in
    [uU]) step_back && copy_game && unsaved=1 finished='' || note='Nothing to undo.' ;;
    [rR]) advance redo || note='Nothing to redo.' ;;
    [iI?]) ask_hint && name_direction "$move" && note="Hint: $word" ;;
    [pP]) mode=auto ;;
    [mM]) open_review ;;
    [nN]) offer_new_game ;;
    [bB]) open_scores ;;
    [tT]) switch_theme ;;
    [qQ]) exit 0 ;;
    tab) switch_game ;;
    esac
}

in_auto() {
    [[ $key == [qQ] ]] && exit 0
    [[ ! $key ]] && ask_hint && advance "move $move" "$move" || mode=play
}

in_won() {
    case $key in
    enter | escape | ' ' | [cCyY]) mode=play ;;
    [nNuUqQ]) mode=play && in_play ;;
    esac
}

in_confirm() {
    case $key in
    '') ;;
    [yY] | enter) new_game ;;
    *) mode=play ;;
    esac
}

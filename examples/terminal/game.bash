# Playing: starting, resuming and switching games, and what each key does during one.

mode=play seconds=0 best=0 name='' typed='' digits=4 ticked_at=0 saved_at=0
setup='' play='' # the player's game, as copy_game sets them
redo=''          # the moves that were undone, and can be redone
rules=''         # its size and chance of a 4, which choose its best score and its leaderboard
finished=''      # whether the player is done with it, so that the next save drops it
unsaved=''       # whether the next pause in play should save

# begin GAME SECONDS [REDO]: makes that the player's game.
begin() {
    load_undone "$1" "${3:-}" || return
    copy_game
    redo=${3:-}
    origin='' origin_moves="$play $redo" picked='' new_best=''
    mode=play seconds=$2 finished='' rules="size=$size four=$four" best=0
    find_saved "best $rules score=" && best=$found
    return 0
}

# resume LINE: goes on with a game line of the save.
resume() {
    matches "$1" '^game seconds=([0-9]+) (redo=([^ ]*) )?(.*)'
    begin "${BASH_REMATCH[4]}" "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}" ||
        fail "$SAVE holds a damaged game ($error); mend it, or move the file away"
    origin=${1#game * }
    find_saved 'game '
    [[ "game $found" == "$1" ]] || picked=1
    [[ $state == over ]] || note='Resumed your saved game.'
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
    [[ $state != over ]] && find_other_game && note='Tab switches to your other saved game.'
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

# Gives up this game and starts another by the same rules. A challenge (a game from --seed or
# --daily) keeps its seed. The save is read again for the best score.
new_game() {
    local next=random
    [[ $seed == "$challenge" ]] && next=$seed
    finished=1
    save && read_save
    begin "$next $rules goal=$goal" 0 || fail "$error"
}

offer_new_game() {
    if [[ $play$redo && ! $finished ]]; then mode=confirm; else new_game; fi
}

# After an undo or a redo, splits the moves between `play` and `redo` again, to match the engine.
follow_engine() {
    local all=$play$redo
    copy_game
    redo=${all:${#play}} unsaved=1 finished=''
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
        if [[ ${2:-} ]]; then play+=$2 redo='' unsaved=1 finished=''; else follow_engine; fi
        ((score > best)) && best=$score new_best=1
    fi
    animate "${before[@]}"
    [[ $mode == watch || $state == "$old_state" ]] && return
    [[ $state == won && $mode == play ]] && mode=won
    [[ $state == over ]] && mode=play
    return 0
}

# Undoes a move. Fails if there is none.
step_back() {
    ask undo && take "$reply" undone && read_position
    gain=0
    ((undone > 0))
}

# Sets `move` to the engine's suggestion. Fails if it has none.
ask_hint() {
    ask hint || { note=$error && return 1; }
    take "$reply" move
    [[ $move != - ]]
}

show_hint() { ask_hint && name_direction "$move" && note="Hint: $word"; }

# Sets `note` to the current mode's message, or to what can be done once the game is over.
choose_note() {
    case $mode in
    won) note="You made $goal! Enter goes on." ;;
    confirm)
        note='Give up this game? y or n'
        [[ $state == over ]] && note='Submit no score? y or n'
        ;;
    play)
        [[ $state == over && ! $note ]] || return
        note='Game over.'
        [[ $finished ]] || note+=' Enter submits.'
        note+=" u undoes. $REVIEW_OFFER"
        ;;
    esac
}

in_play() {
    key_direction && advance "move $direction" "$direction"
    case $key in
    [uU]) if step_back; then follow_engine; else note='Nothing to undo.'; fi ;;
    [rR]) advance redo || note='Nothing to redo.' ;;
    [iI?]) show_hint ;;
    [pP]) mode=auto ;;
    [mM]) open_review ;;
    [nN]) offer_new_game ;;
    [bB]) open_scores ;;
    [tT]) switch_theme ;;
    [qQ]) exit 0 ;;
    tab) switch_game ;;
    enter) [[ $state == over && ! $finished ]] && mode=name typed= ;;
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
    [yY]) new_game ;;
    enter) if [[ $state == over ]]; then mode=name typed=; else new_game; fi ;;
    *) mode=play ;;
    esac
}

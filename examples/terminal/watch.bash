# Watching a recorded game, from --watch or from the leaderboard.
#
# The engine loads the whole game and undoes it, so each step forward is a `redo`. The player's own
# game waits in `setup` and `play`, and is loaded again afterwards.

paused=''

# watch GAME: starts the replay at its first position.
watch() {
    load "$1" || return
    length=$moves mode=watch speed=1 paused=
    ((length == 0)) || { ask "undo $length" && read_position; }
}

# Starts on the game that --watch gave: the text itself, or the first game in that file.
open_watched_game() {
    local text=$watched
    [[ -r $watched && ! -d $watched ]] && text=$(<"$watched")
    matches "$text" "($GAME)([[:space:]]|\$)" ||
        fail "'${watched:0:80}' is neither a line that 'export' printed nor a file that holds one"
    watch "${BASH_REMATCH[1]}" || fail "cannot watch that game: $error"
}

# With no key, plays on: a move at a time below a speed of 8, and from there without animation.
in_watch() {
    local i
    key_direction || direction=
    case $direction$key in
    '')
        [[ $paused ]] && return
        for ((i = 0; i < 8 / speed; i++)); do keys_waiting && return; pause 0.025; done
        if ((speed < 8)); then advance redo; else ask "redo $((speed / 8))" && read_position; fi
        ;;
    L*) paused=1 && step_back ;;
    R*) paused=1 && advance redo ;;
    U* | [+=]) ((speed < 64 && (speed *= 2))) ;;
    D* | -) ((speed > 1 && (speed /= 2))) ;;
    ' ' | [pP]) toggle paused ;;
    [tT]) switch_theme ;;
    [qQ] | escape)
        [[ $setup ]] || exit 0
        load "$setup play=${play:--}" || fail "$error"
        mode=scores resized=1
        return
        ;;
    esac
    ((moves == length)) && paused=1 note='End of the game.'
}

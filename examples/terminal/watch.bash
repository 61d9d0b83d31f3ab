# Watching a recorded game, from --watch or from the leaderboard.
#
# The engine loads the whole game and undoes it, so each step forward is a `redo`. The player's own
# game waits in `setup`, `play` and `redo`, and is loaded again afterwards.

paused=''

# watch GAME: starts the replay at its first position.
watch() {
    load "$1" || return
    length=$moves mode=watch speed=1 paused=
    ((length == 0)) || { ask "undo $length" && read_position; }
}

# first_game: prints the first game of its input, or the one on line `watched_line`, in the form of
# `export`. The input may also be a results file from `match`. Its columns are found by the header,
# or are taken to be in the usual order if there is none. Deleting NUL bytes is enough to read
# UTF-16, since a game is all ASCII.
first_game() {
    LC_ALL=C tr -d '\0' 2>/dev/null |
        LC_ALL=C awk -v wanted="$watched_line" -v game="$GAME([ \t]|\$)" '
    function split_row(line,    count, cell) {
        split("", cells)
        while (line != "") {
            match(line, "^(\"[^\"]*\"|[^\"" separator "])*")
            cell = substr(line, 1, RLENGTH)
            line = substr(line, RLENGTH + 2)
            gsub(/[^-+.0-9A-Za-z]/, "", cell)
            sub(/\.0$/, "", cell)
            cells[++count] = cell
        }
        return count
    }
    function consider(line,    i, is_row) {
        number++
        if (match(tolower(line), /[,;\t][" ]*(seed|play)[" ]*([,;\t]|$)/)) {
            separator = substr(line, RSTART, 1)
            for (i = split_row(tolower(line)); i > 0; i--) at[cells[i]] = i
            header = number
        }
        if (wanted && number != wanted) return
        is_row = header && header != number && line ~ /[0-9]/
        if (line !~ game && split_row(line))
            line = "seed=" cells[at["seed"]] " size=" cells[at["size"]] \
                " four=" cells[at["four"]] " play=" cells[at["play"]]
        if (match(line, game)) print substr(line, RSTART, RLENGTH)
        if (RSTART || is_row) exit
    }
    BEGIN { separator = ","; at["seed"] = 2; at["size"] = 3; at["four"] = 4; at["play"] = 9 }
    {
        sub(/\r$/, "")
        if (!(count = split($0, parts, "\r"))) number++
        for (part = 1; part <= count; part++) consider(parts[part])
    }'
}

# Starts on the game that --watch gave, as text or in a file.
open_watched_game() {
    local game
    if [[ -r $watched && ! -d $watched ]]; then
        game=$(first_game <"$watched")
        [[ $game ]] || fail "cannot read a game from${watched_line:+ line $watched_line of} $watched"
    else
        game=$(first_game <<<"$watched")
        [[ $game ]] || fail "'${watched:0:80}' is neither a game nor a file that can be read"
    fi
    watch "$game" || fail "cannot watch that game: $error"
}

# Handles a key, or plays on if there is none. Below a speed of 8, each move is animated. From 8 on,
# moves are not animated, and several may be made at once.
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
    [iI?]) paused=1 && show_hint ;;
    [mM]) paused=1 && open_review ;;
    [tT]) switch_theme ;;
    [qQ] | escape)
        [[ $setup ]] || exit 0
        load_undone "$setup play=${play:--}" "$redo" || fail "$error"
        mode=scores resized=1
        return
        ;;
    esac
    ((moves == length)) && paused=1 note=${note:-'End of the game.'}
}

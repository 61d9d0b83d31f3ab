# The leaderboard: typing a name after a game, and the table of each name's best game. The engine
# keeps the entries; this part only sends `submit` and `top`.

PERIODS=(day week month all)
period=3 # an index into PERIODS

# Sets `prompt` to the question for a name, with the last name as the default. If the window is too
# narrow, the start of the prompt is cut off.
name_prompt() {
    local default=''
    [[ $typed ]] || default=${name:+ [$name]}
    clean "Name$default: ${typed}_"
    prompt=$clean
    while measure "$prompt" && ((span > width)) || [[ $prompt == $MORE* ]]; do
        prompt=${prompt:1}
    done
}

in_name() {
    local characters
    case $key in
    enter)
        [[ $typed$name ]] || return
        ask "submit ${typed:-$name}" || { note="Not submitted: $error" && return; }
        take "$reply" rank entries
        name=${typed:-$name} finished=1 note="This game is number $rank of $entries. $REVIEW_OFFER"
        new_name=$name
        save
        open_scores
        ;;
    escape) mode=play ;;
    backspace) matches "$typed" "($CHARACTER)\$" && typed=${typed%"${BASH_REMATCH[0]}"} ;;
    clear) typed= ;;
    *)
        characters=${typed//$MORE/}
        ((${#characters} < 64)) && [[ $typed$key != ' ' ]] && matches "$key" "^($CHARACTER)\$" &&
            typed+=$key
        ;;
    esac
}

toggle() { if [[ ${!1} ]]; then printf -v "$1" %s ''; else printf -v "$1" 1; fi; }

# Opens the leaderboard. For a game from --seed or --daily, it starts with that seed's games alone.
open_scores() {
    mode=scores stale=1 one_seed=
    [[ $seed == "$challenge" ]] && one_seed=1
    read_scores
}

# ask_top COUNT [OPTION]: asks for the best entries of the table that is showing.
ask_top() {
    ask "top $1 unique=yes period=${PERIODS[period]} $rules ${one_seed:+seed=$seed} ${2:-}"
}

# Fills `table` with a row of text for each name, and puts `choice` on the player's, if it is there.
read_scores() {
    local i line start
    local score moves # local, so that `take` does not overwrite the game's score and moves
    table=() choice=0 table_rows=$((height > 14 ? 10 : height > 5 ? height - 4 : 1))
    table_column=$((width > 70 ? (width - 66) / 2 : 1))
    table_width=$((width - table_column + 1))
    table_heading='   #    Score    Tile   Moves  Date        Name'
    ((width < 60)) && table_heading='   #    Score  Name'
    ((width < 20)) && table_heading='   #    Score'
    ask_top "$table_rows" || { note=$error && return; }
    take "$reply" skipped
    ((skipped > 0)) && note=${note:-"Damaged entries left out: $skipped."}
    for ((i = 0; i < ${#lines[@]}; i++)); do
        take "${lines[i]}" rank score max moves date
        [[ ${lines[i]#* name=} == "$name" ]] && choice=$i
        printf -v start '%4s %8s' "$rank" "$score"
        printf -v line ' %7s %7s  %s' "$max" "$moves" "$date"
        ((width < 60)) || start+=$line
        clean "${lines[i]#* name=}"
        fit "$clean" $((table_width - ${#start} - 3))
        ((width < 20)) && table[i]=$start || table[i]="$start  $fit"
    done
}

put_scores() {
    local i text='' titles=(Day Week Month 'All time') column=$table_column
    local row=$((height > 20 ? (height - 16) / 2 : 1)) gap=$((height > 20 ? 2 : 1))
    for i in "  $size" ", $four% fours" "${one_seed:+, seed $seed}"; do
        ((11 + ${#text} + ${#i} <= table_width)) && text+=$i
    done
    put_row $row "$column" "${strong}Leaderboard$faint$text"
    text=
    for i in 0 1 2 3; do
        if ((i == period)); then
            text+="$banner ${titles[i]} "
        elif ((width >= 28)); then
            text+="$faint ${titles[i]} "
        fi
    done
    put_row $((row += gap)) "$column" "$text"
    put_row $((row += gap)) "$column" "$faint$table_heading"
    for ((i = 0; i < table_rows; i++)); do
        text=${table[i]:-}
        [[ $text ]] && ((i == choice)) && text="$banner>${text:1} "
        ((i == 0)) && text=${text:-  No games yet.}
        put_row $((++row)) "$column" "$text"
    done
    put_note $((row + gap)) "$column" || put_legend $((row + gap)) "$column"
}

in_scores() {
    key_direction || direction=
    case $direction$key in
    L*) period=$(((period + 3) % 4)) && read_scores ;;
    R* | tab) period=$(((period + 1) % 4)) && read_scores ;;
    U*) ((choice > 0 && choice--)) ;;
    D*) ((choice + 1 < ${#table[@]} && choice++)) ;;
    [fF]) toggle one_seed && read_scores ;;
    enter)
        ask_top $((choice + 1)) games=yes && matches "${lines[choice]:-}" "$GAME" &&
            watch "${BASH_REMATCH[0]}"
        ;;
    escape | [bB]) mode=play stale=1 ;;
    [tT]) switch_theme ;;
    [mMnNqQ]) mode=play stale=1 && in_play ;;
    esac
}

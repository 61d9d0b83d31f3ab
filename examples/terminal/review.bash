# The review: a game's accuracy, and its blunders, mistakes and inaccuracies, worst first. Each is
# shown on the board as it stood then, with arrows for the better move.
#
# The engine's `review` does the judging and gives the boards, so the game in the engine stays where
# it is. `findings` holds lines of its reply, and `shown` is the index of the one on screen.

REVIEW_OFFER='m reviews the game.'

# Asks for the review. A watched game is reviewed to its end, wherever it is paused.
ask_review() {
    local ahead=0 status
    [[ $mode == watch ]] && ahead=$((length - moves))
    ((ahead == 0)) || ask "redo $ahead"
    ask_until_escape 'review 1000' Reviewing
    status=$? totals=$reply findings=()
    local grade line # a slight loss is not worth a player's time, so it is left out
    for grade in blunder mistake inaccuracy; do
        for line in ${lines[@]+"${lines[@]}"}; do
            [[ "$line " == *" grade=$grade "* ]] && findings[${#findings[@]}]=$line
        done
    done
    ((ahead == 0)) || ask "undo $ahead"
    return $status
}

open_review() {
    [[ $mode == watch || $play ]] || { note='No moves to review yet.' && return; }
    ask_review || { note="No review: $error" && return; }
    take "$totals" accuracy blunders mistakes inaccuracies
    accuracy=$((accuracy / 10)).$((accuracy % 10))%
    note="Accuracy $accuracy."
    ((blunders + mistakes + inaccuracies > 0)) || note+=' No mistakes found.'
    ((${#findings[@]} > 0)) || return
    reviewed_from=$mode mode=review shown=0
    read_finding
}

# Sets what the screen shows of the finding. The engine counts moves from 0, and players from 1.
read_finding() {
    local best # local, so that `take` does not overwrite the best score with the best move
    take "${findings[shown]}" move played best grade board
    read_cells
    better=$best turn=$((move + 1)) place=$((shown + 1))/${#findings[@]} stale=1
    case $grade in
    blunder) verdict=Blunder ;;
    mistake) verdict=Mistake ;;
    inaccuracy) verdict=Inaccuracy ;;
    esac
    name_direction "$played"
    verdict+=": $word."
    name_direction "$better"
    verdict+=" Best: $word."
    ((panel_left > 0)) || verdict+=' Arrows step, Esc goes back.'
    note=$verdict
}

in_review() {
    key_direction || direction=
    case $direction$key in
    [LU]*) ((shown > 0)) && shown=$((shown - 1)) && read_finding ;;
    [RD]* | ' ' | enter) ((shown + 1 < ${#findings[@]})) && shown=$((shown + 1)) && read_finding ;;
    [tT]) switch_theme ;;
    [qQmM] | escape)
        ask status && read_position
        mode=$reviewed_from stale=1 note=
        return
        ;;
    esac
    note=$verdict
}

# The review: the moves of the player's game that cost the most, worst first. Each is shown on the
# board as it stood then, with arrows for the better move.
#
# The engine's `review` does the judging and gives the boards, so the game in the engine is never
# touched. `mistakes` holds the lines of its reply, and `shown` is the index of the one on screen.

REVIEW_OFFER='m shows mistakes.'

# A long game takes the engine a few seconds, or is refused as too long.
open_review() {
    [[ $play ]] || { note='No moves to review yet.' && return; }
    note='Looking for mistakes...'
    draw
    ask review || { note="No review: $error" && return; }
    ((${#lines[@]} > 0)) || { note='No mistakes found.' && return; }
    take "$reply" unit
    mistakes=("${lines[@]}") shown=0 mode=review
    read_mistake
}

# Sets `cost` to the loss as the number of moves by which the game is expected to end sooner. On
# boards where the engine's values have no unit, a number would mean nothing, so there is none.
describe_loss() {
    local tenths=$(((loss + 50) / 100))
    cost=
    [[ $unit == millimoves ]] || return 0
    cost="$((tenths / 10)).$((tenths % 10)) moves"
    ((tenths > 0)) || cost='<0.1 moves'
}

# Sets what the screen shows of the mistake. The engine counts moves from 0, and players from 1.
read_mistake() {
    local best # the better move; this hides the best score from `take`
    take "${mistakes[shown]}" move played best loss board
    read_cells
    describe_loss
    better=$best turn=$((move + 1)) place=$((shown + 1))/${#mistakes[@]} stale=1
    name_direction "$better"
    verdict="Better: $word"
    name_direction "$played"
    verdict+=", not $word."
    ((panel_left > 0)) || verdict+=' Arrows step, Esc goes back.'
    note=$verdict
}

in_review() {
    key_direction || direction=
    case $direction$key in
    [LU]*) ((shown > 0)) && shown=$((shown - 1)) && read_mistake ;;
    [RD]* | ' ' | enter) ((shown + 1 < ${#mistakes[@]})) && shown=$((shown + 1)) && read_mistake ;;
    [tT]) switch_theme ;;
    [qQ] | escape)
        ask status && read_position
        mode=play stale=1 note=
        return
        ;;
    esac
    note=$verdict
}

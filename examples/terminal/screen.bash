# The screen: where things go in the window, and all that is drawn around the board.
#
# Drawing appends to `frame`, which `flush` prints in one piece. Each piece of text has a slot that
# remembers what it last showed, so a frame holds only what changed. Setting `stale` makes the next
# frame start from nothing. Text never runs past the window's edge: what has no room is left out.

PANEL_WIDTH=20 PANEL_HEIGHT=18
FIGURES_SLOT=0 LEGEND_SLOT=1 ARROWS_SLOT=2 # the rows of the window have the slots after these
frame='' stale=1 looks=()
fits=''     # whether the window is large enough for the board
page_row='' # a row of spaces
note=''     # a message to show under the board until the next key

# Picks the largest tiles that fit: with the panel beside the board, or else with a line above it.
# Fails if even the smallest do not fit.
lay_out() {
    local panel room
    for panel in $PANEL_WIDTH 0; do
        ((panel && height < PANEL_HEIGHT + 2)) && continue
        for tile_height in 5 3 2; do
            tile_width=$((tile_height == 5 ? 10 : 6))
            room=$(((width - panel - 2) / columns - 1))
            board_height=$((rows * tile_height + (tile_height == 2 ? 1 : 2)))
            ((room < tile_width || board_height + 2 > height)) && continue
            while ((tile_width < digits + 2 * boxed && tile_width < room)); do
                ((++tile_width))
            done
            board_width=$((columns * (tile_width + 1) + 1))
            view_width=$((board_width + panel))
            view_height=$((panel && board_height < PANEL_HEIGHT ? PANEL_HEIGHT : board_height))
            top=$(((height - view_height - 2) / 2 + (panel ? 1 : 2)))
            left=$(((width - view_width) / 2 + 1))
            panel_left=$((panel ? left + board_width + 2 : 0))
            note_row=$((top + view_height))
            return 0
        done
    done
    return 1
}

# Paints the page and the board's background, and forgets what was drawn before.
draw_backdrop() {
    local row strip
    stale='' sprites=() drawn=() slots=() fits=1
    printf -v page_row '%*s' "$width" ''
    for ((row = 1; row <= height; row++)); do frame+="$CSI$row;1H$plain$page_row"; done
    if ! lay_out; then
        fits='' row=0
        for strip in 'Window too small:' "needs $((columns * 7 + 2))x$((rows * 2 + 3))," \
            "has ${width}x$height." 'q quits.'; do
            fit "$strip" "$width"
            ((++row <= height)) && frame+="$CSI$row;1H$fit"
        done
    elif [[ $mode != scores ]]; then
        strip=${page_row:0:board_width}
        for ((row = top; row < top + board_height; row++)); do
            frame+="$CSI$row;${left}H$felt$strip"
        done
        [[ $boxed ]] || ((tile_height == 2)) && return
        frame+="$CSI$top;${left}H$rim${strip// /▂}"
        frame+="$CSI$((top + board_height - 1));${left}H${CSI}7m${strip// /▆}"
    fi
}

# put SLOT TEXT: draws the text, unless it is what that slot showed last.
put() { [[ ${slots[$1]:-} == "$2" ]] || slots[$1]=$2 frame+=$2; }

# put_row ROW COLUMN TEXT: like `put`, for a text that has a row of the window to itself.
put_row() { put $((ARROWS_SLOT + $1)) "$CSI$1;1H$plain$page_row$CSI$1;$2H$3"; }

# Sets `legend` to this mode's keys, each followed by what it does. The last is the way out.
choose_legend() {
    case $mode in
    watch) legend=(space pause arrows step '+ -' speed i hint m review t theme q leave) ;;
    review) legend=(arrows step t theme esc back) ;;
    auto) legend=('any key' stop) ;;
    name) legend=(enter submit esc back) ;;
    won) legend=(enter 'go on' n 'new game' q quit) ;;
    confirm) legend=(y 'new game' n 'go on') ;;
    scores)
        legend=(arrows choose enter watch f 'one seed' esc back n 'new game' q quit)
        [[ $state == over ]] && legend=(m review "${legend[@]}")
        ;;
    *)
        legend=(arrows move u undo r redo i hint p autoplay m review)
        [[ $state == over ]] && legend=(u undo m review)
        [[ $state == over && ! $finished ]] && legend=(enter submit "${legend[@]}")
        legend+=(n 'new game' b scores t theme q quit)
        ;;
    esac
}

# Sets `figures` to labels, each followed by its value. Only the panel shows more than four.
choose_figures() {
    local clock
    printf -v clock %d:%02d $((seconds / 60)) $((seconds % 60))
    case $mode in
    watch) figures=(Score "$score" Length "$length" Moves "$moves" Speed "${speed}x") ;;
    review)
        figures=(Accuracy "$accuracy" Shown "$place" Move "$turn" '' '')
        figures+=(Blunders "$blunders" Mistakes "$mistakes" Inaccuracies "$inaccuracies")
        ;;
    *) figures=(Score "$score" Best "$best" Moves "$moves" Time "$clock") ;;
    esac
    # The seed would let a player foresee the spawns, so it is shown only once the game is over.
    seed_line=
    [[ $state == over && $mode != review ]] && seed_line="Seed $seed"
    plus=
    [[ $mode != review ]] && ((gain > 0)) && plus=" +$gain"
}

# put_legend ROW COLUMN: draws as many keys of the legend as fit on one row, and always the last.
put_legend() {
    local text='' i last=$((${#legend[@]} - 2))
    local room=$((width - $2 - ${#legend[last]} - ${#legend[last + 1]}))
    for ((i = 0; i < last; i += 2)); do
        ((room -= ${#legend[i]} + ${#legend[i + 1]} + 3, room >= 0)) || break
        text+="$strong${legend[i]} $faint${legend[i + 1]}  "
    done
    put_row "$1" "$2" "$text$strong${legend[last]} $faint${legend[last + 1]}"
}

# put_note ROW COLUMN: draws the note, or the name being typed. Fails if there is neither.
put_note() {
    local text column=$2
    if [[ $note ]]; then
        clean "$note"
        fit "$clean" "$width"
        text=$fit
    elif [[ $mode == name ]]; then
        name_prompt
        text=$prompt
    else
        return 1
    fi
    # Where room is short, the text loses its margins, and starts further left.
    measure "$text"
    ((span + 2 <= width)) && text=" $text " span=$((span + 2))
    ((column + span - 1 > width)) && column=$((width - span + 1))
    put_row "$1" "$column" "$banner$text"
}

# For a window with no room for the panel: the figures in a row above the board, and the keys below.
# Whole fields are dropped until the row fits, the least needed first.
put_status_line() {
    local i rest column=$((width > 46 ? (width - 42) / 2 : 1))
    local fields=("${figures[0]} ${figures[1]}" "$plus" '' "  ${figures[4]} ${figures[5]}" '')
    [[ ${figures[3]} ]] && fields[2]="  ${figures[2]} ${figures[3]}"
    [[ ${figures[7]} ]] && fields[4]="  ${figures[7]}"
    if [[ $seed_line ]]; then
        fields=("${fields[0]}" '' '' "  $seed_line" '')
        ((column - 1 + ${#fields[0]} + ${#fields[3]} > width)) && fields[0]='' fields[3]=$seed_line
    fi
    for i in 1 4 2 3 0; do
        rest=${fields[2]}${fields[3]}${fields[4]}
        ((column - 1 + ${#fields[0]} + ${#fields[1]} + ${#rest} <= width)) && break
        fields[i]=
    done
    put_row $((top - 1)) "$column" "$strong${fields[0]}${fields[1]}$faint$rest"
    put_note "$note_row" "$column" || put_legend "$note_row" "$column"
}

# Draws the title, the figures and the keys beside the board, and the note under it.
put_panel() {
    local text line i row=$((top + 1)) tag=$size
    choose_figures
    ((panel_left > 0)) || { put_status_line && return; }
    [[ $four == 10 ]] || tag+=" $four%"
    [[ $seed == "$challenge" ]] && tag=${daily:-challenge}
    [[ $mode == watch ]] && tag=replay
    [[ $mode == review ]] && tag=review
    printf -v text %s%11s "$CSI$row;${panel_left}H$banner 2048 $faint " "$tag"
    ((${#figures[0]} + ${#plus} + ${#figures[1]} < 18)) && figures[0]+=$plus
    for ((i = 0, row += 2; i < ${#figures[@]}; i += 2, row++)); do
        printf -v line %18s "${figures[i + 1]}"
        ((${#figures[i]} + ${#figures[i + 1]} < 18)) || figures[i]=
        text+="$CSI$row;${panel_left}H$faint${figures[i]}$strong${line:${#figures[i]}}"
    done
    put $FIGURES_SLOT "$text"
    text=
    for ((i = 0, row++; row < top + PANEL_HEIGHT; i += 2, row++)); do
        printf -v line %s%-8s%s%-10s "$strong" "${legend[i]:-}" "$faint" "${legend[i + 1]:-}"
        text+="$CSI$row;${panel_left}H$line"
    done
    put $LEGEND_SLOT "$text"
    put_note "$note_row" "$left" || put_row "$note_row" "$left" ''
    put_row $((note_row + 1)) "$left" "$faint$seed_line"
}

# Prints the frame, marked as a synchronized update so that a terminal can show it all at once.
flush() {
    [[ $frame ]] && printf %s "$CSI?2026h$frame$CSI?2026l"
    frame=
}

draw() {
    [[ $stale ]] && draw_backdrop
    choose_legend
    if [[ $fits && $mode == scores ]]; then
        put_scores
    elif [[ $fits ]]; then
        put_cells "${cells[@]}"
        [[ $mode == review ]] && put_arrows "$better"
        put_panel
    fi
    flush
}

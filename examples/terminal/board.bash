# The board's picture: the themes' colours, the tiles, and the animation of a move.
#
# A tile's escape sequences are built once and kept in `sprites`. `drawn` remembers which sprite
# each cell shows, so that a frame holds only the cells that changed.

# paint VARIABLE INK PAPER [ATTRIBUTE]: sets the variable to the escape sequence for text in the
# colour INK on the background PAPER.
paint() {
    local colours=";38;5;$2;48;5;$3"
    [[ ${NO_COLOR:-} ]] && colours=
    printf -v "$1" %s "${CSI}0${4:+;$4}${colours}m"
}

# The styles, each an escape sequence. plain, faint and strong are for text, and banner is for
# notes. felt is the board's background, and rim its top and bottom edges.
plain='' faint='' strong='' banner='' felt='' rim=''

# use_theme NAME: sets the styles. Colours are numbers in the 256-colour palette. `papers` holds the
# background of each tile (empty, 2, 4, 8 and so on), and `inks` the colour of its digits.
use_theme() {
    local page text dim
    theme=$1 stale=1
    if [[ $theme == light ]]; then
        page=231 text=238 dim=243 board_colour=248
        papers=(251 255 223 215 209 203 160 229 228 221 220 214 71 37 32 62 97 132 238)
        inks=(251 238 238 236 231 231 231 238 238 236 236 235 231 231 231 231 231 231 231)
    else
        page=233 text=253 dim=246 board_colour=235
        papers=(237 241 101 179 209 203 161 115 73 68 98 220 214 71 37 32 62 132 255)
        inks=(237 231 231 234 234 234 231 234 234 231 231 234 234 234 234 231 231 231 234)
    fi
    paint plain $text $page
    paint faint $dim $page
    paint strong $text $page 1
    paint felt $dim "$board_colour"
    paint rim "$board_colour" $page
    paint banner 234 220 1
    [[ ${NO_COLOR:-} ]] && banner=${CSI}'0;1;7m'
}

switch_theme() {
    [[ $theme == dark ]] && new_theme=light || new_theme=dark
    use_theme "$new_theme"
}

# Tiles are solid where there are colours and block characters. Elsewhere they are ASCII boxes.
boxed=1
[[ $unicode && ! ${NO_COLOR:-} ]] && boxed=

# A sprite draws a tile at the cursor, with the gaps to its right and below it. Its number is the
# tile's value * 4 + its look. The look is 0, except for a moment after a move: a tile that has just
# merged is drawn larger, and one that has just spawned smaller.
MERGED=1 SPAWNED=2

# make_sprite NUMBER: builds that sprite. It is `tile_height` rows high: 5, 3 or 2, with the gap.
make_sprite() {
    local value=$(($1 / 4)) look=$(($1 % 4)) inner=$((tile_width - 2 * boxed)) power=0
    local label face blank top bottom open='' close='' shade
    local down="$felt ${CSI}B$CSI$((tile_width + 1))D"
    while ((value >> power > 1)); do ((++power)); done
    shade=$((power < ${#papers[@]} ? power : ${#papers[@]} - 1))
    paint face "${inks[shade]}" "${papers[shade]}" 1
    label=$value
    ((${#label} > inner)) && label=2^$power
    ((value == 0)) && label=${boxed:+.}
    blank=${page_row:0:inner}
    label=${blank:0:(inner - ${#label} + 1) / 2}$label${blank:0:(inner - ${#label}) / 2}
    if [[ $boxed ]] && ((value == 0)); then
        face=$felt top="$felt $blank " bottom=$top open=' ' close=' '
    elif [[ $boxed ]]; then
        top=$face+${blank// /-}+ open='|' close='|'
        ((look == MERGED)) && top=${top//-/=}
        ((tile_height == 2)) && open='[' close=']'
        bottom=$top
    else
        paint top "${papers[shade]}" "$board_colour"
        paint bottom "$board_colour" "${papers[shade]}"
        case $look in
        "$MERGED") top=$face$blank bottom=$top ;;
        "$SPAWNED") top+=${blank// /▂} bottom+=${blank// /▆} ;;
        *) top+=${blank// /▆} bottom+=${blank// /▂} ;;
        esac
    fi
    top+=$down label=$face$open$label$close$down blank=$face$open$blank$close$down
    case $tile_height in
    2) sprites[$1]=$label$felt${page_row:0:tile_width + 1} ;;
    3) sprites[$1]="$top$label$bottom$felt " ;;
    5) sprites[$1]="$top$blank$label$blank$bottom$felt " ;;
    esac
}

# put_tile SPRITE ROW COLUMN: draws a sprite. ROW and COLUMN are in twelfths of a cell, so that a
# sliding tile can stand between two cells.
put_tile() {
    [[ ${sprites[$1]:-} ]] || make_sprite "$1"
    frame+="$CSI$((top + 1 + ($2 * tile_height + 6) / 12));"
    frame+="$((left + 1 + ($3 * (tile_width + 1) + 6) / 12))H${sprites[$1]}"
}

# put_cells VALUE...: draws the cells that differ from the screen, each with its entry in `looks`.
put_cells() {
    local value cell=0 sprite
    for value; do
        sprite=$((value * 4 + ${looks[cell]:-0}))
        if [[ ${drawn[cell]:-} != "$sprite" ]]; then
            drawn[cell]=$sprite
            put_tile $sprite $((12 * (cell / columns))) $((cell % columns * 12))
        fi
        ((++cell))
    done
}

# put_arrows DIRECTION: draws arrows along the edge of the board that this move slides toward.
put_arrows() {
    local i text='' row=$top column=$left arrow
    case $1 in
    L) arrow='<' ;;
    R) arrow='>' column=$((left + board_width - 1)) ;;
    U) arrow=' ^ ' ;;
    D) arrow=' v ' row=$((top + board_height - 1)) ;;
    esac
    if [[ $1 == [LR] ]]; then
        for ((i = 0; i < rows; i++)); do
            text+="$CSI$((top + 1 + i * tile_height + (tile_height - 1) / 2));${column}H$arrow"
        done
    else
        for ((i = 0; i < columns; i++)); do
            text+="$CSI$row;$((left + i * (tile_width + 1) + tile_width / 2))H$arrow"
        done
    fi
    put "$ARROWS_SLOT" "$banner$text"
}

# animate VALUE...: shows the last move, which began from these cells. The engine's `events` say
# which tiles slide, merge and spawn. A waiting key cuts the animation short.
animate() {
    [[ $stale ]] || keys_waiting && return
    local still=("$@") slides=() ends=() line step i row column
    ask events
    for line in "${lines[@]}"; do
        if [[ $line == slide* ]]; then
            take "$line" from to tile
            slides+=("${from%,*}" "${from#*,}" "${to%,*}" "${to#*,}" $((tile * 4)))
            still[${from%,*} * columns + ${from#*,}]=0
        else
            take "$line" at
            [[ $line == merge* ]] && i=$MERGED || i=$SPAWNED
            ends[${at%,*} * columns + ${at#*,}]=$i
        fi
    done
    for step in 3 6 9 11; do
        put_cells "${still[@]}"
        for ((i = 0; i < ${#slides[@]}; i += 5)); do
            row=$((slides[i] * (12 - step) + slides[i + 2] * step))
            column=$((slides[i + 1] * (12 - step) + slides[i + 3] * step))
            put_tile "${slides[i + 4]}" $row $column
            drawn[(row / 12) * columns + column / 12]='' # the cells that it covers need redrawing
            drawn[((row + 11) / 12) * columns + (column + 11) / 12]=''
        done
        ((step == 3)) && put_panel
        flush
        pause 0.016
        keys_waiting && return
    done
    for i in "${!ends[@]}"; do looks[i]=${ends[i]}; done
    draw
    looks=()
    pause 0.03
}

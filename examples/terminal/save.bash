# The save file, which holds the theme, the last name entered, the best scores and the unfinished
# games.
#
# Several windows (running copies of the game) may share the save, so a window never just writes out
# what it read earlier. It reads the file again under the lock, and applies only what the player
# changed in this window. Its game replaces the line that it was resumed from. If another window has
# replaced that line first, both games are kept.
#
# As in lock.bash, each `return` names its status, because of the EXIT trap.

SAVE_HEADER='2048-play 2' # format 1 is the same, except that it has no `redo=`
NUMBER='(0|[1-9][0-9]{0,17})' # fits Bash's arithmetic, and cannot be taken for octal
SAVE_LINE="^(theme (light|dark)|name ($CHARACTER)+|best size=[0-9x]+ four=[0-9]+ score=$NUMBER"
SAVE_LINE+="|game seconds=$NUMBER( redo=[LRUD][LRUD0-9@,:]*)? $GAME)\$"
[[ ${XDG_STATE_HOME:-} == /* ]] || XDG_STATE_HOME=~/.local/state
SAVE=$XDG_STATE_HOME/2048-engine/play

# `origin` is the line of the save that this window's game was last read from or written to, without
# its `game seconds=N`. It is empty for a game that is not in the save. `origin_moves` is the game's
# "$play $redo" at that time.
origin='' origin_moves=' '

# The other changes that are still to be written. `picked` says that the player chose a saved game
# other than the latest, which makes it the latest. `new_theme` may also come from the options.
new_name='' new_best='' picked=''

# Sets `saved` to the file's lines, each of them checked, or sets `error`. What an editor may add is
# ignored: a byte-order mark, other line endings, blank lines and spaces around a line.
read_save() {
    local line='' number=0 started='' ending=$NL advice='mend it, or move the file away'
    saved=("$SAVE_HEADER")
    [[ -e $SAVE ]] || return 0
    error="cannot read $SAVE"
    [[ -f $SAVE && -r $SAVE ]] || return 1
    IFS= read -r line <"$SAVE"
    [[ $line == *$'\r'*[![:space:]]* ]] && ending=$'\r'
    while
        error="$SAVE is damaged at line $((++number))"
        read -r -d "$ending" -u 5 line || [[ $line ]]
    do
        ((number == 1)) && line=${line#$'\xef\xbb\xbf'}
        while [[ $line == *[[:space:]] ]]; do line=${line%?}; done
        if [[ ! $line ]]; then
            continue
        elif [[ $started ]]; then
            matches "$line" "$SAVE_LINE" || { error+="; $advice" && return 1; }
            saved[${#saved[@]}]=$line
        elif [[ $line == '2048-play '[12] ]]; then
            started=1
        elif matches "$line" '^2048-play [0-9]+$'; then
            error="$SAVE is from a newer version; upgrade, or move the file away"
            return 1
        else
            error+=", which should be '$SAVE_HEADER' in UTF-8; $advice"
            return 1
        fi
    done 5<"$SAVE"
    return 0
}

# Sets `found` to the rest of the first saved line that starts with the text.
find_saved() {
    for found in "${saved[@]}"; do
        [[ $found == "$1"* ]] && found=${found:${#1}} && return 0
    done
    found=
    return 1
}

# Whether the player has moved, undone, finished or given up since the game was read or written.
game_changed() { [[ "$play $redo" != "$origin_moves" || ($finished && $origin) ]]; }

# Sets `game` to the player's game in the form of `origin`, or to nothing if it need not be saved.
describe_game() {
    game=
    [[ ! $play$redo || $finished ]] || game="${redo:+redo=$redo }$setup play=${play:--}"
}

# Sets `text` to the save as it is on the disk now, with this window's changes.
merge_save() {
    local line game='' replaced='' latest='' bests='' games=''
    read_save || return 1
    if game_changed; then
        replaced=$origin
        describe_game
        latest=${game:+game seconds=$seconds $game$NL}
    fi
    find_saved "best $rules score=" && ((found > best)) && best=$found
    ((best > 0)) && bests="best $rules score=$best$NL"
    for line in "${saved[@]}"; do
        case $line in
        "best $rules "*) ;;
        best*) bests+=$line$NL ;;
        game*)
            case ${line#game * } in
            "$replaced" | "$game") ;;
            "${picked:+$origin}") latest=$line$NL ;;
            *) games+=$line$NL ;;
            esac
            ;;
        esac
    done
    find_saved 'theme '
    text="$SAVE_HEADER${NL}theme ${new_theme:-${found:-$theme}}$NL"
    find_saved 'name '
    [[ $new_name$found ]] && text+="name ${new_name:-$found}$NL"
    text+=$bests$latest$games
}

# Writes this window's changes, if it has any. A failure sets `error`.
write_save() {
    local game
    saved_at=$SECONDS unsaved=
    game_changed || [[ $new_theme$new_name$new_best$picked ]] || return 0
    change_file "$SAVE" merge_save || return 1
    if game_changed; then
        describe_game
        origin=$game origin_moves="$play $redo"
    fi
    new_theme='' new_name='' new_best='' picked=''
}

# Like write_save, but for use during play: a failure is shown under the board.
save() { write_save || { note="Not saved: $error" && false; }; }

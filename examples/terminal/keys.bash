# The terminal and its keys: taking it over, giving it back, and turning its bytes into key names.
#
# `keys` holds the bytes that have been read but not yet used. `terminal` holds the settings to
# restore, and is empty while the game does not have the screen.

terminal='' keys='' resized=1

# Switches to the alternate screen, with no cursor and no line wrap. With `min 0 time 0`, a plain
# `read` takes the waiting keys and never blocks, in any Bash. Ctrl-Z arrives as a key, so that the
# game can restore the terminal before it stops.
enter_screen() {
    terminal=$(stty -g) resized=1
    stty -echo -icanon -ixon min 0 time 0 susp undef
    printf %s "$CSI?1049h$CSI?25l$CSI?7l"
}

leave_screen() {
    [[ $terminal ]] || return 0
    keys_waiting # keys left unread would go to the shell
    printf %s "${CSI}m$CSI?2026l$CSI?7h$CSI?25h$CSI?1049l"
    stty "$terminal"
    terminal=
} 2>/dev/null

measure_window() {
    resized='' stale=1
    height=$(stty size)
    width=${height#* } height=${height% *}
    ((height > 0 && width > 0)) || height=24 width=80
}

# `pause SECONDS` sleeps. IDLE is how many seconds to wait for a key before the clock is redrawn.
# Bash 3 can time a `read` only in whole seconds, so there a pause has to run `sleep`.
if ((BASH_VERSINFO[0] > 3)); then
    IDLE=0.2
    pause() { read -r -t "$1" -u 4 _; } # this times out, as the engine is silent until asked
else
    IDLE=1
    pause() { sleep "$1"; }
fi

# Adds what has been typed to `keys`, without waiting. Succeeds if there is a key to handle.
keys_waiting() {
    local chunk=''
    while IFS= read -r chunk; do keys+=$chunk$NL; done
    keys+=$chunk
    [[ $keys ]]
}

# Waits a moment for one more byte. If the terminal has closed, exits as SIGHUP would.
await_byte() {
    local byte=''
    IFS= read -r -n 1 -t "$IDLE" byte && byte=${byte:-$NL}
    keys+=$byte
    [[ -t 0 ]] || exit 129
    [[ $byte ]]
}

SEQUENCE="$ESC(O|\\[[0-9;]*)" # what a special key sends, except for its last byte
# The start of a special key or of a UTF-8 character, whose other bytes are still on their way.
UNFINISHED=$SEQUENCE$'|[\xc2-\xf4]|[\xe0-\xf4]'$MORE$'|[\xf0-\xf4]'$MORE$MORE

# Sets `key` to the next character, or to a special key's name. It is empty if none comes for a
# moment. Ctrl-L (redraw) and Ctrl-Z (suspend) are handled here, as they work in every mode.
next_key() {
    key=
    [[ $keys ]] || await_byte || return
    keys_waiting
    [[ $keys == "$ESC" ]] && { pause 0.05; keys_waiting; }
    while matches "$keys" "^($UNFINISHED)\$" && await_byte; do :; done
    key=${keys:0:1}
    matches "$keys" "^(${SEQUENCE}[@-~]|$CHARACTER)" && key=${BASH_REMATCH[0]}
    keys=${keys:${#key}}
    case $key in
    "$ESC"?*A) key=up ;;
    "$ESC"?*B) key=down ;;
    "$ESC"?*C) key=right ;;
    "$ESC"?*D) key=left ;;
    "$ESC") key=escape ;;
    $'\r' | "$NL") key=enter ;;
    $'\t') key=tab ;;
    $'\b' | $'\x7f') key=backspace ;;
    $'\x15') key=clear ;;
    $'\x0c') key='' resized=1 ;;
    $'\x1a') key='' && leave_screen && kill -TSTP 0 && enter_screen ;;
    esac
}

# Sets `direction` to the move that the key stands for, if any.
key_direction() {
    case $key in
    left | [aAhH]) direction=L ;;
    right | [dDlL]) direction=R ;;
    up | [wWkK]) direction=U ;;
    down | [sSjJ]) direction=D ;;
    *) return 1 ;;
    esac
}

# Sets `word` to the name of the move L, R, U or D.
name_direction() {
    case $1 in
    L) word=left ;;
    R) word=right ;;
    U) word=up ;;
    D) word=down ;;
    esac
}

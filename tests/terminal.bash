# Plays examples/play in tmux: keys in, screen out. PLAY_BASH names the Bash to run it with.
load helpers

PLAY=("${PLAY_BASH:-bash}" "$ROOT/examples/play")

setup() {
    need tmux
    isolate
    unset TMUX
    SAVE=$HOME/.local/state/2048-engine/play
    mkdir -p "${SAVE%/*}"
    WINDOW=80x24 SETTINGS=(LC_ALL=C NO_COLOR=1) SOCKET=0
}

teardown() {
    [ ! -f pid ] || [ -f status ] || { kill "$(cat pid)" && eventually test -f status; }
    terminal kill-server 2>/dev/null || true
}

# The socket's path is relative because it has to be short.
terminal() { tmux -u -S "socket$SOCKET" -f /dev/null "$@"; }

# with NAME=VALUE...: adds to the game's environment.
with() { SETTINGS+=("$@"); }

# start OPTION...: starts the game, and waits for its first frame.
start() {
    [ ! -f pid ] || terminal kill-server
    rm -f status
    SOCKET=$((SOCKET + 1))
    # shellcheck disable=SC2016 # for the shell in the terminal
    terminal new-session -d -x "${WINDOW%x*}" -y "${WINDOW#*x}" bash -c '
        trap : INT TSTP
        stty -g >before
        sh -c "echo \$\$ >pid; exec \"\$@\" 2>errors" - env "$@"
        status=$?
        stty -g >after
        echo $status >next && mv next status
        exec cat' - "${SETTINGS[@]}" "${PLAY[@]}" "$@"
    shows 'Moves|too small'
}

press() { terminal send-keys "$@"; }
type_text() { terminal send-keys -l "$1"; }
resize() { terminal resize-window -x "$1" -y "$2"; }
screen() { terminal capture-pane -p "$@"; }

# eventually COMMAND...: waits up to 20 seconds for the command to succeed.
eventually() {
    local deadline=$((SECONDS + 20))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { screen && cat errors && "$@"; return; }
        sleep 0.02
    done
}

has() { screen "${@:2}" | grep -aE -- "$1" || { echo "not on the screen: $1" && false; }; }

# shows PATTERN...
shows() {
    local pattern
    for pattern; do eventually has "$pattern" || return; done
}

# The tiles on the screen, row by row; an empty cell is a 0 where it is drawn as a dot.
tiles() {
    screen | sed -E 's/(Score|Best|Moves|Time|Length|Speed|[A-Z][a-z]+[ :]|2048  +[^ |]+( .*%)?$).*//' |
        grep -oE '[0-9^]+|\.' | tr . 0 | paste -sd, -
}

tiles_are() { same "$(tiles)" "$1"; }

# shows_game GAME: the screen comes to show what the engine makes of `new GAME`.
shows_game() {
    local reply
    reply=$(last "new $1")
    shows "Moves +$(field moves "$reply")( |$)" "Score( \+[0-9]+)? +$(field score "$reply")( |$)"
    eventually tiles_are "$(field board "$reply" | tr / ,)"
}

# ends STATUS: the game exits so, and leaves the terminal as it found it.
ends() {
    eventually test -f status
    same "$(cat status)" "$1"
    same "$(cat after)" "$(cat before)"
    eventually modes_are_normal
}

modes_are_normal() {
    same "$(terminal display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" '0 1 1'
}

quit() {
    press q
    ends 0
}

# save_holds LINE...
save_holds() { printf '%s\n' '2048-play 1' "$@" >"$SAVE"; }

# refused WORDS OPTION...: in a terminal, the game will not start, and says so.
refused() {
    # shellcheck disable=SC2317 # for `start`, as there will be no frame
    (shows() { :; } && start "${@:2}")
    SOCKET=$((SOCKET + 1))
    ends 2
    contains "$(cat errors)" '2048-play: ' "$1"
}

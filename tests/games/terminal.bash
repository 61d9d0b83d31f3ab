# Plays examples/play in tmux: keys in, screen out. PLAY_BASH names the Bash to run it with.
#
# Each `start` opens a new window, which is a tmux session with a number. The other helpers act on
# the one in $WINDOW. A folder of that name holds the game's pid, exit status and error messages.
load ../helpers

PLAY=("${PLAY_BASH:-bash}" "$ROOT/examples/play")

setup() {
    need tmux
    isolate
    unset TMUX
    SAVE=$HOME/.local/state/2048-engine/play
    mkdir -p "${SAVE%/*}"
    SIZE=80x24 SETTINGS=(LC_ALL=C NO_COLOR=1) WINDOWS=0
}

# Games that still run are killed, or they would be saving while Bats removes the folder.
teardown() {
    local window
    for ((window = 1; window <= ${WINDOWS:-0}; window++)); do
        [ -f "$window/status" ] || kill -KILL "$(cat "$window/pid")" || true
    done 2>/dev/null
    terminal kill-server 2>/dev/null || true
}

# The socket's path is relative because it has to be short.
terminal() { tmux -u -S socket -f /dev/null "$@"; }

# with NAME=VALUE...: adds to the game's environment.
with() { SETTINGS+=("$@"); }

# open_window COMMAND...
open_window() {
    WINDOW=$((++WINDOWS))
    mkdir "$WINDOW"
    terminal new-session -d -s "$WINDOW" -x "${SIZE%x*}" -y "${SIZE#*x}" "$@"
}

# launch OPTION...: starts the game in a new window. The shell around it notes how it ended.
launch() {
    # shellcheck disable=SC2016 # for the shell in the terminal
    open_window bash -c '
        trap : INT TSTP
        stty -g >$0/before
        sh -c "echo \$\$ >$0/pid; exec \"\$@\" 2>$0/errors" - env "$@"
        status=$?
        stty -g >$0/after
        echo $status >$0/next && mv $0/next $0/status
        exec cat' $((WINDOWS + 1)) "${SETTINGS[@]}" "${PLAY[@]}" "$@"
}

# start OPTION...: the same, and waits for the first frame.
start() {
    launch "$@"
    shows 'Score|Seed|too small'
}

press() { terminal send-keys -t "$WINDOW:" "$@"; }
type_text() { press -l "$1"; }
resize() { terminal resize-window -t "$WINDOW:" -x "$1" -y "$2"; }
screen() { terminal capture-pane -t "$WINDOW:" -p "$@"; }
errors() { cat "$WINDOW/errors"; }
signal() { kill -"$1" "$(cat "$WINDOW/pid")"; }

# has PATTERN [OPTION]
has() {
    screen "${@:2}" | grep -aqE -- "$1" && return
    echo "not on the screen: $1" && screen && errors
    return 1
}

# shows PATTERN...
shows() { eventually has_all "$@"; }

has_all() {
    local picture pattern
    picture=$(screen)
    for pattern; do grep -aqE -- "$pattern" <<<"$picture" || has "$pattern" || return; done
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
    eventually test -f "$WINDOW/status"
    same "$(<"$WINDOW/status")" "$1"
    same "$(<"$WINDOW/after")" "$(<"$WINDOW/before")"
    eventually modes_are_normal
}

modes_are_normal() {
    same "$(terminal display -t "$WINDOW:" -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" '0 1 1'
}

quit() {
    press q
    ends 0
}

# save_holds LINE...
save_holds() { printf '%s\n' '2048-play 1' "$@" >"$SAVE"; }

# saved_games: the save's games after their seconds, latest first.
saved_games() { sed -n 's/^game seconds=[0-9]* //p' "$SAVE"; }

# refused WORDS OPTION...: in a terminal, the game will not start, and says so.
refused() {
    launch "${@:2}"
    ends 2
    contains "$(errors)" '2048-play: ' "$1"
}

# stand_in: makes the game's engine the real one behind the shell script on standard input, which
# passes commands on. It gets each in $command, and may answer it on descriptor 3 and `continue`.
stand_in() {
    # shellcheck disable=SC2016 # for that script
    printf '#!/bin/sh\nexec 3>&1\nwhile read -r command; do\n%s\necho "$command"\ndone | "%s"\n' \
        "$(cat)" "$ENGINE" >stand-in
    chmod +x stand-in
    with ENGINE=./stand-in
}

# board_is BOARD: the tiles left of the panel in an 80-column window are the engine's BOARD.
board_is() {
    same "$(screen | cut -c 1-52 | grep -v '[A-Z]' | grep -oE '[0-9]+|\.' | tr . 0 | paste -sd, -)" "${1//\//,}"
}

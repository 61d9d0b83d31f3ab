# The conversation with the engine, which runs beside the game for as long as it lasts. Commands go
# out on descriptor 3, replies come back on descriptor 4, and descriptor 7 reads its standard error,
# which has the progress of a long command.

# A regular expression for a game as `export` prints it and `new` takes it.
GAME='seed=[0-9]+( (size|four|goal|board|score)=[0-9x,/]+)* play=[-LRUD0-9@,:]+'

# Sets `engine` to $ENGINE, else to an engine beside the game, else to the one on the PATH.
find_engine() {
    local folder=.
    [[ $0 == */* ]] && folder=${0%/*}
    engine=${ENGINE:-}
    [[ $engine ]] && return
    for engine in {"$folder","$here"}/{2048-engine,engine,../engine}{,.exe}; do
        [[ -f $engine && -x $engine ]] && return
    done
    for engine in 2048-engine.exe 2048-engine; do
        command -v "$engine" >/dev/null && return
    done
}

# start_engine OPTION...: starts the engine on two named pipes, since Bash 3 has no coprocesses.
start_engine() {
    local pipes
    find_engine
    command -v -- "$engine" >/dev/null ||
        fail "cannot find the engine '$engine': run make, or set ENGINE to its path"
    pipes=$(mktemp -d "${TMPDIR:-/tmp}/2048-play.XXXXXX") || fail 'cannot make a temporary folder'
    mkfifo "$pipes/in" "$pipes/out" || fail "cannot make pipes in $pipes"
    : >"$pipes/errors"
    # The folder is removed as soon as the pipes are open, so the engine must open `errors` first.
    "$engine" --progress "$@" 2>>"$pipes/errors" <"$pipes/in" >"$pipes/out" &
    engine_id=$!
    disown
    exec 3>"$pipes/in" 4<"$pipes/out" 7<"$pipes/errors"
    rm -r "$pipes"
}

# The handler of the signals that end the game. Bash cannot safely save from a trap that has
# interrupted `read`. So the trap only kills the engine; the game soon notices, exits and saves.
signal_status=
stop_engine() {
    signal_status=$1
    kill -KILL "$engine_id" 2>/dev/null
}

engine_died() {
    [[ $signal_status ]] && exit "$signal_status"
    read_progress
    fail "the engine '$engine' has stopped${last_words:+: $last_words}"
}

# Reads what the engine has added to its standard error. That is a file and not a pipe, so neither
# side ever blocks on it. Sets `percent` from the latest progress report, and `last_words` from any
# other line.
percent='' last_words=''
read_progress() {
    local line
    while IFS= read -r -u 7 line; do
        if matches "$line" '^progress done=([0-9]+) total=([1-9][0-9]*) '; then
            percent=$((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))
        else
            last_words=$line
        fi
    done
}

# Sends one command. Sets `lines` to the reply's data lines, and `reply` to its closing line. If
# that is an `err`, sets `error` to the message and fails.
ask() {
    send "$1"
    receive ''
}

send() { printf '%s\n' "$1" >&3 2>/dev/null; }

# receive START: reads a reply, as `ask` does. START is any beginning of it that was read already.
receive() {
    local start=$1
    lines=()
    while IFS= read -r -u 4 reply; do
        reply=$start$reply start=
        case $reply in
        ok | 'ok '*) return 0 ;;
        'err '*) error=${reply#*: } && return 1 ;;
        *) lines[${#lines[@]}]=$reply ;;
        esac
    done
    engine_died
}

# ask_until_escape COMMAND WORDS: like `ask`, for a command that may take long. Meanwhile WORDS and
# the progress are shown under the board. Esc sends `stop`, which has a reply of its own.
ask_until_escape() {
    local start=''
    read_progress # skips the reports of earlier commands
    percent='' note="$2... Esc stops."
    draw
    send "$1"
    until IFS= read -r -n 1 -t "$IDLE" -u 4 start || [[ $start ]]; do
        kill -0 "$engine_id" 2>/dev/null || engine_died
        read_progress
        [[ $percent ]] && note="$2... $percent%. Esc stops." && draw
        keys_waiting
        [[ $keys == *"$ESC" ]] || continue
        send stop
        receive ''
        receive ''
        keys='' lines=() error='you stopped it.'
        return 1
    done
    receive "$start"
}

# take LINE NAME...: sets each named variable to the line's field of that name.
take() {
    local line=$1 field value
    shift
    for field; do
        value=${line#* "$field"=}
        printf -v "$field" %s "${value%% *}"
    done
}

# The variables that `take` fills.
board='' score=0 moves=0 state='' gain=0 move='' undone=0
seed='' size='' four='' goal='' max=0 from='' to='' at='' tile=0 rank=0 entries=0 skipped=0 date=''
played='' grade='' accuracy=0 blunders=0 mistakes=0 inaccuracies=0 version=''

# Sets `cells` to the tiles of `board`, row by row, and `digits` to the longest tile's length.
read_cells() {
    local value
    # shellcheck disable=SC2206 # these are numbers, to be split
    cells=(${board//[,\/]/ })
    for value in "${cells[@]}"; do
        ((${#value} <= digits)) || digits=${#value} stale=1
    done
}

# Takes the position from the last reply.
read_position() {
    take "$reply" board score moves state
    read_cells
}

# Loads a game into the engine, from whatever `new` takes.
load() {
    ask "new $1" && ask status || return
    take "$reply" seed size four goal
    rows=${size%x*} columns=${size#*x} digits=4 gain=0 stale=1
    read_position
}

# load_undone GAME MOVES: loads a line of `export`, then plays MOVES and undoes them, so that they
# can be redone.
load_undone() {
    load "$1" || return
    [[ $2 ]] || return 0
    local kept=$moves
    ask "move $2" && read_position || return
    ((moves == kept)) || { ask "undo $((moves - kept))" && read_position; }
}

# Copies the engine's game into `setup` (the seed and rules) and `play` (the moves), so that it can
# still be saved after the engine has died.
copy_game() {
    ask export
    matches "$reply" '^ok (.*) play=-?(.*)' && setup=${BASH_REMATCH[1]} play=${BASH_REMATCH[2]}
}

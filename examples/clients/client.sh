#!/bin/sh
# Plays one game in lock step with the engine, in plain POSIX shell.
# Usage: client.sh [SEED]. $ENGINE names the engine.
set -eu

pipes=$(mktemp -d)
mkfifo "$pipes/in" "$pipes/out"
"${ENGINE:-./engine}" <"$pipes/in" >"$pipes/out" &
exec 3>"$pipes/in" 4<"$pipes/out"
rm -r "$pipes"

# Sends one command, prints its data lines, and leaves the closing line in $reply.
ask() {
    # The engine would take a line ending for the start of another command.
    printf '%s' "$1" | tr '\r\n' '  ' >&3
    echo >&3
    while read -r reply <&4; do
        case $reply in
        ok | 'ok '*) return 0 ;;
        'err '*) printf '%s\n' "$reply" >&2 && return 1 ;;
        *) printf '%s\n' "$reply" ;;
        esac
    done
    echo 'the engine has stopped' >&2
    return 1
}

# Prints a field of the last reply.
field() {
    value=${reply#* "$1"=}
    echo "${value%% *}"
}

ask "new ${1:-42}"
while [ "$(field state)" != over ]; do
    legal=$(field legal)
    ask "move ${legal%"${legal#?}"}" # the first legal move
done
echo "score $(field score) in $(field moves) moves"
ask board

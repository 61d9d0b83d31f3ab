#!/bin/sh
# A client in plain POSIX shell. It plays one game, and waits for each reply before it sends more.
# Usage: client.sh [SEED]
set -eu

fail() {
    printf '%s\n' "$1" >&2
    return 1
}

# The engine is $ENGINE, else ./engine, else the project's build, else the installed program.
built=$(dirname "$0")/../../engine
for engine in ./engine ./engine.exe "$built" "$built.exe" 2048-engine; do
    [ ! -f "$engine" ] || break
done
engine=${ENGINE:-$engine}
command -v "$engine" >/dev/null || fail "cannot find $engine; build it, or set ENGINE"

pipes=$(mktemp -d)
mkfifo "$pipes/in" "$pipes/out"
"$engine" <"$pipes/in" >"$pipes/out" &
exec 3>"$pipes/in" 4<"$pipes/out"
rm -r "$pipes"
reply='' in_step=yes

# Sends one command, prints its data lines, and leaves the closing line in $reply.
ask() {
    reply=''
    # A blank line or a comment would get no reply.
    case ${1#"${1%%[![:space:]]*}"} in
    [[:alpha:]]*) ;;
    *) fail "not a command: '$1'" || return ;;
    esac
    [ "$in_step" = yes ] || fail 'an earlier command did not get its reply' || return
    in_step=no
    # Line breaks become spaces, or the engine would see several commands. The write is in a
    # subshell, so that SIGPIPE from a dead engine does not kill this script.
    (printf '%s' "$1" | tr '\r\n' '  ' && echo) >&3 || :
    while read -r reply <&4; do
        case $reply in
        ok | 'ok '* | '{"ok":true'*) in_step=yes && return ;;
        'err '* | '{"ok":false'*) in_step=yes && fail "$reply" || return ;;
        *) printf '%s\n' "$reply" ;;
        esac
    done
    fail 'no reply: the engine has stopped, or a signal came'
}

# Prints a field of the last reply.
field() {
    value=${reply#* "$1"=}
    [ "$value" != "$reply" ] || fail "no field '$1' in the reply: $reply" || return
    printf '%s\n' "${value%% *}"
}

ask "new ${1:-42}"
while [ "$(field state)" != over ]; do
    legal=$(field legal)
    ask "move ${legal%"${legal#?}"}" # the first legal move
done
echo "score $(field score) in $(field moves) moves"
ask board

# Text: making names, paths and messages safe to show, and fitting them to the window.
#
# All strings are handled as bytes, whatever the user's locale, and UTF-8 is matched by patterns.

case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
*[Uu][Tt][Ff]8* | *[Uu][Tt][Ff]-8*) unicode=1 ;;
*) unicode= ;;
esac
LC_ALL=C

ESC=$'\e' CSI=$'\e[' NL=$'\n'
MORE=$'[\x80-\xbf]' # a byte that continues a UTF-8 character
NARROW=$'[ -\xe0]' # the first byte of a character below U+1000
# One printable character: any but controls, line breaks and overrides of the writing direction.
CHARACTER=$'[ -~]|\xc2[\xa0-\xbf]|[\xc3-\xdf]'$MORE$'|\xe0[\xa0-\xbf]'$MORE
CHARACTER+=$'|\xe2(\x80[\x80-\xa7\xaf-\xbf]|\x81[\x80-\xa5\xaa-\xbf]|[\x82-\xbf]'$MORE')'
CHARACTER+=$'|[\xe1\xe3-\xef]'$MORE$MORE$'|(\xf0[\x90-\xbf]|[\xf1-\xf4]'$MORE')'$MORE$MORE

matches() { [[ $1 =~ $2 ]]; }

# Sets `clean` to the text, with ? for whatever this terminal would not show as text.
clean() {
    local rest=$1 shows='[ -~]'
    [[ $unicode ]] && shows=$CHARACTER
    clean=
    while [[ $rest ]]; do
        if matches "$rest" "^($shows)+"; then
            clean+=${BASH_REMATCH[0]}
        else
            matches "$rest" "^($CHARACTER|.)" || break
            clean+='?'
        fi
        rest=${rest:${#BASH_REMATCH[0]}}
    done
}

# Sets `span` to the most columns that a clean text can take. Chinese, Japanese and Korean
# characters and emoji take two. They all lie above U+1000, so every character there counts as two.
measure() {
    local characters=${1//$MORE/}
    local wide=${characters//$NARROW/}
    span=$((${#characters} + ${#wide}))
}

# fit TEXT COLUMNS: sets `fit` to as much of a clean text as there is room for. It ends after a
# whole sentence if it can, or else with "..." after a whole word, so that no number is cut short.
fit() {
    local room=$(($2 > 3 ? $2 : 3))
    fit=$1
    measure "$fit"
    ((span <= $2)) && return
    while [[ $fit == *[.!]' '* ]]; do
        matches "$fit" '^(.*[.!]) ' && fit=${BASH_REMATCH[1]}
        measure "$fit"
        ((span <= room)) && return
    done
    while ((span + 3 > room)); do
        if [[ $fit == *' '* ]]; then
            fit=${fit% *}
        else
            matches "$fit" "($CHARACTER)\$" && fit=${fit%"${BASH_REMATCH[0]}"}
        fi
        measure "$fit"
    done
    fit+=...
}

complain() {
    clean "$1"
    printf '2048-play: %s\n' "$clean" >&2
}

fail() {
    leave_screen
    complain "$1"
    exit 2
}

# Tests examples/clients/import_verse.py, which turns a replay from the 2048verse site into a `new`
# command. The site has a current format and an old one.
load ../helpers

IMPORT=$ROOT/examples/clients/import_verse.py
export PYTHONDONTWRITEBYTECODE=1

setup() {
    isolate
    need python3
}

# One game in both formats, worked out from their bit fields: a 2 at 0,0 and a 4 at 1,3, then
# L@0,3:2, D@0,1:4, R@1,0:2 and U@1,0:2. Two records of the current format have timing bits set.
CURRENT=2x4-1_00001Q¾òO00l013¤90
OLD='replay2x4_ =ìtA!'
COMMAND='new board=2,0,0,0/0,0,0,4 play=L@0,3:2,D@0,1:4,R@1,0:2,U@1,0:2'

# refused TEXT WORDS: the file gets status 2, a message with those words, and no output.
refused() {
    printf %b "$1" >game
    run -2 --separate-stderr "$IMPORT" game
    same "$output" ''
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" "'game': $2"
}

@test "import_verse.py turns both formats into the same command, however the text was saved" {
    for text in "$CURRENT" "$OLD"; do
        printf %s "$text" | iconv -f UTF-8 -t LATIN1 >latin-1
        same "$("$IMPORT" latin-1)" "$COMMAND"
        same "$(printf '\xef\xbb\xbf%s  \r\n' "$text" | "$IMPORT" -)" "$COMMAND"
    done
    contains "$(ask "$COMMAND")" 'ok board=2,0,2,4/2,0,4,2 score=0 moves=4 '
}

@test "import_verse.py takes the old format as 4x4 by default, and a space or # as a record" {
    same "$(printf 'replay_/. \n' | "$IMPORT" -)" \
        'new board=0,0,0,0/0,0,0,0/0,0,0,2/0,0,0,2 play=U@0,0:2'
    same "$(printf 'replay_#?' | "$IMPORT" -)" 'new board=0,0,0,0/0,0,0,0/0,0,0,0/2,0,0,4 play=-'
}

@test "import_verse.py names the record at which a file is damaged or cut short" {
    refused "${CURRENT%0}" 'record 6 is cut short'
    refused "${CURRENT/00l/0?l}" "record 4 is damaged: it holds '?'"
    refused "${CURRENT/00l/0\\xffl}" 'record 4 is damaged: it holds'
    refused "${CURRENT/00l/011}" 'record 4 is damaged' # its spawn lands on a tile
    refused "${CURRENT/00l/00t}" 'record 4 is damaged' # its spawn is a 16
    refused "${CURRENT/01Q/000}" 'record 2 is damaged: no 2 can be put at 0,0'
    refused 'replay_#' 'record 2 is missing'
    refused '\x1b[2J' "it starts with '\\x1b[2J'"
    run -2 "$IMPORT" missing
    contains "$output" 'No such file' missing
}

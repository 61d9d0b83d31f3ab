# The example bots play whole games, alike from text and from JSON, and beat random play.
load ../helpers

# plays BOT GAMES
plays() {
    ln -s "$ROOT/examples/bots" bots
    run -0 "$ENGINE" match --games "$2" --size 3x4 --out text.csv builtin:random "bots/$1"
    contains "$output" 'better than builtin:random'
    "$ENGINE" match --games 2 --size 3x4 --out json.csv --json builtin:random "bots/$1"
    same "$(cat json.csv)" "$(head -n 5 text.csv)"
}

@test "the shell bot" { plays corner.sh 30; }

@test "the bot in match's help" {
    run -0 "$ENGINE" match --games 2 "$("$ENGINE" match --help | sed -n '/while read/,/done/p')"
    contains "$output" 'games     2,' 'failures  none'
}

@test "the JavaScript bot" {
    need node
    plays snake.js 20
}

@test "the Python bot" {
    need python3
    plays 'playout.py 20' 6
}

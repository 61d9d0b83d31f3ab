# Tests the bots in examples/bots, and the one that `match --help` shows.
load ../helpers

# plays BOT GAMES: the bot beats random play over that many games, and plays the same moves whether
# it is sent text or JSON.
plays() {
    ln -s "$ROOT/examples/bots" bots
    run -0 "$ENGINE" match --games "$2" --size 3x4 --out text.csv builtin:random "bots/$1"
    contains "$output" 'better than builtin:random'
    "$ENGINE" match --games 2 --size 3x4 --out json.csv --json builtin:random "bots/$1"
    same "$(cat json.csv)" "$(head -n 5 text.csv)"
}

@test "the shell bot beats random play, and plays alike from text and JSON" { plays corner.sh 30; }

@test "the bot that match --help shows plays whole games without a failure" {
    run -0 "$ENGINE" match --games 2 "$("$ENGINE" match --help | sed -n '/while read/,/done/p')"
    contains "$output" 'games     2,' 'failures  none'
}

@test "the example JavaScript bot beats random play, and plays alike from text and JSON" {
    need node
    plays snake.js 20
}

@test "the example playout bot beats random play, and plays alike from text and JSON" {
    need python3
    plays 'playout.py 20' 6
}

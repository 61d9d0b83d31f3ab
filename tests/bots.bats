# The example bots play whole games, alike from text and from JSON, and beat random play.
load helpers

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

@test "the Python bot finds its engine by ENGINE, else in the project, else on PATH" {
    need python3
    mkdir -p project/examples/bots bin
    cp "$ROOT/examples/bots/playout.py" project/examples/bots
    local place
    for place in chosen project/engine bin/2048-engine; do
        printf '#!/bin/sh\necho %s >>used\nexec "%s" "$@"\n' $place "$ENGINE" >$place
        chmod +x $place
    done
    ask_bot() { env "$@" PATH="$PWD/bin:$PATH" project/examples/bots/playout.py <<<'board=0,2/0,4 score=0 moves=0 state=playing legal=L'; }
    same "$(ask_bot ENGINE=./chosen && ask_bot ENGINE= && rm project/engine && ask_bot ENGINE=)" $'L\nL\nL'
    same "$(xargs <used)" 'chosen project/engine bin/2048-engine'
}

# Tests that replay files survive an upgrade of the engine. Advice is the reply of a command, such
# as `hint` or `review`, whose values may improve from release to release. Without --exact, verify
# checks a line of advice that is written out in full only for its shape and its consistency.
load replay

# judged STATUS FORMAT COMMAND LINE...: verify exits with that status when the lines are the
# expected reply to the command, on a board where only R and D are legal. The lines never have the
# engine's real values. So a file that passes must still fail --exact, and --update must leave it.
judged() {
    write t '> new board=2,4/8,0' 'ok ...' "> format $2" "$([ "$2" = text ] && echo ok || echo '{"ok":true}')" "> $3" "${@:4}"
    run "-$1" "$ENGINE" verify t
    [ "$1" = 0 ] || { contains "$output" '0 passed, 1 failed' && return; }
    same "$output" 't:5: other values in 1 reply that may change between releases; --exact compares them
1 passed, 0 failed'
    run -1 "$ENGINE" verify --exact t
    contains "$("$ENGINE" verify --update t)" '0 updated, 1 passed'
}

@test "recordings of earlier releases' advice pass verify, and --update leaves them alone" {
    local sample
    for sample in "$ROOT"/tests/samples/advice-*.replay; do
        cp "$sample" t
        run -0 "$ENGINE" verify --update t
        contains "${lines[-1]}" '0 updated, 1 passed'
        cmp t "$sample"
    done
}

@test "a recorded hint passes verify with other values, if its fields and illegal moves agree" {
    judged 0 text hint 'ok move=D depth=99 left=- right=1 up=- down=2'
    judged 0 text hint 'ok down=0 move=D unit=later'
    judged 1 text hint 'ok move=L'
    judged 1 text hint 'ok move=R depth=1 left=7 right=1 up=- down=2'
    judged 1 text hint 'ok move=R depth=1 left=- right=- up=- down=2'
    judged 1 text hint 'ok move=- depth=1'
    judged 1 text hint 'ok move=R gone=1'
    judged 1 text hint 'ok words'
    judged 1 text hint 'err no-game'
    judged 1 text 'hint x' 'ok move=R'
    judged 0 json hint '{"ok":true,"move":"D","depth":99,"left":null,"right":1,"up":null,"down":2}'
    judged 1 json hint '{"ok":true,"move":"R","left":0}'
    judged 1 json hint '{"ok":true,"move":""}'
}

@test "a recorded playout passes verify with other values, if its directions agree" {
    judged 0 text 'playout 2' 'playout dir=R gain=1' 'playout dir=D gain=3' 'ok move=D'
    judged 1 text 'playout 2' 'playout dir=L gain=1' 'playout dir=D gain=3' 'ok move=R'
    judged 1 text 'playout 2' 'playout dir=R gain=1' 'ok move=R'
    local r='{"kind":"playout","dir":"R","gain":1}' d='{"kind":"playout","dir":"D","gain":3}'
    judged 0 json 'playout 2' '{"ok":true,"lines":['"$r,$d"'],"move":"D"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$d,$r"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r,$d,$d"'],"move":"R"}'
    judged 1 json 'playout 2' '{"ok":true,"lines":['"$r,${d/gain/gone}"'],"move":"R"}'
}

@test "verify compares exactly a partial line of advice, and any reply that is not advice" {
    judged 1 text hint 'ok move=L ...'
    judged 1 json hint '{"ok":true,"move":"L"} ...'
    judged 1 text 'playout 2' 'playout dir=R gain=1 ...' 'playout dir=D gain=3' 'ok move=R'
    judged 1 text peek 'after dir=R board=2,4/0,8 gain=1' ... ok
}

@test "verify never compares the wording of help" {
    write t '> help' 'new SEED    an older wording' 'gone ...' ok '> format json' '{"ok":true}' \
        '> help new' '{"ok":true,"lines":[{"kind":"old"}]}'
    passes t
    write t '> help x' ... ok
    run -1 "$ENGINE" verify t
}

@test "verify --update mends a partial line of advice, but a whole one only with --exact" {
    local start=('> new board=2,4/8,0' 'ok ...' '> playout 2 length=1')
    write t "${start[@]}" 'playout dir=R gain=1' 'playout dir=D gain=3 ...' 'ok move=D'
    run -0 "$ENGINE" verify --update t
    holds t "${start[@]}" 'playout dir=R gain=1' 'playout dir=D gain=0 ...' 'ok move=D'
    run -0 "$ENGINE" verify --update --exact t
    holds t "${start[@]}" 'playout dir=R games=2 gain=0 moves=2' 'playout dir=D gain=0 ...' 'ok move=R'
}

# recorded LINE...: records the commands in the file t, and again in JSON in the file t-json.
recorded() {
    printf '%s\n' "$@" | "$ENGINE" --record t >/dev/null
    printf '%s\n' "$@" | "$ENGINE" --json --record t-json >/dev/null
}

# edited STATUS FILE SCRIPT...: for each sed script, verifies the file against this engine with its
# replies edited by the script, and expects that status. Each script must change some reply.
edited() {
    local script
    for script in "${@:3}"; do
        echo "$script"
        run "-$1" "$ENGINE" verify --engine "'$ENGINE' | sed -uE '$script'" "$2"
        [ "$1" = 1 ] || contains "$output" 'other values in'
    done
}

@test "verify --engine accepts other advice, but only if it is possible in the position" {
    recorded 'new board=2,4/8,0' hint 'playout 10' 'move D' review
    edited 0 t '/^ok move/s/move=./move=R/; s/right=[0-9]+/right=777777/; s/depth=[0-9]+/depth=3/' \
        's/unit=[a-z]+/unit=later more=1/' '/^playout/s/gain=[0-9]+ moves=[0-9]+/gain=4 moves=11/'
    edited 1 t '/left=/s/move=./move=L/' '/^ok move=.$/s/=./=U/' '/left=/s/move=./move=-/' \
        's/left=-/left=5/' 's/right=[0-9]+/right=banana/' 's/right=[0-9]+/right=-/' 's/games=10/games=3/' \
        '/^playout/s/moves=[0-9]+/moves=9/' '/agreed/s/moves=1/moves=999/' 's/agreed=./agreed=2/' \
        '/agreed/s/^/garbage\n/' '/agreed/s/^/mistake garbage\n/' '/left=/s/$/ garbage/' \
        '/left=/s/$/ move=L/' 's/unit=[a-z]+/unit=7/'
    edited 0 t-json 's/"right":[0-9]+/"right":7/' '/"games"/s/"gain":[0-9]+/"gain":4/g'
    edited 1 t-json '/"left"/s/"move":"."/"move":"L"/' 's/"games":10/"games":3/' '/agreed/s/"moves":1/"moves":9/'
}

@test "verify --engine fails advice that contradicts itself" {
    recorded 'new board=2,4/8,0' hint 'playout 10' 'odds goal=8 games=4' 'evaluate cells=1230 size=2' \
        'move D' 'review all=yes'
    edited 1 t '/left=/s/move=D/move=R/' 's/down=[0-9]+/down=1/' '/^ok move=R$/s/R/D/' \
        '/dir=D/s/gain=[0-9]+/gain=9999/' 's/move=D value/move=R value/' 's/reached=4/reached=3/' \
        '/^turn/s/loss=0/loss=5/'
    contains "$output" 'loss differs'
    edited 1 t-json 's/"down":[0-9]+/"down":1/' 's/("dir":"D","games":10,"gain":)/\199/' \
        's/"move":"D","value"/"move":"R","value"/' 's/"reached":4/"reached":3/'
    edited 0 t 's/(right|down)=[0-9]+/\1=5/g' 's/gain=[0-9]+ moves/gain=8 moves/'
}

@test "verify blames the impossible field of a hint, and not the fields that may differ" {
    recorded 'new board=2,4/8,0' hint
    edited 1 t 's/move=./move=L/; s/right=[0-9]+/right=7/'
    contains "$output" 't:4: move differs'
    lacks "$output" 'right:'
}

@test "verify --engine accepts a review with other mistakes, if they belong to the same game" {
    recorded 'new 42 size=2x3 play=LDRULDRULDRU' 'review 2 depth=1 all=yes'
    contains "$(cat t)" $'\nmistake '
    local first='mistake move=0 played=L best=D loss=9 board=2,0,0\/0,2,0 grade=slight'
    edited 0 t '/^mistake/d' "/^mistake/d; /agreed/s/^/$first\\n/" '/^turn move=0/s/best=./best=D/; s/luck=[-0-9]+/luck=-3/'
    edited 1 t '/^mistake/p' '/^turn move=3/d' '/^turn move=0/s/played=L/played=R/' '/^turn move=9 /s/best=./best=D/' \
        "/^mistake/d; /agreed/s/^/${first/played=L/played=U}\\n/" "/^mistake/d; /agreed/s/^/${first/move=0/move=12}\\n/" \
        "/^mistake/d; /agreed/s/^/${first/0,2,0/0,4,0}\\n/" '/^mistake/s/ loss=[0-9]+//' 's/accuracy=[0-9]+/accuracy=1001/'
    edited 0 t-json 's/,\{"kind":"mistake"[^}]*\}//g'
    edited 1 t-json 's/("kind":"mistake","move":)[0-9]+/\112/' 's/\{"kind":"turn"[^}]*\},//'
}

@test "verify lets a recorded review gain mistakes, unless the file has a partial line" {
    write t '> new 42 size=2x3 play=LDRULDRULDRU' 'ok ...' '> review depth=1' 'ok moves=10'
    run -0 "$ENGINE" verify t
    write t '> new 42 size=2x3 play=LDRULDRULDRU' 'ok ...' '> review depth=1' 'ok moves=10 ...'
    run -1 "$ENGINE" verify t
    write t '> new 42 size=2x3 play=LDRULDRULDRU' 'ok ...' '> review depth=1' 'mistake move=12 ...' 'ok moves=10'
    run -1 "$ENGINE" verify t
}

@test "verify --engine checks that odds and evaluate fit the game, and compares solve exactly" {
    recorded 'new board=2,4/8,0' solve 'odds goal=32 games=5' 'evaluate cells=12301221 size=2' 'batch 2 1' evaluate
    edited 0 t 's/reached=.* depth=./reached=1 chance=200000 low=1 high=900000 depth=2/' \
        's/move=.- value=000000....../move=R- value=000000ffffff/'
    edited 1 t '/millipoints$/s/right=[0-9]+/right=7/' 's/games=5/games=6/' 's/goal=32/goal=64/' \
        's/reached=./reached=6/' 's/low=[0-9]+/low=1000001/' 's/move=.- /move=L- /' 's/move=(.)- /move=\1R /' \
        's/value=./value=x/' 's/value=./value=/' 's/move=.(.) /move=\1 /'
}

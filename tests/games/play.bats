# The terminal game: keys, the picture, the leaderboard and watching.
load terminal

# A 2x2 game, and the same but for its last move, which is to the left.
ENDED='3 size=2 play=LLLRLULULL'

nearly_ended() {
    local game
    game=$(last "new $ENDED" undo export)
    save_holds "game seconds=0 ${game#ok }"
    start
}

@test "arrows, WASD and hjkl move, in either form of escape sequence" {
    start --seed 1
    shows_game 1
    press Left Down Right Up a s d w h j l k A
    type_text $'\eOB\e[1;5C\e[15~'
    shows_game '1 play=LDRULDRULDRULDR'
}

@test "the panel shows the gain, the best score and a timer that ticks by itself" {
    start --seed 1
    press Left Left Up Right # two 2s merge, then two more
    shows 'Score \+4 +8$' 'Best +8$' 'm +review' 'Time +0:(0[1-9]|[1-5].)'
}

@test "undo, redo and a new game" {
    start --seed 1
    press u
    shows 'Nothing to undo'
    press Left Left Up Right u u r
    shows_game '1 play=LLU'
    press r r
    shows 'Nothing to redo'
    press n
    shows 'Give up this game'
    press n Down
    shows_game '1 play=LLURD'
    press n y
    shows_game 1
    shows 'Best +[1-9]'
}

@test "a hint is the engine's, and autoplay runs until a key" {
    local -A words=([L]=left [R]=right [U]=up [D]=down)
    start --seed 1
    press i
    shows "Hint: ${words[$(field move "$(last 'new 1' hint)")]}"
    press p
    shows 'Moves +([3-9]|[0-9]{2,})$'
    press x
    shows 'u +undo'
    quit
    start
    shows_game "$(saved_games)"
}

board_picture() { screen | head -n 22 | cut -c 1-52 | sed 's/ *$//'; }

@test "tiles slide through places between cells, and leave no trace" {
    start --watch 'seed=1 board=0,0,0,0/0,0,2,0/0,0,0,0/0,0,2,4 play=-'
    shows 'End of'
    local still
    still=$(board_picture)
    quit
    start --seed 1
    terminal pipe-pane -t "$WINDOW:" 'cat >output'
    press Right
    shows_game '1 play=R'
    # Cells start 11 columns apart, so a tile's top edge in a fifth column is on its way.
    on_the_way() { (($(grep -aoE '[0-9]+H.\[0;1m\+-' output | sort -u | wc -l) > 4)); }
    eventually on_the_way
    press Down
    shows 'Moves +2$'
    is_still() { same "$(board_picture)" "$still"; }
    eventually is_still
}

@test "a flood of keys is played in full" {
    start --seed 3 --size 8
    type_text "$(repeat 100 $'\e[D\e[B\e[C\e[A')"
    shows_game "3 size=8 play=$(repeat 100 LDRU)"
}

@test "a win offers to go on, once" {
    start --seed 1 --goal 4
    press Left Left
    shows 'You made 4!'
    press Down Enter Up Right
    shows_game '1 play=LLUR'
    lacks "$(screen)" 'You made'
}

@test "game over takes a name in any script, and shows the leaderboard by period" {
    with LC_ALL=C.UTF-8 NO_COLOR= SOURCE_DATE_EPOCH=1768478400 TZ=UTC0 # Thursday 15 January 2026
    local days name
    for name in 40:December 10:January 3:Monday; do
        days=${name%:*}
        SOURCE_DATE_EPOCH=$((1768478400 - days * 86400)) ask 'new 1 size=2 play=LDRU' "submit ${name#*:}"
    done
    nearly_ended
    press Left Enter
    shows 'Name: _'
    type_text $'Zoë 李\x01\xc2\x9b🙂雷'
    press BSpace BSpace Up
    # shellcheck disable=SC2016 # it must stay text
    type_text ' %s $(x)#'
    press Enter
    shows 'This game is number 1 of 4' '> +1 .* 2026-01-15  Zoë 李 %s \$\(x\)#$' December
    names_are() { same "$(screen | awk '/ 202.-/ { printf "%s ", $(NF > 6 ? 7 : 6) }')" "$1"; }
    press Right
    eventually names_are 'Zoë '
    press Right
    eventually names_are 'Zoë Monday '
    press Right
    eventually names_are 'Zoë January Monday '
    quit
    lacks "$(cat "$SAVE")" 'game '
}

@test "the last name is offered, --scores is passed on, and an entry can be watched" {
    save_holds 'name Zoë' "game seconds=0 $(last "new $ENDED" export | cut -c 4-)"
    start --scores 'my scores'
    press Enter
    shows 'Name \[Zo\?\]: _'
    press Enter
    shows Leaderboard 'Zo\?$'
    contains "$(echo 'top size=2' | "$ENGINE" --scores 'my scores')" name=Zoë
    press Enter + + + +
    shows replay 'End of the game'
    shows_game "$ENDED"
    press q
    shows Leaderboard
}

@test "the leaderboard has one row for each name, and watches that row's game" {
    ask 'new 1 play=LLUR' 'submit Ann' 'new 1 play=LLURLDRULDRU' 'submit Ann' 'new 1 play=LL' 'submit Bob'
    start --seed 1
    press Left Up u b
    shows '> +1 .* Ann$' ' 2 .* Bob$'
    same "$(screen | grep -c Ann)" 1
    press Down Enter + +
    shows 'Length +2$'
    press q Escape
    shows 'r +redo'
    press r
    shows_game '1 play=LU'
}

@test "at game over the seed is shown, and u undoes" {
    start --size 2
    lacks "$(screen)" Seed
    type_text "$(repeat 50 asdw)"
    shows 'Game over' 'Seed [0-9]+$'
    local seed
    seed=$(screen | sed -n 's/.*Seed //p')
    shows_game "$seed size=2 play=$(repeat 50 LDRU)"
    resize 30 11
    shows "Seed $seed"
    press u
    shows 'arrows move'
    lacks "$(screen)" Seed
}

@test "a submission that fails can be tried again, and is not given up unasked" {
    mkdir -p "$HOME/.local/share/2048-engine/scores"
    nearly_ended
    press Left Enter A Enter
    shows 'Not submitted: '
    press n
    shows 'Name: An_'
    press Escape
    shows 'Game over'
    press n
    shows 'Submit no score'
    press y
    shows 'Moves +0$'
}

@test "--watch takes a line or a file, and steps both ways" {
    start --watch 'ok seed=1 size=4x4 four=10 goal=2048 play=LLUR'
    press + + + +
    shows 'End of the game'
    press Left Left Left Right
    shows_game '1 play=LL'
    quit
    ask 'new 5 size=3 play=LDR' 'submit play=U' 'top size=3 games=yes' | sed 's/$/\r/' >game
    start --watch game
    press + + + +
    shows 'End of the game'
    shows_game '5 size=3 play=LDR'
}

@test "--watch takes a row of a results file, however that was saved" {
    local samples=$ROOT/tests/samples file
    watches() {
        start --watch "${@:2}"
        shows "Length +$1$"
    }
    watches 86 "$samples/results-1.csv"
    watches 279 "$(sed -n 3p "$samples/results-1.csv")"
    iconv -f UTF-8 -t UTF-16 "$samples/results-1-spreadsheet.csv" | cat >wide.csv
    tr ',\n' '\t\r' <"$samples/results-1.csv" >tabs.csv
    for file in "$samples/results-1-spreadsheet.csv" wide.csv tabs.csv; do watches 81 "$file" --line 4; done
    press -N 50 Left
    press Right Right Right
    shows_game '1000 play=RDL'
    "$ENGINE" match --games 1 --seed 7 --size 2x3 --four 50 --out new.csv "sh -c 'while read -r a; do echo L; done' 'a,\"b\"'" || true
    watches "$(field moves "$(last 'new 7 size=2x3 four=50 play=LLLLLL')")" new.csv
    refused 'cannot read a game from line 1 of new.csv' --watch new.csv --line 1
    sed '2s/,999,/,1.8E+19,/' "$samples/results-1.csv" >rounded.csv
    refused 'cannot read a game from rounded.csv' --watch rounded.csv
}

@test "a hint pauses a watched game" {
    local -A words=([L]=left [R]=right [U]=up [D]=down)
    start --watch 'seed=1 size=4x4 four=10 goal=2048 play=LLUR'
    press Left Left Left Left Right i
    shows "Hint: ${words[$(field move "$(last 'new 1 play=L' hint)")]}" 'i +hint' 'm +review'
    shows_game '1 play=L'
}

@test "--four, --size and --daily reach the engine" {
    with SOURCE_DATE_EPOCH=1767225600 TZ=WEST5 # still 2025 there
    start --daily --four=50 --size 3x5
    shows 2025-12-31
    press Left Down Right Up
    shows_game '20251231 four=50 size=3x5 play=LDRU'
}

@test "themes differ, and NO_COLOR has no colour" {
    with LC_ALL=C.UTF-8 NO_COLOR=
    start --theme light
    eventually has '48;5;231m' -e
    shows ▆
    press t
    eventually has '48;5;233m' -e
    quit
    with NO_COLOR=1
    start
    lacks "$(screen -e)" '8;5;'
}

@test "large tiles are written out where there is room, and 8x8 fits 80x24" {
    local empty=/0,0,0,0,0,0,0,0
    start --watch "seed=0 board=1073741824,2,0,0,0,0,0,0$(repeat 6 $empty)/0,0,0,0,0,0,0,4 play=-"
    eventually tiles_are "2^30,2$(repeat 61 ,0),4"
    resize 140 24
    eventually tiles_are "1073741824,2$(repeat 61 ,0),4"
}

@test "a small window says so and takes no move; a narrow one drops the panel" {
    SIZE=29x11 start --seed 1
    shows 'too small' 'needs 30x11'
    # Ctrl-L redraws, which shows that the key before it has been read.
    terminal pipe-pane -t "$WINDOW:" 'cat >output'
    press Left C-l
    eventually grep -q 'too small' output
    resize 30 11
    shows 'Score 0 .* Moves 0' 'q quit'
    press Up
    shows_game '1 play=U'
}

row() { screen | sed -n "$1s/ *\$//p"; }
row_is() { same "$(row "$1")" "$2"; }

@test "a narrow window drops whole figures, sentences and words" {
    local game='seed=2 size=4x4 four=10 goal=2048' reply score moves
    game+=" play=$(field play "$(last "new $game play=$(repeat 28 LDRU)" export)")"
    reply=$(last "new $game") score=$(field score "$reply") moves=$(field moves "$reply")
    save_holds 'best size=4x4 four=10 score=20268' "game seconds=754 $game" 'game seconds=1 seed=9 play=L'
    SIZE=30x11 start
    eventually row_is 1 "Score $score  Moves $moves"
    eventually row_is 11 'Tab switches to your other...'
    resize 36 11
    eventually row_is 1 "Score $score  Best 20268  Moves $moves"
    resize 44 11
    shows "^Score $score  Best 20268  Moves $moves  1[23]:[0-9]{2}$"
}

@test "a narrow leaderboard cuts no seed and no character" {
    with LC_ALL=C.UTF-8
    ask 'new 123456789 play=LDRU' 'submit 李李李李李李李李李李李李李李'
    SIZE=40x11 start --seed 123456789
    press b
    eventually row_is 1 'Leaderboard  4x4, 10% fours'
    shows '^>  1 +[0-9]+  李李李李李李李李李李\.\.\. *$'
}

@test "Ctrl-Z gives the terminal back, and fg takes it again" {
    open_window env "${SETTINGS[@]}" bash --norc -i
    press "${PLAY[*]@Q} --seed 1" Enter
    shows Moves
    press C-z
    shows Stopped
    modes_are_normal
    press fg Enter
    shows Moves
    press Left
    shows_game '1 play=L'
    press q
    eventually modes_are_normal
    eventually test -f "$SAVE"
}

@test "bad options are named, as text" {
    misused() {
        run -2 "${PLAY[@]}" "${@:2}"
        contains "$output" "$1"
    }
    misused "unknown option '--colour'" --colour
    misused '--seed needs a value' --seed
    misused "not '1?quit'" --seed $'1\nquit'
    misused "not '?[31m'" --theme $'\e[31m'
    misused 'give one of them' --daily --seed 1
    misused '--line goes with' --line 2
    misused 'counts from 1' --watch x --line 0
    refused 'from 2 to 8' --size 9
    refused 'neither a game nor a file' --watch missing
    refused 'cannot watch that game' --watch 'seed=1 size=9x9 play=L'
    with ENGINE=missing
    refused "cannot find the engine 'missing'"
}

@test "with no terminal it says so, but --help and --version work" {
    run -2 "${PLAY[@]}" </dev/null
    contains "$output" 'needs a terminal'
    run -0 "${PLAY[@]}" --help
    contains "$output" --daily
    run -0 "${PLAY[@]}" --version
    same "$output" "2048-play $(field version "$(last version)")"
    printf '#!/bin/sh\nread -r _ && echo ok version=9.8.7\n' >later && chmod +x later
    same "$(ENGINE=./later "${PLAY[@]}" --version)" '2048-play 9.8.7'
}

@test "joined into one file, it finds the engine beside itself, or else on the PATH" {
    mkdir 'my bin'
    "$ROOT/examples/terminal/join" >'my bin/2048-play'
    ln -s "$ENGINE" 'my bin/2048-engine'
    PLAY[1]='my bin/2048-play'
    with ENGINE=
    start --seed 1
    shows_game 1
    mkdir tools
    mv 'my bin/2048-engine' tools
    with "PATH=$PWD/tools:$PATH"
    start --seed 2
    shows_game 2
}

@test "it finds an engine.exe" {
    mkdir bin
    "$ROOT/examples/terminal/join" >bin/2048-play
    PLAY[1]=bin/2048-play
    with ENGINE=
    ln -s "$ENGINE" engine.exe
    start --seed 1
    mv engine.exe bin/2048-engine.exe
    start --seed 2
    shows_game 2
}

@test "through symbolic links, it finds its parts and the build's engine" {
    mkdir -p 'the source' bin/games
    cp -R "$ROOT/examples" 'the source'
    ln -s "$ENGINE" 'the source/engine'
    ln -s '../the source/examples/play' bin/first
    ln -s ../first bin/games/second
    PLAY[1]=bin/games/second
    with ENGINE=
    start --seed 1
    shows_game 1
    rm -r 'the source/examples/terminal'
    refused "needs the folder 'terminal'"
}

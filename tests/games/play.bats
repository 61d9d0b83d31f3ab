# Tests the terminal game, examples/play: its keys, its screen, the leaderboard, and watching a
# game. terminal.bash runs it in tmux.
load terminal

# ENDED is a finished 2x2 game. nearly_ended starts it just before its last move, which is left.
ENDED='3 size=2 play=LLLRLULULL'

nearly_ended() {
    local game
    game=$(last "new $ENDED" undo export)
    save_holds "game seconds=0 ${game#ok }"
    start
}

@test "the terminal game moves by WASD, hjkl and arrows in either form of escape sequence" {
    start --seed 1
    shows_game 1
    press Left Down Right Up a s d w h j l k A
    type_text $'\eOB\e[1;5C\e[15~'
    shows_game '1 play=LDRULDRULDRULDR'
}

@test "the terminal game's panel shows the gain, the best score and a timer that ticks" {
    start --seed 1
    press Left Left Up Right # two 2s merge, then two more
    shows 'Score \+4 +8$' 'Best +8$' 'm +review' 'Time +0:(0[1-9]|[1-5].)'
}

@test "in the terminal game u undoes, r redoes, and n asks before it starts a new game" {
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

@test "the terminal game shows the engine's hint, and its autoplay runs until a key is pressed" {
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

@test "the terminal game slides tiles through places between cells, and leaves no trace" {
    start --watch 'seed=1 board=0,0,0,0/0,0,2,0/0,0,0,0/0,0,2,4 play=-'
    shows 'End of'
    local still
    still=$(board_picture)
    quit
    start --seed 1
    terminal pipe-pane -t "$WINDOW:" 'cat >output'
    press Right
    shows_game '1 play=R'
    # A tile at rest starts in one of four screen columns. A top edge that was drawn in a fifth
    # column therefore belongs to a tile that was sliding.
    on_the_way() { (($(grep -aoE '[0-9]+H.\[0;1m\+-' output | sort -u | wc -l) > 4)); }
    eventually on_the_way
    press Down
    shows 'Moves +2$'
    is_still() { same "$(board_picture)" "$still"; }
    eventually is_still
}

@test "the terminal game plays every key of a flood" {
    start --seed 3 --size 8
    type_text "$(repeat 100 $'\e[D\e[B\e[C\e[A')"
    shows_game "3 size=8 play=$(repeat 100 LDRU)"
}

@test "the terminal game announces a win once, and offers to go on" {
    start --seed 1 --goal 4
    press Left Left
    shows 'You made 4!'
    press Down Enter Up Right
    shows_game '1 play=LLUR'
    lacks "$(screen)" 'You made'
}

@test "the terminal game takes a name in any script, and shows the leaderboard by period" {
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

@test "the terminal game offers the last name used, obeys --scores, and can replay an entry" {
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

@test "the terminal leaderboard has one row for each name, and Enter replays that row's game" {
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

@test "the terminal game shows the seed only at game over, where u still undoes" {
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

@test "the terminal game can retry a failed submission, and asks before it drops the score" {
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

@test "play --watch takes a line or a file, and steps forwards and backwards" {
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

@test "play --watch takes a row of a results file, however that file was saved" {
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

@test "asking for a hint pauses a game that is being watched in the terminal" {
    local -A words=([L]=left [R]=right [U]=up [D]=down)
    start --watch 'seed=1 size=4x4 four=10 goal=2048 play=LLUR'
    press Left Left Left Left Right i
    shows "Hint: ${words[$(field move "$(last 'new 1 play=L' hint)")]}" 'i +hint' 'm +review'
    shows_game '1 play=L'
}

@test "the terminal game passes --four, --size and --daily on to the engine" {
    with SOURCE_DATE_EPOCH=1767225600 TZ=WEST5 # still 2025 there
    start --daily --four=50 --size 3x5
    shows 2025-12-31
    press Left Down Right Up
    shows_game '20251231 four=50 size=3x5 play=LDRU'
}

@test "the terminal game's themes have different colours, and NO_COLOR turns them off" {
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

@test "the terminal game writes large tiles in full where there is room, and 8x8 fits 80x24" {
    local empty=/0,0,0,0,0,0,0,0
    start --watch "seed=0 board=1073741824,2,0,0,0,0,0,0$(repeat 6 $empty)/0,0,0,0,0,0,0,4 play=-"
    eventually tiles_are "2^30,2$(repeat 61 ,0),4"
    resize 140 24
    eventually tiles_are "1073741824,2$(repeat 61 ,0),4"
}

@test "the terminal game takes no move in too small a window, and drops its panel in a narrow one" {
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

@test "in a narrow window the terminal game drops whole figures, sentences and words" {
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

@test "in a narrow window the terminal leaderboard cuts no seed and no character in half" {
    with LC_ALL=C.UTF-8
    ask 'new 123456789 play=LDRU' 'submit 李李李李李李李李李李李李李李'
    SIZE=40x11 start --seed 123456789
    press b
    eventually row_is 1 'Leaderboard  4x4, 10% fours'
    shows '^>  1 +[0-9]+  李李李李李李李李李李\.\.\. *$'
}

@test "Ctrl-Z in the terminal game restores the terminal, and fg resumes the game" {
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

@test "the terminal game names a bad option, and prints no control character from it" {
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

@test "the terminal game refuses to start without a terminal, but --help and --version work" {
    run -2 "${PLAY[@]}" </dev/null
    contains "$output" 'needs a terminal'
    run -0 "${PLAY[@]}" --help
    contains "$output" --daily
    run -0 "${PLAY[@]}" --version
    same "$output" "2048-play $(field version "$(last version)")"
    printf '#!/bin/sh\nread -r _ && echo ok version=9.8.7\n' >later && chmod +x later
    same "$(ENGINE=./later "${PLAY[@]}" --version)" '2048-play 9.8.7'
}

@test "the terminal game, joined into one file, finds the engine beside itself or on the PATH" {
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

@test "the terminal game finds an engine whose name ends in .exe" {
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

@test "the terminal game finds its parts and the built engine through symbolic links" {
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

# Tests the save file of the terminal game, examples/play, and the ways in which the program can
# end. A window is one running copy of the game, and several windows may share one save file.
# shellcheck disable=SC2034 # terminal.bash reads WINDOW and WINDOWS
load terminal

RULES='size=4x4 four=10 goal=2048'

play_a_little() {
    rm -f "$SAVE"
    start --seed 1
    press Left Left Up Right
    shows 'Moves +4$'
}

is_saved() { grep -x 'game seconds=[0-9]* seed=1 size=4x4 four=10 goal=2048 play=LLUR' "$SAVE"; }

@test "quitting the terminal game saves it, and the next start resumes it with its undo history" {
    play_a_little
    quit
    is_saved
    start
    shows Resumed 'Best +[1-9]'
    shows_game '1 play=LLUR'
    press u
    shows_game '1 play=LLU'
}

@test "the terminal game can redo undone moves after a restart, until another move is made" {
    play_a_little
    press Down u u u u u q
    ends 0
    start
    shows_game 1
    press r r r r r u u q
    ends 0
    same "$(saved_games)" "redo=RD seed=1 $RULES play=LLU"
    start
    press r
    shows_game '1 play=LLUR'
    press u Down q
    ends 0
    same "$(saved_games)" "seed=1 $RULES play=LLUD"
}

@test "the terminal game opens a save of format 2" {
    cp "$ROOT/tests/samples/play-v2" "$SAVE"
    start
    shows_game '1 play=LL'
    press r r r
    shows_game '1 play=LLURD'
    press Tab r
    shows_game '7 size=3x5 four=50 play=D'
}

@test "the terminal game syncs a new save to the disk before it replaces the old one" {
    mkdir tools
    # shellcheck disable=SC2016 # for that script
    printf '#!/bin/sh\ncat "$1" >synced; exit 1\n' >tools/sync
    chmod +x tools/sync
    with "PATH=$PWD/tools:$PATH"
    save_holds 'name Ann'
    start --seed 1
    press Left q
    ends 2
    contains "$(cat synced)" 'name Ann' play=L
    same "$(cat "$SAVE")" $'2048-play 1\nname Ann'
}

@test "Ctrl-C, SIGTERM and SIGHUP save the terminal game and restore the terminal" {
    play_a_little
    press C-c
    ends 130
    is_saved
    for signal in TERM:143 HUP:129; do
        play_a_little
        signal "${signal%:*}"
        ends "${signal#*:}"
        is_saved
    done
}

@test "closing the terminal saves the game" {
    play_a_little
    terminal kill-server
    WINDOWS=0
    eventually is_saved
}

@test "the terminal game is saved when its engine dies" {
    printf '#!/bin/sh\necho $$ >engine-pid\nexec "%s"\n' "$ENGINE" >mortal
    chmod +x mortal
    with ENGINE=./mortal
    play_a_little
    kill -KILL "$(cat engine-pid)"
    ends 2
    same "$(errors)" "2048-play: the engine './mortal' has stopped"
    is_saved
}

@test "starting the terminal game with other options keeps the saved game, and Tab returns to it" {
    play_a_little
    quit
    start --daily
    quit
    start --watch 'seed=1 size=4x4 four=10 goal=2048 play=D'
    quit
    start --seed 2 --size 3
    shows 'Tab switches' 'Best +0$'
    press Left Down Tab
    shows_game '1 play=LLUR'
    quit
    start --size 3
    shows_game '2 size=3 play=LD'
}

@test "the terminal game keeps what another window saved in the meantime" {
    play_a_little
    save_holds 'best size=4x4 four=10 score=500' 'game seconds=3 seed=9 play=L'
    quit
    is_saved
    contains "$(cat "$SAVE")" score=500 'seed=9 play=L'
}

@test "a terminal window in which nothing was played leaves the save file alone" {
    with SOURCE_DATE_EPOCH=1767225600 TZ=UTC0
    start --daily
    start --daily
    press Left Down t
    shows_game '20260101 play=LD'
    quit
    start
    start
    press Right
    shows_game '20260101 play=LDR'
    quit
    same "$(saved_games)" "seed=20260101 $RULES play=LDR"
    cp "$SAVE" copy
    for WINDOW in 1 3; do
        quit
        cmp "$SAVE" copy
    done
}

@test "two windows that play on from one save keep both games, and giving up drops only one" {
    save_holds "game seconds=1 seed=1 $RULES play=LL"
    start
    start
    start
    WINDOW=1 press Up t q
    WINDOW=1 ends 0
    WINDOW=2 press Right q
    WINDOW=2 ends 0
    press n y q
    ends 0
    same "$(saved_games)" "seed=1 $RULES play=LLR"$'\n'"seed=1 $RULES play=LLU"
    grep -x 'theme light' "$SAVE"
    start
    press Tab
    shows_game '1 play=LLU'
    press n y q
    ends 0
    same "$(saved_games)" "seed=1 $RULES play=LLR"
}

@test "terminal windows that are closed at the same moment all save their games" {
    local size
    for size in 3 4 5 6; do launch --seed 1 --size $size; done
    for WINDOW in 1 2 3 4; do
        shows Score
        press Left Down Right
    done
    for WINDOW in 1 2 3 4; do shows 'Moves +[23]$'; done
    terminal kill-server
    WINDOWS=0
    all_saved() { same "$(saved_games | cut -d ' ' -f 2 | sort | xargs)" "$(echo size={3x3,4x4,5x5,6x6})"; }
    eventually all_saved
    same "$(ls "${SAVE%/*}")" play
}

# Makes the next window that saves hang just before its rename, while it holds the lock, until the
# folder `stalled` is removed. It also makes `sleep` return at once, so other windows soon stop
# waiting for the lock.
stall_next_rename() {
    mkdir tools
    cat >tools/mv <<END
#!/bin/sh
mkdir once 2>/dev/null && mkdir stalled && while [ -d stalled ]; do "$(command -v sleep)" 0.02; done
exec "$(command -v mv)" "\$@"
END
    echo '#!/bin/sh' >tools/sleep
    chmod +x tools/*
    with "PATH=$PWD/tools:$PATH"
}

@test "a window that hangs with the save's lock neither blocks another nor overwrites its game" {
    stall_next_rename
    play_a_little
    press q
    eventually test -d stalled
    start --seed 2
    press Down q
    ends 0
    same "$(saved_games)" "seed=2 $RULES play=D"
    rmdir stalled
    WINDOW=1 ends 0
    same "$(saved_games)" "seed=1 $RULES play=LLUR"$'\n'"seed=2 $RULES play=D"
}

@test "the save's lock from a killed window is removed, and its half-written text is ignored" {
    save_holds 'game seconds=3 seed=9 play=L'
    printf '2048-play 1\ngame sec' >"$SAVE.lock.$HOSTNAME.$(sh -c 'echo $$')"
    start --seed 1
    press Left q
    ends 0
    same "$(saved_games)" "seed=1 $RULES play=L"$'\nseed=9 play=L'
    same "$(ls "${SAVE%/*}")" play
}

mode_of() { find "$1" -prune -perm "$2" | grep .; }

@test "the terminal game's save keeps its symbolic link and mode, and new folders are private" {
    mkdir 'dot files'
    touch 'dot files/save'
    chmod 640 'dot files/save'
    ln -s save 'dot files/link'
    ln -s "$PWD/dot files/link" "$SAVE"
    start --seed 1
    press Left q
    ends 0
    [ -L "$SAVE" ]
    [ -L 'dot files/link' ]
    mode_of 'dot files/save' 640
    same "$(saved_games)" "seed=1 $RULES play=L"
    rm -r "$HOME/.local"
    start --seed 1
    press Left q
    ends 0
    for folder in .local .local/state .local/state/2048-engine; do mode_of "$HOME/$folder" 700; done
}

@test "the terminal game reads a save with other line endings, a byte-order mark or blank lines" {
    local sample=$ROOT/tests/samples/play-v1 file
    { printf '\xef\xbb\xbf' && sed $'s/$/ \r/; 3s/^/\t/' "$sample" && echo; } >crlf
    tr '\n' '\r' <"$sample" >cr
    printf %s "$(cat "$sample")" >unended
    for file in crlf cr unended; do
        cp $file "$SAVE"
        start --theme light
        quit
        same "$(sed 1d "$SAVE" | sort)" "$(sed 1d "$sample" | sort)"
    done
}

@test "the terminal game opens a save of format 1, under XDG_STATE_HOME" {
    mkdir -p state/2048-engine
    cp "$ROOT/tests/samples/play-v1" state/2048-engine/play
    with "XDG_STATE_HOME=$PWD/state"
    start
    shows 'Best +20268$' 'Time +12:[3-5]' 'Moves +971$'
    press Tab
    shows 'Best +96$'
    shows_game '7 size=3x5 four=50 play=LDRU'
    quit
    contains "$(cat state/2048-engine/play)" 'theme light' 'name Zoë' score=20268 seed=2026
}

@test "the terminal game refuses a damaged or newer save, and leaves it as it is" {
    local line
    # shellcheck disable=SC2016 # it must stay text
    for line in 'best size=4x4 four=10 score=x[$(touch ran)]' 'game seconds=08 seed=1 play=L' \
        $'game seconds=1 seed=1 play=L\rsubmit x' $'name \e[2J' $'name \xff'; do
        save_holds 'theme dark' "$line" 'name Ann'
        cp "$SAVE" copy
        refused 'damaged at line 3'
        cmp "$SAVE" copy
    done
    [ ! -e ran ]
    save_holds 'game seconds=1 seed=1 size=9x9 play=L'
    refused 'damaged game'
    echo '2048-play 3' >"$SAVE"
    refused 'newer version'
    same "$(cat "$SAVE")" '2048-play 3'
}

@test "the terminal game prints a game that it cannot save" {
    play_a_little
    echo '2048-play 3' >"$SAVE"
    press q
    ends 2
    contains "$(errors)" 'newer version' play=LLUR
    same "$(cat "$SAVE")" '2048-play 3'
    play_a_little
    rmdir "${SAVE%/*}"
    touch "${SAVE%/*}"
    press C-c
    ends 2
    contains "$(errors)" "cannot write $SAVE" 'seed=1 size=4x4 four=10 goal=2048 play=LLUR'
}

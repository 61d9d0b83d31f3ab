# Tests the leaderboard: `submit`, `top` and the scores file. The expected scores come from the
# golden replays, where seed 42 has 8 points after LDRU and 0 after L.
load ../helpers

setup() {
    isolate
    export XDG_DATA_HOME=$PWD/data TZ=UTC
    SCORES=data/2048-engine/scores
}

# enter NAME [GAME]: submits the game under that name, and prints the reply.
enter() { last "new ${2:-42 play=LDRU}" "submit $1"; }

# names OPTION...: the names that top shows, with | between them.
names() { ask "top $*" | grep '^entry ' | cut -d = -f 8- | paste -s -d '|' -; }

@test "submit ranks a game, top shows the best first, and a tie goes to the earlier" {
    export SOURCE_DATE_EPOCH=86400
    same "$(enter Low '42 play=L')" 'ok rank=1 entries=1 added=1'
    same "$(enter Ann)" 'ok rank=1 entries=2 added=1'
    same "$(enter Bo)" 'ok rank=2 entries=3 added=1'
    same "$(names)" 'Ann|Bo|Low'
    same "$(ask 'top 1')" 'entry rank=1 score=8 max=8 moves=4 date=1970-01-02 seed=42 name=Ann
ok entries=3 skipped=0 size=4x4 four=10 period=all'
}

@test "top agrees with sort over many games" {
    local seed
    for seed in {1..120}; do printf 'new %d size=2 play=%s\nsubmit %d\n' "$seed" LDRULDRULDRULDRU "$seed"; done |
        "$ENGINE" --strict | sed -n 's/.* score=\([0-9]*\) .* seed=\(.*\)/\1 \2/p' >played
    same "$(wc -l <played)" 120
    same "$(names 25 size=2)" "$(sort -k1,1nr -k2,2n played | head -n 25 | cut -d ' ' -f 2 | paste -s -d '|' -)"
}

@test "submitting the same game under the same name adds nothing, and keeps its rank" {
    enter Ann && enter Bo && enter Cy
    cp "$SCORES" before
    same "$(enter Bo '42 play=LLDRU')" 'ok rank=2 entries=3 added=0'
    cmp before "$SCORES"
}

@test "each size and chance of a 4 has its own leaderboard, and top seed= narrows it" {
    enter Classic && enter Other '1 play=L'
    contains "$(enter Small '42 size=3x4 play=LD')" 'rank=1 '
    contains "$(enter Fours '42 four=50 play=L')" 'rank=1 '
    same "$(names)/$(names size=3x4)/$(names size=4x3)/$(names four=50)/$(names seed=1)" \
        'Classic|Other/Small//Fours/Other'
}

@test "top name= shows one player's entries, with their ranks in the whole table" {
    enter 'Ann Lee' '42 play=L' && enter Bo && enter 'Ann Lee' && enter Cy && enter Ann '42 play=L'
    enter Small '42 size=3 play=LDRULDRU'
    same "$("$ENGINE" -c 'top name="Ann Lee"' --fields rank,score)" $'2 8\n4 0'
    same "$("$ENGINE" -c 'top 1 name=Ann period=all' --fields rank,name)" '5 Ann'
    contains "$(last 'top 1 name="Ann Lee"')" 'ok entries=2 '
    same "$(ask 'top name=ann')" 'ok entries=0 skipped=0 size=4x4 four=10 period=all'
    fails bad-argument 'in quotes' 'top name=Ann Lee'
    fails bad-argument 'empty' 'top name=""'
}

@test "top name= takes any name: a doubled quote stands for itself, and brackets hold spaces" {
    enter $'Bob "B" O\'Neil' && enter 'Ann Lee' && enter '[bot]' && enter '"' && enter '[a] (b)'
    same "$(names $'name="Bob ""B"" O\'Neil"')" $'Bob "B" O\'Neil'
    same "$(names $'name=\'Bob "B" O\'\'Neil\'')" $'Bob "B" O\'Neil'
    same "$(names 'name=[Ann Lee]')/$(names 'name=(Ann Lee)')" 'Ann Lee/Ann Lee'
    same "$(names 'name="[bot]"')/$(names 'name=""""')/$(names 'name=[a] (b)')" '[bot]/"/[a] (b)'
    fails bad-argument 'double a quote' 'top name="Bob "B""'
}

@test "top unique=yes keeps each name's best entry, and ranks only those entries" {
    local seed count
    for seed in {1..90}; do
        printf 'new %d size=2 play=%s\nsubmit p%d\n' "$seed" LDRULDRULDRULDRU $((seed * seed % 23))
    done | "$ENGINE" --strict --fields score,seed | awk '{ print $0, "p" $2 * $2 % 23 }' |
        sort -k1,1nr -k2,2n | awk '!seen[$3]++ { print ++rank, $0 }' >best
    same "$(wc -l <best)" 12
    for count in 1 5 100; do
        same "$("$ENGINE" -c "top $count size=2 unique=yes" --fields rank,score,seed,name)" \
            "$(head -n "$count" best)"
    done
    contains "$(last 'top 2 size=2 unique=yes')" 'ok entries=12 '
    same "$("$ENGINE" -c 'top size=2 unique=yes name=p4' --fields rank,score,seed,name)" "$(grep 'p4$' best)"
    fails bad-argument 'no or yes' 'top unique=1'
}

@test "top's periods are the local day, the week from Monday, and the month" {
    export TZ=AEST-10
    local monday=1767535200 # 2026-01-05 00:00 there
    SOURCE_DATE_EPOCH=$((monday - 4 * 86400 - 1)) enter December
    SOURCE_DATE_EPOCH=$((monday - 1)) enter Sunday
    SOURCE_DATE_EPOCH=$monday enter Monday
    SOURCE_DATE_EPOCH=$((monday + 86400)) enter Tuesday
    export SOURCE_DATE_EPOCH=$((monday + 86399))
    same "$(names period=day)" Monday
    same "$(names period=week)" 'Monday|Tuesday'
    same "$(names period=MONTH)" 'Sunday|Monday|Tuesday'
    same "$(names period=all)" 'December|Sunday|Monday|Tuesday'
    same "$(SOURCE_DATE_EPOCH=$((monday - 1)) names period=week)" 'December|Sunday'
    same "$(TZ=UTC names period=day)" Tuesday
    fails bad-argument 'day, week, month or all' 'top period=year'
    SOURCE_DATE_EPOCH=soon fails bad-argument SOURCE_DATE_EPOCH 'top period=day'
}

@test "top period=day covers 23 hours on the day when the clocks go forward" {
    export TZ=CET-1CEST,M3.5.0,M10.5.0/3
    local sunday=1774738800 # 2026-03-29 00:00 there
    SOURCE_DATE_EPOCH=$((sunday + 23 * 3600 - 1)) enter Late
    SOURCE_DATE_EPOCH=$((sunday + 23 * 3600)) enter Next
    same "$(SOURCE_DATE_EPOCH=$sunday names period=day)" Late
}

@test "top games=yes gives an entry's game as export does" {
    enter Ann '42 goal=64 play=LDRU'
    contains "$(ask 'top games=yes')" ' seed=42 size=4x4 four=10 goal=64 play=LDRU name=Ann'
}

@test "submit refuses a given board, a forced spawn or a game with no move, and stores nothing" {
    fails refused 'given board' 'new board=2,2/0,0 play=L' 'submit Ann'
    fails refused 'forced spawn' 'new 42 play=L@3,3:2D' 'submit Ann'
    fails refused 'no move' 'new 42' 'submit Ann'
    [ ! -e data ]
    contains "$(last 'new 42 play=LD@0,3:2' undo 'submit Ann')" 'ok rank=1'
}

@test "submit takes the rest of the line as the name, in any script, but no control character" {
    local name good=('Zoë #1' '李 白' 'ليلى' '👩‍🚀' 'x name=y check=00000000' '"%s"')
    for name in "${good[@]}"; do enter "  $name "; done
    same "$(names)" "$(IFS='|' && echo "${good[*]}")"
    for name in $'a\033[2J' $'a\tb' $'a\xc2\x9b' $'a\x7f' $'a\xe2\x80\xaeb'; do
        fails bad-argument 'control character' 'new 42 play=L' "submit $name"
    done
    fails bad-argument 'not UTF-8' 'new 42 play=L' $'submit Zo\xeb'
    fails bad-argument 'a name is needed' 'new 42 play=L' 'submit  '
}

@test "scores live in --scores, else under XDG_DATA_HOME, else under HOME" {
    printf 'new 1 play=L\nsubmit Ann\n' >input
    "$ENGINE" --scores mine input
    XDG_DATA_HOME=relative "$ENGINE" input
    "$ENGINE" input
    same "$(find . -type f ! -name input | sort | xargs)" \
        "./$SCORES ./home/.local/share/2048-engine/scores ./mine"
    XDG_DATA_HOME='' HOME='' fails io '--scores FILE' top
}

@test "top skips and counts edited, damaged and torn lines of the scores file, and keeps the rest" {
    for name in Ann Edited Escape Bo Torn; do enter "$name"; done
    sed -e '/Edited/s/score=8/score=8000/' -e $'s/Escape/\033[2J/' -e $'/Bo/i\\\n\xff junk' "$SCORES" >edited
    head -c $(($(wc -c <edited) - 5)) edited >"$SCORES"
    same "$(enter Cy)" 'ok rank=3 entries=3 added=1'
    same "$(names)" 'Ann|Bo|Cy'
    contains "$(last top)" 'entries=3 skipped=4 '
}

@test "a name in the scores file may be corrected by hand, and blanks around it are dropped" {
    enter Anne
    sed 's/name=Anne/name= Ann  /' "$SCORES" >edited && mv edited "$SCORES"
    same "$(names)" Ann
}

# check_of TEXT: computes the checksum of a line in the scores file, as the manual defines it.
check_of() {
    local hash=${#1} word=0 i byte
    for ((i = 0; i <= ${#1}; i++)); do
        printf -v byte %d "'${1:i:1}"
        word=$((word | byte << i % 8 * 8))
        ((i % 8 == 7 || i == ${#1})) || continue
        hash=$(((hash ^ word) * 0x9E3779B97F4A7C15)) word=0
        hash=$((hash ^ (hash >> 32 & 0xFFFFFFFF)))
    done
    printf %08x $((hash & 0xFFFFFFFF))
}

# forge NAME SCORE PLAY: adds a line with a valid checksum, whether or not PLAY gives that score.
forge() {
    local start="score=$2 time=1 seed=42 size=4x4 four=10 goal=2048 play=$3"
    echo "$start name=$1 check=$(check_of "$start")" >>"$SCORES"
}

@test "a forged score with a valid checksum takes up a rank, but top does not show it" {
    enter Ann '42 play=L'
    forge Honest 8 LDRU && forge Boaster 9000 LDRU && forge Null 8 LLDRU && forge Letters 8 LXDRU
    same "$("$ENGINE" -c top --fields rank,name | xargs)" '2 Honest 5 Ann'
    contains "$(last top)" 'entries=5 skipped=3 '
    same "$("$ENGINE" -c 'top name=Ann' --fields rank)" 5
    same "$("$ENGINE" -c 'top name=Ann unique=yes' --fields rank)" 5
    same "$(enter Bo)" 'ok rank=5 entries=6 added=1'
}

@test "top replay=N shows a game of more than N moves unchecked, with no largest tile" {
    enter Ann '42 play=L'
    forge Unplayable 9000 LLLL
    same "$("$ENGINE" -c 'top replay=3' --fields score,max,moves | xargs)" '9000 - 4 0 4 1'
    same "$(names replay=4)" Ann
}

@test "a long game of another size hides no entry from top, even if its line has no ending" {
    enter Ann && enter Long "1 size=8 play=$(repeat 40000 LDRU)" && enter Bo
    enter Last "2 size=8 play=$(repeat 40000 LDRU)"
    printf %s "$(cat "$SCORES")" >unended && mv unended "$SCORES"
    same "$(enter Cy)" 'ok rank=3 entries=3 added=1'
    same "$(names)/$(names size=8 replay=0 | tr '|' '\n' | sort | xargs)" 'Ann|Bo|Cy/Last Long'
    contains "$(last top)" ' skipped=0 '
}

@test "a scores file of a newer format, or another kind of file, gets err io and is left alone" {
    local first
    mkdir -p "${SCORES%/*}"
    for first in '# 2048-engine scores, format 2:newer' 'Dear diary:first line'; do
        echo "${first%:*}" | tee before >"$SCORES"
        fails io "${first#*:}" top
        fails io "${first#*:}" 'new 42 play=L' 'submit Ann'
        cmp before "$SCORES"
    done
    rm "$SCORES" && mkfifo "$SCORES"
    fails io 'not an ordinary file' top
    rm "$SCORES" && mkdir "$SCORES"
    fails io 'Is a directory' top
}

@test "a scores file of format 1 opens and takes more entries, also as editors save it" {
    need iconv
    local sample=$ROOT/tests/samples/scores-1.txt form
    mkdir -p "${SCORES%/*}" forms
    cp "$sample" forms/plain
    { printf '\xef\xbb\xbf\n' && sed $'s/$/ \r/' "$sample"; } >forms/windows
    printf %s "$(cat "$sample")" >forms/unended
    { printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE "$sample"; } >forms/utf16le
    { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE "$sample"; } >forms/utf16be
    for form in forms/*; do
        cp "$form" "$SCORES"
        enter 🎲
        same "$(names)/$(names size=3 four=50)" 'Ann|🎲|Zoë #1/李白'
        contains "$(last top)" skipped=0
    done
}

@test "submit writes to the scores file that an editor saved while it waited for the lock" {
    need python3
    [ -r /proc/locks ] || skip_without /proc/locks
    enter Ann
    python3 - "$SCORES" <<'END'
import fcntl, os, shutil, subprocess, sys, time
with open(sys.argv[1], "a") as held:
    shutil.copy(sys.argv[1], "edited")
    fcntl.lockf(held, fcntl.LOCK_EX)
    engine = subprocess.Popen(os.environ["ENGINE"], stdin=subprocess.PIPE)
    engine.stdin.write(b"new 42 play=L\nsubmit Bo\n")
    engine.stdin.close()
    while engine.poll() is None and f" {engine.pid} " not in open("/proc/locks").read():
        time.sleep(0.01)
    os.rename("edited", sys.argv[1])
engine.wait()
END
    same "$(names)" 'Ann|Bo'
}

@test "eight engines that submit at once, some killed midway, lose no acknowledged entry" {
    local rival seed pids=() stored
    for rival in {1..8}; do
        for seed in {1..200}; do printf 'new %d play=LDRU\nsubmit %d-%d\n' "$seed" "$rival" "$seed"; done |
            "$PROGRAMS/support/trickle" | "$ENGINE" >"replies$rival" &
        pids+=($!)
    done
    for rival in 1 2 3; do
        eventually grep -q rank= "replies$rival"
        kill -KILL "${pids[rival - 1]}" 2>/dev/null || true
    done
    wait "${pids[@]}" 2>/dev/null || true
    for rival in {1..8}; do
        [ "$rival" -le 3 ] || same "$(grep -c 'rank=' "replies$rival")" 200
        seq -f "$rival-%g" "$(grep -c 'rank=' "replies$rival")"
    done | sort >acknowledged
    stored=$(sed -n 's/.* name=\(.*\) check=.*/\1/p' "$SCORES" | sort)
    same "$(comm -23 acknowledged - <<<"$stored")" ''
    contains "$(last top)" "entries=$(wc -l <<<"$stored") skipped=0 "
}

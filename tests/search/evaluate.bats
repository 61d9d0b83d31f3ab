# Tests `evaluate`, which gives hints for many boards at once. The expected values come from asking
# `hint` about each board in turn.
load ../helpers

# by_hint CELLS AREA RULES OPTIONS: prints the reply that `evaluate` should give. AREA is the number
# of cells in one board.
by_hint() {
    fold -w "$2" <<<"$1" | sed "s/.*/new cells=& $3\\"$'\n'"hint $4/" | "$ENGINE" | awk '
        / unit=/ {
            moves = moves substr($2, 6)
            for (i = 4; i <= 7; i++) values = values sprintf("%06x", substr($i, index($i, "=") + 1))
            unit = $8
        }
        END { print "ok move=" moves " value=" values " " unit }'
}

@test "evaluate gives what hint gives, for lanes and given boards, on any number of threads" {
    while read -r area depth rules; do
        depth=${depth#-}
        lanes=("batch 40 7 $rules" "step $(repeat 10 LRUD)" "step $(repeat 10 ULDR)")
        cells=$(field cells "$(last "${lanes[@]}")")
        expected=$(by_hint "$cells" "$area" "$rules" "$depth")
        same "$(last "${lanes[@]}" "evaluate $depth")" "$expected"
        same "$("$ENGINE" --threads 3 <<<"evaluate cells=$cells $rules $depth")" "$expected"
    done <<END
16 - four=10
16 depth=1 four=50
12 depth=2 size=4x3
6 - size=2x3
30 depth=1 size=5x6
END
}

@test "evaluate gives a lost board no move, and reads cells in either case" {
    contains "$(last 'evaluate cells=1221 size=2')" "ok move=- value=$(repeat 24 0) "
    same "$(last 'evaluate cells=bBa0000000000001')" "$(by_hint bba0000000000001 16 '' '')"
}

@test "evaluate refuses bad arguments, and too much work" {
    fails no-game 'cells=DIGITS' evaluate
    fails bad-argument 'size goes with cells' 'batch 2 1' 'evaluate size=3'
    fails bad-argument 'four goes with cells' 'batch 2 1' 'evaluate four=50'
    fails bad-argument '' 'evaluate cells=123'
    fails bad-argument '' 'evaluate cells=11.1 size=2'
    fails bad-argument '1 to 12' 'batch 2 1' 'evaluate depth=0'
    fails limit 'at a time, or a smaller depth' 'batch 65536 1' 'evaluate depth=12'
}

@test "stop interrupts evaluate" {
    same "$(ask 'batch 65536 1' 'evaluate depth=4' stop | tail -n 2 | cut -d' ' -f1,2)" $'err stopped\nok'
}

@test "evaluate at once refuses many boards that would each need an exact table of their own" {
    cells=$(repeat 16384 c1000000d1000000e1000000f1000000)
    fails limit 'same large tiles together' "evaluate size=2x4 cells=$cells"
    fails limit 'same large tiles together' "evaluate cells=$(repeat 16384 edcb789a11000000edcb89a711000000)"
    contains "$(last "evaluate size=2x3 cells=$(repeat 16384 c10000)$(repeat 16384 d10000)")" unit=millipoints
}

@test "evaluate marks the boards whose values lack their size's unit, and only if some do" {
    local usual=0012000312451367 outlandish=gfed9abc87211100
    contains "$(last "evaluate depth=1 cells=$usual$outlandish$usual")" ' unit=none unitless=010'
    lacks "$(last "evaluate depth=1 cells=$usual$usual")" unitless
    lacks "$(last "evaluate depth=1 size=2x8 cells=$usual")" unitless
    for format in text json; do
        printf '%s\n' "format $format" "evaluate depth=1 cells=$usual$outlandish" | "$ENGINE" --record $format.replay
        "$ENGINE" verify --engine "'$ENGINE' | sed -uE 's/(unitless.*)01/\\111/'" $format.replay
        run -1 "$ENGINE" verify --engine "'$ENGINE' | sed -uE 's/(unitless.*)01/\\1011/'" $format.replay
    done
}

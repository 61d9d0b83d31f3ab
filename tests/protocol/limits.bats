# Tests each limit in docs/formats.md, at the limit and just past it. The engine runs under caps on
# memory and processor time. The caps are generous: they catch a blow-up, and are no benchmark.
load ../helpers

LINE=$((64 << 20))

# capped MEBIBYTES ARGUMENT...: runs the engine with that much address space.
capped() { (ulimit -t 120 -v $(($1 * 1024)) && exec "$ENGINE" "${@:2}"); }

# edge BELOW ABOVE COMMAND: the command succeeds with BELOW in place of its %s, and is refused with
# ABOVE.
edge() {
    run -1 capped 256 <<<"new board=2,0/0,0
${3/\%s/$1}
${3/\%s/$2}"
    same "$(grep -E '^(ok|err)' <<<"$output" | cut -c 1-16 | sed 's/^ok.*/ok/' | xargs)" \
        'ok ok err bad-argument'
}

fill() { head -c "$1" /dev/zero | tr '\0' "$2"; }

@test "each command takes an argument at its limit, and refuses one just past it" {
    edge 8 9 'new 1 size=%s'
    edge 2x8 1x8 'new 1 size=%s'
    edge 100 101 'new 1 four=%s'
    edge 1073741824 2147483648 'new 1 goal=%s'
    edge 1073741824 2147483648 'new board=%s,0/0,0'
    edge u v 'new cells=%s000'
    edge 1000000000000000 1000000000000001 'new cells=1000 score=%s'
    edge 18446744073709551615 18446744073709551616 'new %s'
    edge 0xffffffffffffffff 0x10000000000000000 'new %s'
    edge 18446744073709551615 18446744073709551616 'undo %s'
    edge 12 13 'hint depth=%s'
    edge 10000000 10000001 'playout %s length=1'
    edge 1000000 1000001 'playout 1 length=%s'
    edge 65536 65537 'batch %s 1'
    edge 1000 1001 'top %s'
    contains "$(last 'new 1 play=L' "submit $(repeat 64 x | sed 's/x/語/g')")" 'ok rank=1'
    fails bad-argument 'at most 64 characters' 'new 1 play=L' "submit $(repeat 65 x)"
    run -0 capped 256 --threads 256 <<<$'new 1\nplayout 50000'
    same "$output" "$(ask 'new 1' 'playout 50000')"
    run -2 capped 256 --threads 257 </dev/null
}

@test "a line of 64 MiB is answered, and one byte more is err limit" {
    run -1 capped 128 < <(
        printf 'new 1' && fill $((LINE - 5)) ' ' && printf '\r\n'
        printf 'new 2' && fill $((LINE - 4)) ' ' && printf '\r\nexport'
    )
    same "${#lines[@]}" 3
    contains "${lines[1]}" 'err limit line 2: ' '64 MiB'
    contains "${lines[2]}" 'ok seed=1 '
}

@test "a line far past 64 MiB is err limit without being stored, as is one too big for memory" {
    run -1 capped 128 < <(fill $((4 * LINE)) x && printf '\nquit')
    same "${lines[0]:0:17} ${lines[1]}" 'err limit line 1: ok'
    run -1 capped 24 < <(fill $((LINE / 2)) x && printf '\nquit')
    contains "${lines[0]}" 'err limit line 1: ' memory
    same "${lines[1]}" ok
}

@test "huge lines of one word, brackets, commas, zeros or options each get one short reply" {
    local size=$((16 << 20)) shape
    for shape in ':x' 'new :0' 'new board=:[' 'new board=:,' 'new board=:/' 'new cells=:1' \
        'new 1 :=' 'new 1 size=:"' 'move :,' 'move :L' 'move L@:0' 'submit :x' 'help :x'; do
        run capped 128 < <(printf 'new 1 play=L\n%s' "${shape%:*}" && fill "$size" "${shape##*:}")
        same "$shape ${#lines[@]} $((status < 2 && ${#output} < 500))" "$shape 2 1"
    done
    run -1 capped 128 < <(printf 'new 1 ' && repeat 1000000 'four=1 ')
    contains "$output" 'given twice'
}

@test "a game holds 60,000,000 characters of moves, and not one more" {
    "$PROGRAMS/support/long_game" 60000000 >list
    {
        printf 'new 1 size=8 play=' && cat list
        printf '\nmove LRUD\nundo\nmove LRUD\nredo\nexport\n'
    } | capped 192 >replies || true
    same "$(head -n 5 replies | cut -c 1-9 | xargs)" 'ok board= err limit ok board= err limit ok board='
    contains "$(sed -n 5p replies)" redone=1
    { printf 'ok seed=1 size=8x8 four=10 goal=2048 play=' && cat list && echo; } | cmp - <(tail -n 1 replies)
}

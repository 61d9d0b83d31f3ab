# Tests `bench`. Its signature is a checksum of the work that it did, so it must be the same on
# every machine. tests/samples/signatures.txt holds the expected signatures.
load ../helpers

pinned() { sed -n "s/^$1 /signature /p" "$ROOT/tests/samples/signatures.txt"; }

@test "bench names its kernel, gives a rate for each part, and prints the pinned signature" {
    run -0 "$ENGINE" bench
    [[ ${lines[0]} =~ ^kernel\ +(avx512|avx2|sse2|neon|portable)$ ]]
    same "$(grep -cE '^[a-z]+ +[1-9][0-9]* .* a second$' <<<"$output")" 6
    same "${lines[7]}" "$(pinned full)"
}

@test "bench --quick prints its pinned signature on the portable kernel and three threads" {
    ENGINE_KERNEL=portable run -0 "$ENGINE" bench --quick --threads 3
    same "${lines[0]}" 'kernel    portable'
    same "${lines[7]}" "$(pinned quick)"
}

load helpers

@test "every C unit test passes" {
    local source
    for source in "$ROOT"/tests/unit/*_test.c; do
        echo "$source"
        "$PROGRAMS/unit/$(basename "$source" .c)"
    done
}

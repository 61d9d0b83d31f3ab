# Each command's row in the table of lib/commands/commands.c describes its reply. These tests check
# that the manual and both packages' types agree with the table, and that the tools learn of a new
# reply from the table alone.
load ../replay/replay

# against CHECK [SCRIPT]: runs that check of schema.py on the table, after the sed script has edited
# the table. The edits show that the check can fail.
against() {
    need python3
    "$PROGRAMS/support/schema" | sed "${2:-}" | python3 -B "$BATS_TEST_DIRNAME/schema.py" "$1"
}

RENAMED='s/"name": "undone"/"name": "gone"/'
NULLABLE='/"odds"/s/"nullable": false/"nullable": true/'

@test "the manual shows each reply's lines and fields, and no others" {
    run -0 against manual
    same "$output" ''
    contains "$(against manual "$RENAMED")" 'undo: the manual lacks gone' 'undo: the manual shows ok with'
}

@test "the Python package's reply types match the table of commands" {
    run -0 against python
    same "$output" ''
    contains "$(against python "$RENAMED; $NULLABLE")" 'table has gone' 'odds, ok: goal is'
}

@test "the JavaScript package's reply types match the table of commands" {
    PATH=$ROOT/.build/node/node_modules/.bin:$PATH
    need node tsc
    against typescript >right.mts
    against typescript "$RENAMED; $NULLABLE" >wrong.mts
    run tsc --noEmit --strict --skipLibCheck --module nodenext --lib es2022,dom right.mts wrong.mts
    lacks "$output" right.mts
    same "$(grep -c '^wrong.mts' <<<"$output")" 2
}

# Builds ./grown, an engine with a new command, `rows`, and a new field in `hint`, `plan`. Only
# their handlers and their rows in the table are edited.
grow_engine() {
    local build=$PROGRAMS/.. compile objects=() source
    read -ra compile <"$build/flags"
    need "${compile[0]}"
    cat >handler <<'END'
static bool command_rows(Interpreter *engine, Text arguments) {
    (void)arguments;
    const CoreBoard *board = &engine->game->now.core.board;
    reply_lines(&engine->reply);
    for (uint64_t row = 0; row < board->rows; row++) {
        reply_line(&engine->reply, "row");
        reply_number(&engine->reply, "index", row);
        reply_number(&engine->reply, "first", core_value(board->cells[row * board->columns]));
        reply_text(&engine->reply, "label", text_of("row #1 or so"));
    }
    reply_ok(&engine->reply);
    return true;
}
END
    cat >row <<'END'
    {"rows", "", command_rows, NEEDS_GAME, .example = "rows", .summary = "list the rows", .details = "",
     .reply = REPLY(LINE("row", NUMBER("index"), NUMBER("first"), TEXT("label")), PLAIN_OK)},
END
    sed -e '/---- The table ----/r handler' -e '/^const Command commands/r row' \
        -e '/^ *WORD("unit", VARIES)))},$/s/)))}/), WORD("plan", VARIES)))}/' "$ROOT/lib/commands/commands.c" >commands.c
    sed '/hint_unit_name(hint.unit)/a\
    reply_word(reply, "plan", text_of("Corner-1"));' "$ROOT/lib/commands/advice.c" >advice.c
    for source in $(cd "$ROOT" && echo engine.c core.c lib/*/*.c); do
        [[ $source == lib/@(train/*|commands/commands.c|commands/advice.c) ]] ||
            [ ! -e "$build/${source%.c}.o" ] || objects+=("$build/${source%.c}.o")
    done
    "${compile[@]}" -O0 -I"$ROOT" -I"$ROOT/lib" commands.c advice.c "${objects[@]}" -lm -o grown
}

@test "a new command or field needs only its handler and row to work with --fields and verify" {
    write commands 'new board=2,4/8,0' hint 'format json' hint
    "$ENGINE" --record old.replay commands
    grow_engine
    ENGINE=$PWD/grown

    run -0 "$ENGINE" verify old.replay "$ROOT/tests/samples/advice-1.replay"
    same "$("$ENGINE" -c 'new board=2,4/8,0' -c rows --fields first,label)" $'2 row #1 or so\n8 row #1 or so'
    same "$("$ENGINE" -c 'new 1 size=2' -c hint --fields plan)" Corner-1

    write commands 'new board=2,4/8,0' rows hint 'format json' rows hint
    run -0 "$ENGINE" --record new.replay commands
    contains "$output" '{"kind":"row","index":1,"first":8,"label":"row #1 or so"}' '"plan":"Corner-1"}'
    passes new.replay
    sed s/Corner-1/edge/ new.replay >other-plan.replay
    run -0 "$ENGINE" verify other-plan.replay
    sed s/=Corner-1/=7/ new.replay >no-word.replay
    run -1 "$ENGINE" verify no-word.replay
    contains "$output" 'plan differs'

    # A stale line is rewritten, even where it is left under another command.
    sed 's/first=2/first=4/; s/"first":8/"first":2/; s/^ok move=.*/row index=5 first=? label=a # b\
&/' new.replay >stale.replay
    run -0 "$ENGINE" verify --update stale.replay
    cmp stale.replay new.replay
}

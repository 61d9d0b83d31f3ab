/* The commands for many boards at once: `batch`, `step`, `lanes`, `place` and `expand`. */
#include "commands/commands.h"

#include <inttypes.h>
#include <stdlib.h>

static void reply_with_boards(Reply *reply, BatchText text) {
    reply_ok(reply);
    reply_word(reply, "cells", text.cells);
    reply_word(reply, "legal", text.legal);
    reply_word(reply, "gain", text.gain);
}

bool command_batch(Interpreter *engine, Text arguments) {
    Option count = {.name = "N"}, seed = {.name = "seed"};
    Option size = {.name = "size"}, four = {.name = "four"}, cells = {.name = "cells"};
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, (Option *[]){&count, &seed, &size, &four, &cells, NULL}, 2,
                       fault))
        return false;
    if (!options_given(&count))
        return REJECT(fault, "batch needs a number of games and a seed, as in 'batch 4 42'");
    uint64_t games = 0, first_seed = 0;
    CoreRules rules = core_classic_rules();
    if (!options_number(&count, 1, BATCH_MAX_COUNT, &games, fault) ||
        !options_game_seed(&seed, &first_seed, fault) ||
        !options_rules(&size, &four, &rules, fault))
        return false;
    Batch *batch = batch_create((size_t)games, first_seed, rules, cells.value,
                                interpreter_kernel(engine), fault);
    if (!batch) return false;

    batch_destroy(engine->batch);
    engine->batch = batch;
    reply_with_boards(&engine->reply, batch_text(engine->batch));
    if (options_is_random(&seed)) {
        interpreter_pin(engine, seed.value, "%" PRIu64, first_seed);
        reply_aside(&engine->reply);
        reply_seed(&engine->reply, first_seed);
    }
    return true;
}

/* Whether the arguments end after `size` bytes. This does not look at those bytes, because
 * batch_step checks them much faster. */
static bool ends_after(Text text, size_t size) {
    if (text.size <= size) return text.size == size;
    return text_blank_size(text_from(text, size)) > 0 && options_at_end(text_from(text, size));
}

bool command_step(Interpreter *engine, Text arguments) {
    size_t count = batch_count(engine->batch), bad = 0;
    Text letters = text_skip_blanks(arguments);
    if (!ends_after(letters, count))
        return REJECT(&engine->fault,
                      "step needs one word of %zu letters, one for each lane, not %s", count,
                      quote(letters).string);
    if (!batch_step(engine->batch, letters.bytes, &bad))
        return REJECT(&engine->fault, "lane %zu needs L, R, U or D, not %s", bad,
                      quote((Text){letters.bytes + bad, 1}).string);
    reply_with_boards(&engine->reply, batch_text(engine->batch));
    return true;
}

bool command_lanes(Interpreter *engine, Text arguments) {
    (void)arguments;
    size_t count = batch_count(engine->batch);
    char *seeds = malloc(count * (BATCH_SEED_DIGITS + BATCH_SPAWNS_DIGITS));
    if (!seeds) return OUT_OF_MEMORY(&engine->fault);
    char *spawns = seeds + count * BATCH_SEED_DIGITS;
    batch_describe(engine->batch, seeds, spawns);
    reply_ok(&engine->reply);
    reply_word(&engine->reply, "cells", batch_text(engine->batch).cells);
    reply_word(&engine->reply, "seeds", (Text){seeds, count * BATCH_SEED_DIGITS});
    reply_word(&engine->reply, "spawns", (Text){spawns, count * BATCH_SPAWNS_DIGITS});
    free(seeds);
    return true;
}

bool command_place(Interpreter *engine, Text arguments) {
    Option flags = {.name = "FLAGS"}, seeds = {.name = "seeds"};
    Option cells = {.name = "cells"}, spawns = {.name = "spawns"};
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, (Option *[]){&flags, &seeds, &cells, &spawns, NULL}, 1, fault))
        return false;
    if (!options_given(&flags) || options_given(&cells) != options_given(&spawns))
        return REJECT(fault, "place needs FLAGS and seeds, and cells and spawns both or neither");
    BatchGames games = {cells.value, seeds.value, spawns.value};
    if (!batch_place(engine->batch, flags.value, games, fault)) return false;
    reply_with_boards(&engine->reply, batch_text(engine->batch));
    return true;
}

static bool expand(Interpreter *engine, Text arguments, Expansion *expansion, Fault *fault) {
    Option cells = {.name = "cells"}, size = {.name = "size"};
    CoreRules rules = core_classic_rules();
    if (!options_parse(arguments, (Option *[]){&cells, &size, NULL}, 0, fault) ||
        !options_rules(&size, &(Option){0}, &rules, fault))
        return false;
    if (options_given(&cells))
        return batch_expand_digits(cells.value, rules, interpreter_kernel(engine), expansion,
                                   fault);
    if (options_given(&size))
        return REJECT(fault, "size goes with cells=; the lanes of a batch have their own size");
    if (!engine->batch)
        return FAIL(fault, FAULT_NO_GAME,
                    "expand needs cells=DIGITS, or a batch; start one with 'batch 4 42'");
    return batch_expand(engine->batch, expansion, fault);
}

bool command_expand(Interpreter *engine, Text arguments) {
    Expansion expansion;
    if (!expand(engine, arguments, &expansion, &engine->fault)) return false;
    reply_with_boards(&engine->reply, expansion.text);
    free(expansion.memory);
    return true;
}

/* The commands for many boards at once: `batch`, `step`, `lanes`, `place` and `expand`. A *batch*
 * is a set of games that are played side by side, and a *lane* is the slot of one game in it. The
 * handlers only read options and write replies; game/batch.h does the work. */
#include "commands/commands.h"

#include <stdlib.h>

static void reply_with_boards(Reply *reply, BatchText text) {
    reply_ok(reply);
    reply_word(reply, "cells", text.cells);
    reply_word(reply, "legal", text.legal);
    reply_word(reply, "gain", text.gain);
}

bool command_batch(Interpreter *engine, Text arguments) {
    uint64_t games = 0, first_seed = 0;
    CoreRules rules = core_classic_rules();
    Text seed = {0}, cells = {0};
    const Option options[] = {
        {"N", .bare = true, .number = &games, .min = 1, .max = BATCH_MAX_COUNT},
        {"seed", .bare = true, .text = &seed, .seed = &first_seed, .or_random = true},
        {"size", .size = &rules},
        {"four", .four = &rules},
        {"cells", .text = &cells},
        {0},
    };
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, options, fault)) return false;
    if (games == 0)
        return REJECT(fault, "batch needs a number of games and a seed, as in 'batch 4 42'");
    if (!options_require_seed(seed, fault)) return false;
    Batch *batch =
        batch_create((size_t)games, first_seed, rules, cells, interpreter_kernel(engine), fault);
    if (!batch) return false;

    batch_destroy(engine->batch);
    engine->batch = batch;
    reply_with_boards(&engine->reply, batch_text(engine->batch));
    if (options_is_random(seed)) {
        interpreter_rewrite_seed(engine, seed, first_seed);
        reply_seed(&engine->reply, first_seed);
    }
    return true;
}

/* Whether the arguments end after `size` bytes. It does not look at those bytes, because batch_step
 * checks them much faster. */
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
    Text flags = {0};
    BatchGames games = {0};
    const Option options[] = {
        {"FLAGS", .bare = true, .text = &flags},
        {"seeds", .text = &games.seeds},
        {"cells", .text = &games.cells},
        {"spawns", .text = &games.spawns},
        {0},
    };
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, options, fault)) return false;
    if (!flags.bytes || !games.cells.bytes != !games.spawns.bytes)
        return REJECT(fault, "place needs FLAGS and seeds, and cells and spawns both or neither");
    if (!batch_place(engine->batch, flags, games, fault)) return false;
    reply_with_boards(&engine->reply, batch_text(engine->batch));
    return true;
}

/* Reads the options, and makes all four moves on the boards of `cells`, or else on the batch's. */
static bool expand(Interpreter *engine, Text arguments, Expansion *expansion, Fault *fault) {
    Text cells = {0}, size = {0};
    CoreRules rules = core_classic_rules();
    const Option options[] = {
        {"cells", .text = &cells},
        {"size", .text = &size, .size = &rules},
        {0},
    };
    if (!options_parse(arguments, options, fault)) return false;
    if (cells.bytes)
        return batch_expand_digits(cells, rules, interpreter_kernel(engine), expansion, fault);
    if (size.bytes)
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

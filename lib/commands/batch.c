/* The commands for many games at once: `batch` and `step`. */
#include "commands/commands.h"

static void lanes_field(Reply *reply, const char *key, LanesField field) {
    reply_word(reply, key, (Text){field.text, field.size});
}

static void reply_with_lanes(Interpreter *engine) {
    reply_ok(&engine->reply);
    lanes_field(&engine->reply, "cells", lanes_cells(engine->lanes));
    lanes_field(&engine->reply, "legal", lanes_legal(engine->lanes));
    lanes_field(&engine->reply, "gain", lanes_gain(engine->lanes));
}

bool command_batch(Interpreter *engine, Text arguments) {
    Option count = {.name = "N"}, seed = {.name = "seed"};
    Option size = {.name = "size"}, four = {.name = "four"};
    Fault *fault = &engine->fault;
    if (!options_parse(arguments, (Option *[]){&count, &seed, &size, &four, NULL}, 2, fault))
        return false;
    if (!options_given(&count))
        return REJECT(fault, "batch needs a number of games and a seed, as in 'batch 4 42'");
    uint64_t games = 0, first_seed = 0;
    CoreRules rules = core_classic_rules();
    if (!options_number(&count, 1, LANES_MAX_COUNT, &games, fault) ||
        !options_game_seed(&seed, &first_seed, fault) ||
        !options_rules(&size, &four, &rules, fault))
        return false;
    Lanes *lanes = lanes_create((size_t)games, first_seed, rules, interpreter_kernel(engine));
    if (!lanes) return OUT_OF_MEMORY(fault);

    lanes_destroy(engine->lanes);
    engine->lanes = lanes;
    reply_with_lanes(engine);
    if (options_is_random(&seed)) reply_seed(&engine->reply, first_seed);
    return true;
}

/* Whether the arguments end after `size` bytes. This does not look at those bytes, because
 * lanes_step checks them much faster. */
static bool ends_after(Text text, size_t size) {
    if (text.size <= size) return text.size == size;
    return text_blank_size(text_from(text, size)) > 0 && options_at_end(text_from(text, size));
}

bool command_step(Interpreter *engine, Text arguments) {
    size_t count = lanes_count(engine->lanes), bad = 0;
    Text letters = text_skip_blanks(arguments);
    if (!ends_after(letters, count))
        return REJECT(&engine->fault,
                      "step needs one word of %zu letters, one for each lane, not %s", count,
                      quote(letters).string);
    if (!lanes_step(engine->lanes, letters.bytes, &bad))
        return REJECT(&engine->fault, "lane %zu needs L, R, U or D, not %s", bad,
                      quote((Text){letters.bytes + bad, 1}).string);
    reply_with_lanes(engine);
    return true;
}

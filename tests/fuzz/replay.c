/* Any bytes as a replay file: the report is harmless, an update touches only a file that needs
 * one, and what it writes passes. */
#include "fuzz.h"

#include "replay/replay.h"

static bool has_laborious_line(Text bytes) {
    Lines lines = {.limit = LINES_MAX_SIZE};
    bool found = false;
    Text line;
    lines_feed(&lines, bytes);
    for (LinesEvent event; !found && (event = lines_next(&lines, &line)) != LINES_END;)
        if (event == LINES_NEED_INPUT) {
            lines_feed(&lines, text_of(""));
        } else {
            text_take_until(&line, '>');
            found = is_laborious(line);
        }
    lines_free(&lines);
    return found;
}

static ReplayResult run(Text bytes, bool update, bool exact) {
    ReplayOptions options = {.update = update, .exact = exact, .all = true};
    ReplayResult result = replay_run("fuzz", bytes, &options);
    check_harmless(buffer_text(&result.report));
    CHECK(result.status != EXIT_FAILED || result.report.size > 0);
    CHECK(result.status != EXIT_TROUBLE || result.trouble.message[0]);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text bytes = {(const char *)data, size};
    if (has_laborious_line(bytes)) return 0;
    bool exact = size % 2;
    ReplayResult checked = run(bytes, false, exact), updated = run(bytes, true, exact);
    CHECK(checked.updated.size == 0);
    if (checked.status == EXIT_FINE)
        CHECK(updated.status == EXIT_FINE && updated.updated.size == 0);
    if (updated.updated.size > 0) {
        ReplayResult again = run(buffer_text(&updated.updated), false, exact);
        CHECK(again.status == EXIT_FINE);
        replay_free(&again);
    }
    replay_free(&checked);
    replay_free(&updated);
    return 0;
}

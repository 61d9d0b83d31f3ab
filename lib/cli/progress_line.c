#include "cli/progress_line.h"

#include "base/io.h"

#include <inttypes.h>
#include <stdio.h>

#define FIRST_DELAY (CLOCK_SECOND / 2)
#define PERIOD (CLOCK_SECOND / 10)

/* Pads with spaces to cover the words before, which works on any terminal. */
static void write_over(const char *words) {
    char text[96];
    snprintf(text, sizeof text, "\r%-50s\r", words);
    io_write(STANDARD_ERROR, text_of(text));
}

void progress_line_show(void *context, uint64_t done, uint64_t total, MeterUnit unit) {
    ProgressLine *line = context;
    Nanoseconds now = clock_now();
    if (line->next == 0) line->next = now + FIRST_DELAY;
    if (now < line->next) return;
    line->next = now + PERIOD;

    const char *things = unit == METER_MOVES ? "moves" : "positions";
    char words[88];
    if (line->for_program) {
        snprintf(words, sizeof words, "progress done=%" PRIu64 " total=%" PRIu64 " unit=%s\n", done,
                 total, things);
        io_write(STANDARD_ERROR, text_of(words));
    } else if (file_is_terminal(STANDARD_ERROR)) {
        snprintf(words, sizeof words, "%s %" PRIu64 " of %" PRIu64 " %s%s",
                 unit == METER_MOVES ? "reviewed" : "solved", done, total, things,
                 done == 0 ? " so far" : "");
        write_over(words);
        line->on_screen = true;
    }
}

void progress_line_end(ProgressLine *line) {
    if (line->on_screen) write_over("");
    *line = (ProgressLine){.for_program = line->for_program};
}

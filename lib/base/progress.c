#include "base/progress.h"

#include "base/io.h"

#include <inttypes.h>
#include <stdio.h>

#define FIRST_DELAY (CLOCK_SECOND / 2)
#define PERIOD (CLOCK_SECOND / 10)

enum { BAR_WIDTH = 20, LINE_SIZE = 128 };

static const char *const unit_names[] = {
    [METER_POSITIONS] = "positions", [METER_MOVES] = "moves", [METER_GAMES] = "games"};

/* Replaces the line on the screen. Padding with spaces covers the old line without an escape
 * sequence, so this works on any terminal. */
static void write_over(Progress *progress, const char *text) {
    char line[LINE_SIZE + 2];
    snprintf(line, sizeof line, "\r%-*s\r", progress->width, text);
    io_write(STANDARD_ERROR, text_of(line));
    progress->width = (int)strlen(text);
}

static void draw_bar(Progress *progress, uint64_t done, uint64_t total, MeterUnit unit) {
    char text[LINE_SIZE];
    int filled = done < total ? (int)(done * BAR_WIDTH / total) : BAR_WIDTH;
    int size = snprintf(text, sizeof text, "[%-*.*s] %" PRIu64 "/%" PRIu64 " %s", BAR_WIDTH, filled,
                        "====================", done, total, unit_names[unit]);
    if (done > progress->done_at_start && done <= total) {
        double seconds = (double)(clock_now() - progress->start) / CLOCK_SECOND;
        double each = seconds / (double)(done - progress->done_at_start);
        uint64_t left = (uint64_t)(each * (double)(total - done) + 0.999);
        snprintf(text + size, sizeof text - (size_t)size, ", %" PRIu64 ":%02d:%02d left",
                 left / 3600, (int)(left / 60 % 60), (int)(left % 60));
    }
    write_over(progress, text);
}

void progress_show(void *context, uint64_t done, uint64_t total, MeterUnit unit) {
    Progress *progress = context;
    Nanoseconds now = clock_now();
    /* A new unit means a new stage of the job, as when a review first solves and then grades moves.
     * The estimate of the time left then starts afresh. */
    if (progress->next == 0 || unit != progress->unit) {
        progress->unit = unit;
        progress->start = now;
        progress->done_at_start = done;
    }
    if (progress->next == 0) progress->next = now + FIRST_DELAY;
    if (now < progress->next) return;
    progress->next = now + PERIOD;

    if (progress->for_program) {
        char line[LINE_SIZE];
        snprintf(line, sizeof line, "progress done=%" PRIu64 " total=%" PRIu64 " unit=%s\n", done,
                 total, unit_names[unit]);
        io_write(STANDARD_ERROR, text_of(line));
    } else if (file_is_terminal(STANDARD_ERROR)) {
        draw_bar(progress, done, total, unit);
    }
}

void progress_hide(Progress *progress) {
    if (progress->width > 0) write_over(progress, "");
}

void progress_end(Progress *progress) {
    progress_hide(progress);
    *progress = (Progress){.for_program = progress->for_program};
}

#include "arena/progress.h"

#include <inttypes.h>
#include <stdio.h>

enum { BAR_WIDTH = 20, LINE_SIZE = 128 };

/* Pads with spaces to cover the previous line, which works on any terminal. */
static void draw(Progress *progress, const char *text) {
    char line[LINE_SIZE + 2];
    snprintf(line, sizeof line, "\r%-*s\r", progress->width, text);
    io_write(STANDARD_ERROR, text_of(line));
    progress->width = (int)strlen(text);
}

void progress_show(Progress *progress, uint64_t done) {
    if (!progress->wanted) return;
    char text[LINE_SIZE];
    int size = snprintf(text, sizeof text, "[%-*.*s] %" PRIu64 "/%" PRIu64 " games", BAR_WIDTH,
                        (int)(done * BAR_WIDTH / progress->total), "====================", done,
                        progress->total);
    if (done > progress->done_before) {
        double each = (double)(clock_now() - progress->start) / CLOCK_SECOND /
                      (double)(done - progress->done_before);
        uint64_t left = (uint64_t)(each * (double)(progress->total - done) + 0.999);
        snprintf(text + size, sizeof text - (size_t)size, ", %" PRIu64 ":%02d:%02d left",
                 left / 3600, (int)(left / 60 % 60), (int)(left % 60));
    }
    draw(progress, text);
}

void progress_hide(Progress *progress) {
    if (progress->width > 0) draw(progress, "");
}

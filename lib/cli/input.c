#include "cli/input.h"

#include "protocol/options.h"

#define LOOK_PERIOD (5 * CLOCK_MILLISECOND)

void input_open(Input *input, File file) {
    *input = (Input){.file = file, .lines = {.limit = LINES_MAX_SIZE}};
}

void input_open_text(Input *input, Text text) {
    input_open(input, NO_FILE);
    input->ended = true;
    lines_feed(&input->lines, text);
}

bool input_read(Input *input) {
    /* A line that lies within one piece is not copied, and a large `expand` then still fits. */
    static char piece[1 << 18];
    ptrdiff_t size = (ptrdiff_t)input->ahead_size;
    memcpy(piece, input->ahead, input->ahead_size);
    input->ahead_size = 0;
    if (size == 0 && !input->ended) {
        if (input->file == STANDARD_INPUT) system_await_command();
        size = file_read(input->file, piece, sizeof piece);
    }
    if (size >= 0) lines_feed(&input->lines, (Text){piece, (size_t)size});
    return size >= 0;
}

void input_close(Input *input) { lines_free(&input->lines); }

/* ---- Looking for `stop` ---- */

/* A failure is left for input_read to meet again. */
static void read_ahead(Input *input) {
    size_t room = sizeof input->ahead - input->ahead_size;
    if (room == 0 || input->ended || !file_is_ready(input->file)) return;
    ptrdiff_t size = file_read(input->file, input->ahead + input->ahead_size, room);
    if (size > 0) input->ahead_size += (size_t)size;
    input->ended = size == 0;
}

/* Reads the next line on a copy of the reader, since the running command still uses its own. */
static void look(Input *input) {
    Lines copy = lines_fork(&input->lines, sizeof input->ahead);
    Text line;
    LinesEvent event = lines_next(&copy, &line);
    if (event == LINES_HUNGRY && input->ahead_size > 0) {
        lines_feed(&copy, (Text){input->ahead, input->ahead_size});
        event = lines_next(&copy, &line);
    }
    if (event == LINES_HUNGRY && input->ended) {
        lines_feed(&copy, text_of(""));
        event = lines_next(&copy, &line);
    }
    input->undecided = event == LINES_HUNGRY;
    if (event == LINES_LINE && text_is(text_take_word(&line), "stop") && options_at_end(line))
        input->stopped = (size_t)input->lines.number;
    lines_free(&copy);
}

/* A line that has been read is seen at once. Asking the system for more takes longer than a quick
 * command does, so that is only done now and then. */
bool input_stop_follows(void *context) {
    Input *input = context;
    if (!atomic_exchange(&input->looking, true)) {
        bool first = input->looked != input->lines.number;
        if (first || (input->undecided && clock_now() >= input->next_look)) {
            if (!first) read_ahead(input);
            look(input);
            input->looked = input->lines.number;
            if (input->undecided) input->next_look = clock_now() + LOOK_PERIOD;
        }
        atomic_store_explicit(&input->looking, false, memory_order_release);
    }
    return input->stopped == (size_t)input->lines.number;
}

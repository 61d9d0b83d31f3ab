#include "cli/input.h"

#include "protocol/options.h"

#define LOOK_PERIOD (5 * CLOCK_MILLISECOND)

static InputSource open_source(const char *path) {
    return (InputSource){path, .file = input_is_standard(path) ? STANDARD_INPUT
                                                               : file_open(path, OPEN_READ)};
}

static void close_source(InputSource *source) {
    if (source->path && !input_is_standard(source->path)) file_close(source->file);
    *source = (InputSource){.file = NO_FILE, .ended = true};
}

void input_open(Input *input, Text commands, const char *const *paths) {
    *input = (Input){.source = {.file = NO_FILE, .ended = true},
                     .lines = {.limit = LINES_MAX_SIZE},
                     .paths = paths};
    lines_feed(&input->lines, commands);
}

bool input_open_next(Input *input) {
    close_source(&input->source);
    lines_free(&input->lines);
    const char *const *paths = input->paths;
    InputSource source = input->next.path ? input->next : open_source(*paths++);
    *input = (Input){source, .lines = {.limit = LINES_MAX_SIZE}, .paths = paths};
    return source.file != NO_FILE;
}

bool input_read(Input *input) {
    /* A line that lies within one piece is not copied, and a large `expand` then still fits. */
    static char piece[1 << 18];
    InputSource *source = &input->source;
    ptrdiff_t size = (ptrdiff_t)source->ahead_size;
    memcpy(piece, source->ahead, source->ahead_size);
    source->ahead_size = 0;
    if (size == 0 && !source->ended) {
        if (source->file == STANDARD_INPUT) system_await_command();
        size = file_read(source->file, piece, sizeof piece);
    }
    if (size >= 0) lines_feed(&input->lines, (Text){piece, (size_t)size});
    return size >= 0;
}

void input_close(Input *input) {
    close_source(&input->source);
    close_source(&input->next);
    lines_free(&input->lines);
}

/* ---- Looking for `stop` ---- */

/* Takes all that is there and fits. A failure is left for input_read to meet again. */
static void read_ahead(InputSource *source) {
    while (!source->ended && source->ahead_size < sizeof source->ahead) {
        if (!file_is_ready(source->file)) {
            source->is_live = true;
            return;
        }
        ptrdiff_t size = file_read(source->file, source->ahead + source->ahead_size,
                                   sizeof source->ahead - source->ahead_size);
        if (size < 0) return;
        source->ahead_size += (size_t)size;
        source->ended = size == 0;
    }
}

typedef enum { NEXT_IS_STOP, NEXT_IS_OTHER, NEXT_IS_TO_COME, NEXT_IS_ELSEWHERE } NextLine;

/* Reads on with a copy of the reader, since the running command still uses its own. Asking the
 * system for more takes longer than a quick command does, so a live client, which has seldom sent
 * more, is not asked at the first look. */
static NextLine look_into(InputSource *source, const Lines *lines, bool is_first_look) {
    Lines copy = lines_fork(lines, sizeof source->ahead);
    Text line;
    LinesEvent event = lines_next(&copy, &line);
    if (event == LINES_HUNGRY && !(is_first_look && source->is_live && copy.partial.size == 0))
        read_ahead(source);
    if (event == LINES_HUNGRY && source->ahead_size > 0) {
        lines_feed(&copy, (Text){source->ahead, source->ahead_size});
        event = lines_next(&copy, &line);
    }
    if (event == LINES_HUNGRY && source->ended) {
        lines_feed(&copy, text_of(""));
        event = lines_next(&copy, &line);
    }
    bool is_stop =
        event == LINES_LINE && text_is(text_take_word(&line), "stop") && options_at_end(line);
    lines_free(&copy);
    if (event == LINES_HUNGRY) return NEXT_IS_TO_COME;
    return event == LINES_END ? NEXT_IS_ELSEWHERE : is_stop ? NEXT_IS_STOP : NEXT_IS_OTHER;
}

/* False after the last path. A named pipe is left until its turn, since opening one waits. */
static bool open_ahead(Input *input) {
    const char *path = *input->paths;
    FileStatus status;
    if (!path ||
        !(input_is_standard(path) || (path_status(path, &status) && status.kind == KIND_ORDINARY)))
        return false;
    InputSource source = open_source(path);
    if (source.file == NO_FILE) return false; /* input_open_next will meet the cause again */
    input->next = source;
    input->paths++;
    return true;
}

static NextLine look(Input *input, bool is_first_look) {
    NextLine next = look_into(&input->source, &input->lines, is_first_look);
    while (next == NEXT_IS_ELSEWHERE && (input->next.path || open_ahead(input))) {
        next = look_into(&input->next, &(Lines){0}, is_first_look);
        if (next == NEXT_IS_ELSEWHERE) close_source(&input->next); /* it has no line */
    }
    return next;
}

bool input_stop_follows(void *context) {
    Input *input = context;
    if (!atomic_exchange(&input->looking, true)) {
        bool is_first_look = input->looked != input->lines.number;
        if (is_first_look || (input->undecided && clock_now() >= input->next_look)) {
            NextLine next = look(input, is_first_look);
            if (next == NEXT_IS_STOP) input->stopped = (size_t)input->lines.number;
            input->looked = input->lines.number;
            input->undecided = next == NEXT_IS_TO_COME;
            if (input->undecided) input->next_look = clock_now() + LOOK_PERIOD;
        }
        atomic_store_explicit(&input->looking, false, memory_order_release);
    }
    return input->stopped == (size_t)input->lines.number;
}

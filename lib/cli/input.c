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
    /* The splitter has to copy a line that spans two pieces. A piece is therefore big enough to
     * hold even a long `expand` command. */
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

/* Fills `ahead` with whatever can be read without waiting. A read error is ignored here, since
 * input_read will run into it again and report it. */
static void read_ahead(InputSource *source) {
    while (!source->ended && source->ahead_size < sizeof source->ahead) {
        if (!file_is_ready(source->file)) {
            source->is_interactive = true;
            return;
        }
        ptrdiff_t size = file_read(source->file, source->ahead + source->ahead_size,
                                   sizeof source->ahead - source->ahead_size);
        if (size < 0) return;
        source->ahead_size += (size_t)size;
        source->ended = size == 0;
    }
}

typedef enum { NEXT_IS_STOP, NEXT_IS_OTHER, NEXT_IS_PENDING, NEXT_IS_IN_LATER_SOURCE } NextLine;

/* Finds out what the next line of one source is, without consuming it. It works on a copy of the
 * splitter, because the running command's text still lies in the original.
 *
 * It tries the bytes that the splitter already has, then those that can be read without waiting. If
 * the source has ended, a last line without a line ending counts too. */
static NextLine look_into(InputSource *source, const Lines *lines, bool is_first_look) {
    Lines copy = lines_fork(lines, sizeof source->ahead);
    Text line;
    LinesEvent event = lines_next(&copy, &line);
    /* A system call takes longer than a quick command does, and an interactive client has seldom
     * sent anything yet. So the first look skips the call for such a client, unless part of a line
     * has already come. */
    if (event == LINES_NEED_INPUT &&
        !(is_first_look && source->is_interactive && copy.partial.size == 0))
        read_ahead(source);
    if (event == LINES_NEED_INPUT && source->ahead_size > 0) {
        lines_feed(&copy, (Text){source->ahead, source->ahead_size});
        event = lines_next(&copy, &line);
    }
    if (event == LINES_NEED_INPUT && source->ended) {
        lines_feed(&copy, text_of(""));
        event = lines_next(&copy, &line);
    }
    bool is_stop =
        event == LINES_LINE && text_is(text_take_word(&line), "stop") && options_at_end(line);
    lines_free(&copy);
    if (event == LINES_NEED_INPUT) return NEXT_IS_PENDING;
    return event == LINES_END ? NEXT_IS_IN_LATER_SOURCE : is_stop ? NEXT_IS_STOP : NEXT_IS_OTHER;
}

/* Opens the next path early, as `input->next`. Returns false if there is none, or if it is neither
 * standard input nor an ordinary file. Opening a named pipe would wait for its writer. */
static bool open_ahead(Input *input) {
    const char *path = *input->paths;
    FileStatus status;
    if (!path ||
        !(input_is_standard(path) || (path_status(path, &status) && status.kind == KIND_ORDINARY)))
        return false;
    InputSource source = open_source(path);
    if (source.file == NO_FILE) return false; /* input_open_next will report the error */
    input->next = source;
    input->paths++;
    return true;
}

/* Looks for the next line in the current source and, if that has ended, in those that follow. */
static NextLine look(Input *input, bool is_first_look) {
    NextLine next = look_into(&input->source, &input->lines, is_first_look);
    while (next == NEXT_IS_IN_LATER_SOURCE && (input->next.path || open_ahead(input))) {
        next = look_into(&input->next, &(Lines){0}, is_first_look);
        if (next == NEXT_IS_IN_LATER_SOURCE) close_source(&input->next); /* the file is empty */
    }
    return next;
}

/* The first call during a command always looks ahead. Later calls look again only while the next
 * line has not arrived, and then at most once in each LOOK_PERIOD. */
bool input_stop_follows(void *context) {
    Input *input = context;
    if (!atomic_exchange(&input->looking, true)) {
        bool is_first_look = input->looked_past != input->lines.number;
        if (is_first_look || (input->undecided && clock_now() >= input->next_look)) {
            NextLine next = look(input, is_first_look);
            if (next == NEXT_IS_STOP) input->stopped = (size_t)input->lines.number;
            input->looked_past = input->lines.number;
            input->undecided = next == NEXT_IS_PENDING;
            if (input->undecided) input->next_look = clock_now() + LOOK_PERIOD;
        }
        atomic_store_explicit(&input->looking, false, memory_order_release);
    }
    return input->stopped == (size_t)input->lines.number;
}

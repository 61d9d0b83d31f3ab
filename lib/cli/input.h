/* The lines that the engine answers: those of `-c`, and then those of each file. They are one
 * conversation. While a command computes, this also looks at the line after it, in case that is
 * `stop`. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/lines.h"
#include "system/system.h"

#include <stdatomic.h>

typedef struct {
    const char *path; /* "-" for standard input; NULL for `-c` */
    File file;        /* NO_FILE for `-c`, and for a path that is not open */

    /* What was read while looking ahead. It is the next piece for the lines. */
    char ahead[256];
    size_t ahead_size;
    bool ended;
    bool is_live; /* it once had nothing ready, so it is a client that waits for replies */
} InputSource;

typedef struct {
    InputSource source;
    Lines lines;
    InputSource next;         /* its path is NULL until a look has gone past the end of `source` */
    const char *const *paths; /* those after both */

    /* The threads of a command take turns to look. */
    atomic_bool looking;
    atomic_size_t stopped; /* the number of the last line that `stop` followed */
    uint64_t looked;       /* and of the last one that was looked past */
    bool undecided;        /* the line after that one has not come yet */
    Nanoseconds next_look;
} Input;

/* Starts with the commands, which may be empty. They and the paths last until input_close. */
void input_open(Input *input, Text commands, const char *const *paths);

/* The path that input_open_next will open; NULL after the last. */
static inline const char *input_next_path(const Input *input) {
    return input->next.path ? input->next.path : *input->paths;
}

/* Goes on to that path. False, with the cause in errno, if it cannot be opened. */
bool input_open_next(Input *input);

static inline bool input_is_standard(const char *path) { return strcmp(path, "-") == 0; }

/* Waits for more, once `lines` is hungry. */
bool input_read(Input *input);

/* For a Stop, whose context is the Input: whether the line after the latest one is `stop`. It never
 * waits. */
bool input_stop_follows(void *context);

void input_close(Input *input);

#endif

/* The engine's input: first the commands given with `-c`, and then each file in turn. Together they
 * form one conversation.
 *
 * This module also implements `stop`. The main loop reads nothing while a command is computing. So
 * the command polls input_stop_follows, which looks ahead at the next line without consuming it.
 * That line may be in the next file. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/lines.h"
#include "system/system.h"

#include <stdatomic.h>

typedef struct {
    const char *path; /* "-" for standard input; NULL for `-c` */
    File file;        /* NO_FILE for `-c`, and for a path that is not open */

    /* Bytes that were read while looking ahead. input_read delivers them before it reads more. */
    char ahead[256];
    size_t ahead_size;
    bool ended; /* there is nothing more to read from `file` */
    /* True once a look ahead has found nothing to read. The source is then probably a client that
     * waits for each reply before it sends the next command. */
    bool is_interactive;
} InputSource;

typedef struct {
    InputSource source;
    Lines lines;
    InputSource next;         /* opened early by a look ahead; until then its path is NULL */
    const char *const *paths; /* the paths that are not yet open; ends with NULL */

    /* The state of the look ahead. Any thread of a command may poll, so `looking` acts as a lock. A
     * thread that finds it taken does not wait, and uses the latest answer. */
    atomic_bool looking;
    atomic_size_t stopped; /* the number of the latest line that `stop` followed */
    uint64_t looked_past;  /* the number of the latest line whose successor was looked for */
    bool undecided;        /* that successor had not arrived, so look again at `next_look` */
    Nanoseconds next_look;
} Input;

/* Starts the input with the text of the `-c` commands, which may be empty. `paths` ends with NULL.
 * Both must stay valid until input_close. */
void input_open(Input *input, Text commands, const char *const *paths);

/* Returns the path that input_open_next will open, or NULL if none is left. */
static inline const char *input_next_path(const Input *input) {
    return input->next.path ? input->next.path : *input->paths;
}

/* Closes the current source, and opens the next. Returns false, with the cause in errno, if it
 * cannot be opened. */
bool input_open_next(Input *input);

static inline bool input_is_standard(const char *path) { return strcmp(path, "-") == 0; }

/* Waits for the next piece of input, and feeds it to `lines`. Call this when lines_next returns
 * LINES_NEED_INPUT. Returns false, with the cause in errno, if the read fails. */
bool input_read(Input *input);

/* The callback for a Stop (see base/stop.h), whose context must be an Input. Returns whether the
 * line after the running command is `stop`. It never waits for input. */
bool input_stop_follows(void *context);

void input_close(Input *input);

#endif

/* The lines that the engine answers, from one file or from `-c`. While a command computes, this
 * also looks at the line after it, in case that is `stop`. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "base/lines.h"
#include "system/system.h"

#include <stdatomic.h>

typedef struct {
    File file; /* NO_FILE if the lines are in memory */
    Lines lines;

    /* What was read while looking ahead. It is the next piece for `lines`. */
    char ahead[256];
    size_t ahead_size;
    bool ended;

    /* The threads of a command take turns to look. */
    atomic_bool looking;
    atomic_size_t stopped; /* the number of the last line that `stop` followed */
    uint64_t looked;       /* and of the last one that was looked past */
    bool undecided;        /* the line after that one has not come yet */
    Nanoseconds next_look;
} Input;

void input_open(Input *input, File file);

/* The text is not empty, and lasts until input_close. */
void input_open_text(Input *input, Text text);

/* Waits for more, once `lines` is hungry. */
bool input_read(Input *input);

/* For a Stop, whose context is the Input: whether the line after the latest one is `stop`. It never
 * waits. */
bool input_stop_follows(void *context);

/* Leaves the file open. */
void input_close(Input *input);

#endif

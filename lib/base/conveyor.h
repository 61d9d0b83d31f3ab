/* A faster way to put a great deal of output down a pipe, where Linux offers one.
 *
 * write() spends most of its time getting and freeing a page for every 4 KiB. A conveyor copies the
 * bytes into one huge page instead, and lends that to the pipe. No byte is changed once it is lent,
 * so this is safe however late the reader is, and wherever it passes the pages on to. */
#ifndef BASE_CONVEYOR_H
#define BASE_CONVEYOR_H

#include "base/text.h"

/* Starts as all zero. */
typedef struct {
    char *page;
    size_t used;
    bool broken; /* the stream is no pipe, or there are no huge pages */
} Conveyor;

/* Sends what it can, and returns the rest for write(), which also finds any error again. */
Text conveyor_send(Conveyor *conveyor, int fd, Text bytes);

void conveyor_free(Conveyor *conveyor);

#endif

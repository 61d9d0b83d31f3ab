/* `--fields`: prints only the values of some fields, from the reply lines that have them all. */
#ifndef TOOLS_FILTER_H
#define TOOLS_FILTER_H

#include "base/io.h"
#include "base/lines.h"

typedef struct {
    Text names; /* with commas between them */
    bool matched;
    Lines lines;
    Buffer values; /* not yet printed */
} Filter;

/* False if one of the names is empty. */
bool filter_start(Filter *filter, const char *names);

/* Takes replies in place of standard output. False if it could not print, and has said why. */
bool filter_print(Filter *filter, Text replies);

void filter_free(Filter *filter);

#endif

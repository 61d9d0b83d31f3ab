/* "Did you mean": finds the known name that is nearest to a mistyped one. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/text.h"

/* Zeroed but for `typed`, it is ready. */
typedef struct {
    Text typed;
    size_t distance;
    char phrase[48]; /* "; did you mean 'NAME'?", or empty while no name is near */
} Suggestion;

/* Weighs one known name, in lower case. */
void suggest_consider(Suggestion *suggestion, const char *name);

#endif

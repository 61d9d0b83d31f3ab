/* Command-line flags: `--name`, `--name VALUE` or `--name=VALUE`, anywhere before a `--`. */
#ifndef BASE_FLAGS_H
#define BASE_FLAGS_H

#include "base/io.h"

/* The values of a flag that may be repeated, in order. The caller frees `values`. */
typedef struct {
    const char **values;
    size_t count;
} FlagList;

/* Exactly one of the four targets is set. A list of flags ends with a zeroed one. */
typedef struct {
    const char *name; /* with its dashes */
    bool *present;
    const char **string;
    uint64_t *number; /* from `min` to `max` */
    uint64_t min, max;
    FlagList *list;         /* its values may be empty */
    const char *short_name; /* such as "-c"; or NULL */
} Flag;

typedef struct {
    char **operands; /* the arguments that are not flags, in order, and then NULL */
    int count;
    bool done; /* `usage` was printed for --help, or a complaint was: exit with `status` */
    ExitStatus status;
} Flags;

/* Reads the NULL-ended `arguments`, and reuses their array for the operands. */
Flags flags_parse(char **arguments, const Flag *flags, const char *usage);

#endif

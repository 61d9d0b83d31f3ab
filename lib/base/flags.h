/* Parses a command line against a table of flags.
 *
 * A flag is written `--name`, `--name VALUE` or `--name=VALUE`. Every other argument is an operand.
 * Flags and operands may come in any order, and everything after `--` is an operand. */
#ifndef BASE_FLAGS_H
#define BASE_FLAGS_H

#include "base/io.h"

/* The values of a flag that may be repeated, in order. The caller frees `values`. */
typedef struct {
    const char **values;
    size_t count;
} FlagList;

/* One row of the table. Set exactly one of `present`, `string`, `number` and `list`, which says
 * what kind of flag this is and where its value goes. A zeroed row ends the table. */
typedef struct {
    const char *name;    /* with its dashes */
    bool *present;       /* for a flag without a value */
    const char **string; /* for a value that must not be empty */
    uint64_t *number;    /* for a whole number from `min` to `max` */
    uint64_t min, max;
    FlagList *list;         /* for a flag that may be repeated; its values may be empty */
    const char *short_name; /* such as "-c"; or NULL */
} Flag;

typedef struct {
    char **operands; /* the arguments that are not flags, in order, and then NULL */
    int count;
    bool done; /* help or an error was printed, so the caller should exit with `status` */
    ExitStatus status;
} Flags;

/* Parses `arguments`, which ends with NULL, and stores each flag's value where its row says.
 * `--help` and `-h` print `usage`. The operands overwrite the start of the `arguments` array. */
Flags flags_parse(char **arguments, const Flag *flags, const char *usage);

#endif

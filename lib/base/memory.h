/* What a tool, such as `verify` or `match`, does when memory runs out.
 *
 * The engine can reply `err limit` and go on with the next command. A tool can only give up, so it
 * exits on the spot. That spares the tools' code a check after every allocation. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

/* Prints "out of memory" on standard error, and ends the program with status 2. */
_Noreturn void memory_exit(void);

/* Returns a block that was just allocated, or exits if it is NULL. */
static inline void *memory_or_exit(void *block) {
    if (!block) memory_exit();
    return block;
}

#endif

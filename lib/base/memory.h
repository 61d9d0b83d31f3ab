/* Running out of memory in a tool, such as `verify` or `match`. The engine answers `err limit` and
 * goes on, but a tool can only give up. So it does that here, and checks nothing further. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

/* Says so on standard error, and ends the program with status 2. */
_Noreturn void memory_exit(void);

/* Returns a block that was just allocated, or exits if it is NULL. */
static inline void *memory_or_exit(void *block) {
    if (!block) memory_exit();
    return block;
}

#endif

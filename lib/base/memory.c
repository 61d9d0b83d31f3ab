#include "base/memory.h"

#include "base/io.h"

#include <stdlib.h>

/* Other threads may still be running, so the exit handlers must not. */
void memory_exit(void) { _Exit((int)io_complain("out of memory")); }

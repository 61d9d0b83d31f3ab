#include "base/memory.h"

#include "base/io.h"

#include <stdlib.h>

/* This uses _Exit because exit handlers are not safe while other threads may still be running. */
void memory_exit(void) { _Exit((int)io_complain("out of memory")); }

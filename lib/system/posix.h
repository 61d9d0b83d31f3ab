/* What the POSIX files share. Each must include this header first, because its feature macros
 * decide what the C library declares. */
#ifndef SYSTEM_POSIX_H
#define SYSTEM_POSIX_H

/* We need each system's extensions. macOS and the BSDs declare theirs only if no standard is named,
 * and Linux only if _GNU_SOURCE is defined. */
#undef _XOPEN_SOURCE
#define _GNU_SOURCE

#include "system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Replaces a new descriptor with a copy that is numbered 3 or higher and is closed on exec. Returns
 * the copy, or -1 on failure or if it was given -1.
 *
 * If the program was started with a standard stream closed, a new file would get that stream's
 * number, and replies or error messages could end up in the file. */
int posix_make_private(int descriptor);

#endif

/* What the POSIX files share. It comes first in each, since it chooses what libc declares. */
#ifndef SYSTEM_POSIX_H
#define SYSTEM_POSIX_H

/* macOS and the BSDs declare their extensions unless a standard is named, and Linux if asked. */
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

/* Moves a new descriptor above the standard three, where it cannot stand in for a closed stream,
 * and hides it from the programs that we start. Passes -1 through. */
int posix_make_private(int descriptor);

#endif

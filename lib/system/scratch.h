/* An empty data folder for the programs that we start, in place of the user's own. */
#ifndef SYSTEM_SCRATCH_H
#define SYSTEM_SCRATCH_H

#include "system/system.h"

/* Makes the folder, and points the environment at it. There is one at a time. False with errno. */
bool scratch_begin(void);

/* Puts the environment back, and removes the folder with all that is in it. */
void scratch_end(void);

#endif

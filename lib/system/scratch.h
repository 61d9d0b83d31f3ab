/* A temporary, empty data folder for the programs that we start. When `verify` checks another
 * engine, this keeps that engine away from the user's real leaderboard. */
#ifndef SYSTEM_SCRATCH_H
#define SYSTEM_SCRATCH_H

#include "system/system.h"

/* Creates the folder, and points the environment variable for the user's data folder at it. Only
 * one such folder can exist at a time. Returns false on failure, with the cause in errno. */
bool scratch_begin(void);

/* Restores the environment variable, and removes the folder with everything in it. */
void scratch_end(void);

#endif

/* What the Windows files share. They call Windows in UTF-16 and on handles, and go around the C
 * library, which would change line endings and read names in the local code page. */
#ifndef SYSTEM_WINDOWS_H
#define SYSTEM_WINDOWS_H

#define _CRT_RAND_S
#define WIN32_LEAN_AND_MEAN

#include "system/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

/* A File is a handle, of which only 32 bits count. Handles are multiples of four and never 0, which
 * leaves 0, 1 and 2 for the standard streams. */
static inline File file_of(HANDLE handle) { return (File)HandleToLong(handle); }

static inline HANDLE handle_of(File file) {
    bool standard = file >= STANDARD_INPUT && file <= STANDARD_ERROR;
    return standard ? GetStdHandle(STD_INPUT_HANDLE - (DWORD)file) : LongToHandle(file);
}

/* Returns `succeeded`. If that is false, it first sets errno from the last error of Windows. */
bool windows_check(bool succeeded);

/* Starts an overlapped read, and waits for it at most that long. Returns 0 or a Windows error. */
DWORD windows_read_pipe(HANDLE pipe, char *bytes, DWORD *size, DWORD milliseconds);

static inline DWORD milliseconds_of(Nanoseconds time) {
    return (DWORD)((time + CLOCK_MILLISECOND - 1) / CLOCK_MILLISECOND);
}

#endif

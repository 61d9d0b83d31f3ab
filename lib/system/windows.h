/* What the Windows files share. They call the Windows API directly, with UTF-16 strings and
 * handles. They avoid the C library's files, which would translate line endings and read file names
 * in the local code page. */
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

/* On Windows a File holds a handle. That is safe because only the low 32 bits of a handle matter.
 * Handles are multiples of four and never 0, which leaves 0, 1 and 2 free for the standard
 * streams. */
static inline File file_of(HANDLE handle) { return (File)HandleToLong(handle); }

static inline HANDLE handle_of(File file) {
    bool standard = file >= STANDARD_INPUT && file <= STANDARD_ERROR;
    return standard ? GetStdHandle(STD_INPUT_HANDLE - (DWORD)file) : LongToHandle(file);
}

/* Returns `succeeded`. If that is false, it first translates GetLastError() into errno. */
bool windows_check(bool succeeded);

/* Reads from a pipe that was opened for overlapped I/O, and waits at most `milliseconds`. `*size`
 * is the capacity on entry, and the number of bytes read on return. Returns 0 or a Windows error
 * code, which is ERROR_OPERATION_ABORTED if the time ran out. */
DWORD windows_read_pipe(HANDLE pipe, char *bytes, DWORD *size, DWORD milliseconds);

static inline DWORD milliseconds_of(Nanoseconds time) {
    return (DWORD)((time + CLOCK_MILLISECOND - 1) / CLOCK_MILLISECOND);
}

#endif

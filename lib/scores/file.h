/* The scores file on disk: where it is, its header and its lock, reading its entries in order,
 * and adding one so that no crash or rival can lose it. */
#ifndef SCORES_FILE_H
#define SCORES_FILE_H

#include "base/io.h"
#include "base/lines.h"
#include "scores/entry.h"

#include <stdio.h>

#define SCORES_HEADER_START "# 2048-engine scores, format "
#define SCORES_HEADER SCORES_HEADER_START "1"

/* Zeroed, it is the user's own file. */
typedef struct {
    const char *path; /* another file */
    bool scratch;     /* a file of its own, which starts empty and is gone afterwards */
    FILE *scratch_file;
} ScoresPlace;

void scores_release(ScoresPlace *place);

typedef struct {
    int fd; /* -1 if the file does not exist, which reads as empty */
    Buffer path;
    uint64_t skipped; /* damaged lines so far */
    bool has_header, ends_in_mid_line;
    size_t torn_header_size;
    Lines lines;
    char piece[IO_CHUNK];
} ScoresFile;

typedef enum { SCORES_ENTRY, SCORES_END, SCORES_FAULT } ScoresEvent;

/* Opens and locks the file, and creates it only to write. Close it even if this fails. */
bool scores_open(ScoresFile *file, ScoresPlace *place, bool to_write, Fault *fault);

/* The entry lasts until the next call. */
ScoresEvent scores_next(ScoresFile *file, Entry *entry, Fault *fault);

/* After SCORES_END: adds the entry, unless it is NULL, and waits until the file is on the disk.
 * If that fails, the file is as it was. */
bool scores_commit(ScoresFile *file, const Entry *entry, Fault *fault);

void scores_close(ScoresFile *file);

#endif

/* The scores file: a header, and then a line for each entry.
 *
 *     score=8 time=1767225600 seed=42 size=4x4 four=10 goal=2048 play=LDRU name=Ann check=8eb2765e
 *
 * `check` covers what comes before the name, and finds a torn or damaged line without the cost of
 * playing its game. Lines are only ever appended, under a lock, so neither a crash nor another
 * engine can lose one. */
#ifndef SCORES_FILE_H
#define SCORES_FILE_H

#include "base/fault.h"
#include "base/io.h"
#include "base/lines.h"
#include "core.h"

#define SCORES_HEADER_START "# 2048-engine scores, format "
#define SCORES_HEADER SCORES_HEADER_START "1"

/* ---- Entries ---- */

/* Seconds since 1970, up to the start of the year 9999. */
typedef uint64_t Seconds;
#define ENTRY_LAST_TIME UINT64_C(253370764800)

enum { ENTRY_MAX_NAME = 64 }; /* characters */

typedef struct {
    uint64_t score;
    Seconds time;
    uint64_t seed;
    CoreRules rules;
    Text play, name;
} Entry;

bool entry_check_name(Text name, Fault *fault);

/* Adds the line, with its ending. */
void entry_write(const Entry *entry, Buffer *out);

/* ---- The file ---- */

/* Which file holds the scores. Zeroed, it is the user's own. */
typedef struct {
    const char *path;  /* or this one */
    bool scratch;      /* or a temporary one, which starts empty */
    File scratch_file; /* 0 until it is first used */
} ScoresPlace;

void scores_release(ScoresPlace *place);

typedef struct {
    File file; /* NO_FILE if there is none, which reads as empty */
    bool scratch;
    Buffer path;
    uint64_t skipped; /* damaged lines so far */
    bool has_header, ends_in_mid_line;
    size_t torn_header_size; /* if the file is only the start of a header */
    Lines lines;
    char piece[IO_CHUNK];
} ScoresFile;

typedef enum { SCORES_ENTRY, SCORES_END, SCORES_FAULT } ScoresEvent;

/* Opens and locks the file, and creates it only to write. Close it even if this fails. */
bool scores_open(ScoresFile *file, ScoresPlace *place, bool to_write, Fault *fault);

/* Finds the next entry with the size and odds of `table`. It lasts until the next call. */
ScoresEvent scores_next(ScoresFile *file, CoreRules table, Entry *entry, Fault *fault);

/* Saves a file that turned out to be UTF-16 as UTF-8. Close it then, and open it again. */
bool scores_convert(ScoresFile *file, Fault *fault);

/* After SCORES_END: adds the entry, unless it is NULL, and waits until the file is on the disk.
 * If that fails, the file is as it was. */
bool scores_commit(ScoresFile *file, const Entry *entry, Fault *fault);

void scores_close(ScoresFile *file);

#endif

/* The scores file, which stores the leaderboard. It has a header line, and then one line for each
 * entry. An entry is a submitted game, with all that is needed to play it again:
 *
 *     score=8 time=1767225600 seed=42 size=4x4 four=10 goal=2048 play=LDRU name=Ann check=8eb2765e
 *
 * `check` is a checksum of everything before ` name=`. It detects a damaged or half-written line
 * without the cost of playing the game. The name is left out so that it can be corrected by hand.
 *
 * Entries with the same board size and the same chance of a 4 form a table, and are ranked against
 * each other. One file holds all the tables.
 *
 * Entries are only ever appended, under a lock, so neither a crash nor another engine can lose
 * one. */
#ifndef SCORES_FILE_H
#define SCORES_FILE_H

#include "base/fault.h"
#include "base/io.h"
#include "base/lines.h"
#include "core.h"

#define SCORES_HEADER_START "# 2048-engine scores, format "
#define SCORES_HEADER SCORES_HEADER_START "1"

/* ---- Entries ---- */

/* Unix time, in seconds since 1970. The latest time allowed is the start of the year 9999. */
typedef uint64_t Seconds;
#define ENTRY_LAST_TIME UINT64_C(253370764800)

enum { ENTRY_MAX_NAME = 64 }; /* in characters, not bytes */

typedef struct {
    uint64_t score;
    Seconds time;
    uint64_t seed;
    CoreRules rules;
    Text play, name; /* `play` has one letter for each move */
} Entry;

/* Checks that a player's name is valid UTF-8 with 1 to ENTRY_MAX_NAME characters, none of which is
 * a control character. */
bool entry_check_name(Text name, Fault *fault);

/* Appends the entry's line, with its checksum and line ending. */
void entry_write(const Entry *entry, Buffer *out);

/* ---- The file ---- */

/* Says which file holds the scores. A zeroed ScoresPlace means the default file, in the user's data
 * folder. */
typedef struct {
    const char *path;  /* if set, use this file instead */
    bool scratch;      /* if set, use a temporary file that starts empty */
    File scratch_file; /* that temporary file; 0 until it is first used */
} ScoresPlace;

/* Closes the place's temporary file, if it has one, which discards its scores. */
void scores_release(ScoresPlace *place);

typedef struct {
    File file; /* NO_FILE if the file does not exist, in which case it reads as empty */
    bool scratch;
    Buffer path;
    uint64_t skipped; /* the number of damaged lines so far */
    bool has_header, ends_in_mid_line;
    /* If a crash left only the start of the header in the file, this is the size of that part. */
    size_t torn_header_size;
    Lines lines;
    char piece[IO_CHUNK];
} ScoresFile;

typedef enum { SCORES_ENTRY, SCORES_END, SCORES_FAULT } ScoresEvent;

/* Opens and locks the file. With `to_write`, the lock is exclusive and a missing file is created.
 * Call scores_close afterwards, even if this fails. */
bool scores_open(ScoresFile *file, ScoresPlace *place, bool to_write, Fault *fault);

/* Reads the next entry of the table that the rules in `table` belong to. Damaged lines are skipped,
 * and counted in `skipped`. The entry's texts are valid until the next call. */
ScoresEvent scores_next(ScoresFile *file, CoreRules table, Entry *entry, Fault *fault);

/* Rewrites a file that turned out to be UTF-16 as UTF-8. The caller must then call scores_close,
 * and open the file again. */
bool scores_convert(ScoresFile *file, Fault *fault);

/* Appends the entry, unless it is NULL, and waits until the file is on the disk. On failure the
 * file is left as it was. Call this only after scores_next has returned SCORES_END. */
bool scores_commit(ScoresFile *file, const Entry *entry, Fault *fault);

void scores_close(ScoresFile *file);

#endif

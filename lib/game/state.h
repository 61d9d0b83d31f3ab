/* The state file of `--state`, which keeps one game between runs, with what can be redone.
 *
 * Runs take turns on it. A turn starts with state_lock, which brings the game up to date with the
 * file, and ends with state_unlock. In between, state_save stores whatever has changed. */
#ifndef GAME_STATE_H
#define GAME_STATE_H

#include "base/io.h"
#include "game/game.h"

/* Zeroed but for `path`, it is ready. */
typedef struct {
    const char *path;
    bool locked;
    LockedFile held;
    Buffer text;  /* the file as it was last read or written, with plain line endings */
    Buffer fresh; /* what is being compared with that */
} StateFile;

typedef enum {
    STATE_SAME,    /* as at the end of our last turn; before the first, that means no game */
    STATE_LOADED,  /* the file's game is now in `game` */
    STATE_EMPTIED, /* someone has removed the file, or emptied it */
    STATE_FAULT,   /* `game` is then fit only to be freed */
} StateEvent;

/* Waits for our turn, and reads the file. */
StateEvent state_lock(StateFile *state, Game *game, Fault *fault);

/* Replaces the file, and waits until it is on the disk, unless it holds this game already. */
bool state_save(StateFile *state, Game *game, Fault *fault);

void state_unlock(StateFile *state);

/* Also unlocks. */
void state_free(StateFile *state);

/* The format itself. The text has LF endings, and no blank lines. */
void state_write(const Game *game, Buffer *out);
bool state_read(Text text, Game *game, Fault *fault);

/* Adds the lines of input that bring the game back in any engine: `new`, and perhaps `undo`. */
void state_write_commands(const Game *game, Buffer *out);

#endif

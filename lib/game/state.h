/* The state file of `--state`. It keeps one game between runs of the engine, with the moves that
 * can be undone and redone.
 *
 * Several runs may share the file, so they take turns under a lock. A turn starts with state_lock,
 * which brings the game up to date with the file. During the turn, state_save stores any changes.
 * The turn ends with state_unlock. */
#ifndef GAME_STATE_H
#define GAME_STATE_H

#include "base/io.h"
#include "game/game.h"

/* To start, zero a StateFile and set its `path`. */
typedef struct {
    const char *path;
    bool locked;
    LockedFile held;
    Buffer text;  /* the file as it was last read or written, with plain line endings */
    Buffer fresh; /* the text just read or about to be written, to compare with `text` */
} StateFile;

typedef enum {
    STATE_SAME,    /* the file is as our last turn left it; on the first turn, it has no game */
    STATE_LOADED,  /* the file's game is now in `game` */
    STATE_EMPTIED, /* someone has removed the file, or emptied it */
    STATE_FAULT,   /* `game` may be half loaded, and can only be freed */
} StateEvent;

/* Waits for the lock, and reads the file. If another run has changed the game, loads it. */
StateEvent state_lock(StateFile *state, Game *game, Fault *fault);

/* Replaces the file with this game, and waits until it is on the disk. Does nothing if the file
 * holds the game already. */
bool state_save(StateFile *state, Game *game, Fault *fault);

void state_unlock(StateFile *state);

/* Unlocks the file if need be, and frees the buffers. */
void state_free(StateFile *state);

/* These two convert between a game and the text of a file, whose format state.c describes. The text
 * must have LF endings and no blank lines. state_write replaces what `out` held. */
void state_write(const Game *game, Buffer *out);
bool state_read(Text text, Game *game, Fault *fault);

/* Adds to `out` the commands that rebuild the game in any engine: `new`, and then `undo` if some
 * moves can be redone. */
void state_write_commands(const Game *game, Buffer *out);

#endif

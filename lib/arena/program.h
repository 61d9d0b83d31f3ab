/* A bot that is another program: it is sent a state, and answers with a direction.
 * It is started when it is first needed, and again after each failure. */
#ifndef ARENA_PROGRAM_H
#define ARENA_PROGRAM_H

#include "arena/tally.h"
#include "base/child.h"
#include "protocol/fields.h"

typedef enum {
    TURN_PLAYED,
    TURN_ENDED,   /* the game did, perhaps by the bot's failure */
    TURN_STOPPED, /* the match is stopping, and the game will not count */
    TURN_FAULT,   /* the match cannot go on */
} Turn;

typedef struct {
    Ending ending;
    char cause[256];
    Text sent; /* lasts until the next turn */
    char received[sizeof(Quoted) + 32];
} Failure;

typedef struct {
    const char *command;
    Nanoseconds timeout;
    Child child;
    bool has_answered, has_ended_a_game;              /* since it was last started */
    bool ever_answered, ever_timed_out, ever_crashed; /* in this job */
    Failure failure;
    Reply state;
} Program;

/* NULL when out of memory. */
Program *program_create(const char *command, Nanoseconds timeout, bool json);

/* Asks for one of the legal moves. TURN_ENDED is a failure, which `failure` then describes. */
Turn program_ask(Program *program, const CoreGame *game, Outlook outlook, CoreDirection *direction,
                 Fault *fault);

/* Sends a game's last state, which says `over` even if the game was only cut short. */
void program_end_game(Program *program, const CoreGame *game);

/* Closes its input, and gives it a moment to exit. Takes NULL too. */
void program_destroy(Program *program);

#endif

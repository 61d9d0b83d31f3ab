/* Which replies a stronger or a weaker player could give. The table of commands names the fields
 * that may vary, and this holds each of them to the game that it is about. */
#ifndef REPLAY_ADVICE_H
#define REPLAY_ADVICE_H

#include "commands/commands.h"

typedef struct {
    const Command *command;
    Text line;           /* that asked for the advice */
    Interpreter *engine; /* ours, with the game and the batch as they were then */
} Advice;

bool advice_may_vary(const Advice *advice, Text name);

/* Whether a whole line of a reply could be true. If not, `word` is the first that cannot. */
bool advice_is_sound(const Advice *advice, Text line, Text *word);

/* The name of a field that the others on its line contradict, or NULL. */
const char *advice_find_contradiction(Text line);

#endif

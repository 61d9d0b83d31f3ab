/* Finds the replay files that a path stands for. */
#ifndef REPLAY_WALK_H
#define REPLAY_WALK_H

/* `problem` is NULL, or says why there is nothing to read at the path. */
typedef void WalkVisit(void *context, const char *path, const char *problem);

/* Visits the path itself or, if it is a folder, each *.replay below it, in the order of their
 * names' bytes. Hidden names are left out, as a shell does. There is always at least one visit. */
void walk_replays(const char *path, WalkVisit *visit, void *context);

#endif

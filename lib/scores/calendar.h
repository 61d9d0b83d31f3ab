/* Dates for the leaderboard. `top period=week` shows only this week's entries, so the leaderboard
 * must know when the current day, week and month begin and end in the user's time zone. */
#ifndef SCORES_CALENDAR_H
#define SCORES_CALENDAR_H

#include "scores/file.h"

typedef enum { PERIOD_DAY, PERIOD_WEEK, PERIOD_MONTH, PERIOD_ALL } Period;

/* The periods' names, in the order of the enum, followed by NULL. */
extern const char *const calendar_periods[];

typedef struct {
    /* The times from `first` up to, but not including, `end`. */
    Seconds first, end;
} Span;

typedef struct {
    char string[16];
} Date;

/* Gets the current time. The environment variable SOURCE_DATE_EPOCH overrides the system's clock,
 * which makes runs reproducible. Fails if that variable does not hold a valid time. */
bool calendar_now(Seconds *now, Fault *fault);

/* Finds the span of the current day, week or month, or of all time. Weeks start on Monday. */
bool calendar_span(Period period, Span *span, Fault *fault);

/* Returns the local date of a moment, as YYYY-MM-DD. */
Date calendar_date(Seconds moment);

#endif

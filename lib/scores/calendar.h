/* The days, weeks and months of the local calendar, which the leaderboard has tables for. */
#ifndef SCORES_CALENDAR_H
#define SCORES_CALENDAR_H

#include "scores/file.h"

typedef enum { PERIOD_DAY, PERIOD_WEEK, PERIOD_MONTH, PERIOD_ALL } Period;

/* The periods' names, and then NULL. */
extern const char *const calendar_periods[];

typedef struct {
    Seconds first, end;
} Span;

typedef struct {
    char string[16];
} Date;

/* SOURCE_DATE_EPOCH if it is set, or else the system's time. */
bool calendar_now(Seconds *now, Fault *fault);

/* The period that now is in. Weeks start on Monday. */
bool calendar_span(Period period, Span *span, Fault *fault);

/* YYYY-MM-DD. */
Date calendar_date(Seconds moment);

#endif

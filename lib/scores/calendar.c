#include "scores/calendar.h"

#include <stdio.h>
#include <time.h>

enum { DAY = 24 * 60 * 60, LONGEST_PERIOD = 33 * DAY };

const char *const calendar_periods[] = {"day", "week", "month", "all", NULL};

bool calendar_now(Seconds *now, Fault *fault) {
    const char *fixed = system_variable("SOURCE_DATE_EPOCH");
    *now = (Seconds)time(NULL);
    if (!fixed || (text_to_number(text_of(fixed), 10, now) && *now <= ENTRY_LAST_TIME)) return true;
    fault_set(fault, FAULT_BAD_ARGUMENT,
              "SOURCE_DATE_EPOCH must be a number of seconds since 1970, not %s",
              quote(text_of(fixed)).string);
    fault->transient = true;
    return false;
}

/* Numbers the period that a moment lies in. All moments of one period get the same number, and
 * later periods get larger numbers. A week gets the day number of its Monday. */
static int64_t period_number(Period period, Seconds moment) {
    LocalDate date = clock_local_date((int64_t)moment);
    if (period == PERIOD_MONTH) return date.year * 12 + date.month;
    int64_t years = date.year - 1;
    int64_t day = years * 365 + years / 4 - years / 100 + years / 400 + date.day_of_year;
    return period == PERIOD_DAY ? day : day - date.weekday;
}

/* Returns the first moment whose period number is at least `number`. The answer must lie within
 * LONGEST_PERIOD of `near`.
 *
 * This uses binary search, and not mktime. Where daylight saving time starts or ends at midnight, a
 * day's 00:00 may be missing or occur twice, and mktime has no single answer. */
static Seconds first_moment(Period period, int64_t number, Seconds near) {
    Seconds low = near > LONGEST_PERIOD ? near - LONGEST_PERIOD : 0, high = near + LONGEST_PERIOD;
    while (low < high) {
        Seconds middle = low + (high - low) / 2;
        if (period_number(period, middle) < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool calendar_span(Period period, Span *span, Fault *fault) {
    *span = (Span){0, UINT64_MAX};
    if (period == PERIOD_ALL) return true;
    Seconds now;
    if (!calendar_now(&now, fault)) return false;
    int64_t number = period_number(period, now);
    *span = (Span){first_moment(period, number, now), first_moment(period, number + 1, now)};
    return true;
}

Date calendar_date(Seconds moment) {
    Date date = {""};
    LocalDate local = clock_local_date((int64_t)moment);
    snprintf(date.string, sizeof date.string, "%04d-%02d-%02d", local.year, local.month, local.day);
    return date;
}

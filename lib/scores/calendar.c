#include "scores/calendar.h"

#include <stdlib.h>
#include <time.h>

enum { DAY = 24 * 60 * 60, LONGEST_PERIOD = 33 * DAY };

const char *const calendar_periods[] = {"day", "week", "month", "all", NULL};

bool calendar_now(Seconds *now, Fault *fault) {
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    *now = (Seconds)time(NULL);
    if (!fixed || !*fixed) return true;
    return (text_to_number(text_of(fixed), 10, now) && *now <= CALENDAR_LAST) ||
           REJECT(fault, "SOURCE_DATE_EPOCH must be a number of seconds since 1970, not %s",
                  quote(text_of(fixed)).string);
}

static struct tm local_time(Seconds moment) {
    struct tm local = {0};
    tzset();
    localtime_r(&(time_t){(time_t)moment}, &local);
    return local;
}

/* A number that all the moments of one period share. */
static int64_t period_number(Period period, Seconds moment) {
    struct tm local = local_time(moment);
    if (period == PERIOD_MONTH) return local.tm_year * 12 + local.tm_mon;
    int64_t years = local.tm_year + 1899;
    int64_t day = years * 365 + years / 4 - years / 100 + years / 400 + local.tm_yday;
    return period == PERIOD_DAY ? day : day - (local.tm_wday + 6) % 7;
}

/* The first moment in a period numbered `number` or more. A search, because where clocks change
 * at midnight mktime has no one answer. */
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
    struct tm local = local_time(moment);
    strftime(date.string, sizeof date.string, "%Y-%m-%d", &local);
    return date;
}

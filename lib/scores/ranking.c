/* Both `submit` and `top` read the file line by line, and keep only the entries that they show. */
#include "scores/ranking.h"

#include "game/game.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* ---- The calendar ---- */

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

/* A number that all the moments of one period share, and that grows with time. */
static int64_t period_number(Period period, Seconds moment) {
    LocalDate date = clock_local_date((int64_t)moment);
    if (period == PERIOD_MONTH) return date.year * 12 + date.month;
    int64_t years = date.year - 1;
    int64_t day = years * 365 + years / 4 - years / 100 + years / 400 + date.day_of_year;
    return period == PERIOD_DAY ? day : day - date.weekday;
}

/* The first moment whose period's number is at least `number`. It is found by bisection, because
 * mktime has no single answer where the clocks change at midnight. */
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

/* ---- Submitting ---- */

static bool find_standing(ScoresFile *file, const Entry *entry, Standing *standing, Fault *fault) {
    *standing = (Standing){.rank = 1, .added = true};
    Entry other;
    ScoresEvent event;
    while ((event = scores_next(file, &other, fault)) == SCORES_ENTRY) {
        if (!game_rules_match(other.rules, entry->rules)) continue;
        if (other.seed == entry->seed && other.score == entry->score &&
            text_equals(other.name, entry->name) && text_equals(other.play, entry->play))
            standing->added = false;
        standing->rank +=
            other.score > entry->score || (other.score == entry->score && standing->added);
        standing->entries++;
    }
    standing->entries += standing->added;
    return event == SCORES_END;
}

bool ranking_submit(ScoresPlace *place, const Entry *entry, Standing *standing, Fault *fault) {
    ScoresFile file;
    /* An entry that is there already is synced too: its writer may have died before doing so. */
    bool stored = scores_open(&file, place, true, fault) &&
                  find_standing(&file, entry, standing, fault) &&
                  scores_commit(&file, standing->added ? entry : NULL, fault);
    scores_close(&file);
    return stored;
}

/* ---- The best ---- */

static bool matches(const Entry *entry, const Query *query) {
    return game_rules_match(entry->rules, query->rules) && entry->time >= query->span.first &&
           entry->time < query->span.end && (!query->one_seed || entry->seed == query->seed);
}

/* Whether each move of the entry takes effect, and they come to its score. */
static bool entry_replay(const Entry *entry, CoreGame *end) {
    *end = core_new(entry->rules, entry->seed);
    return game_replay(end, entry->play) && end->moves > 0 && end->score == entry->score;
}

static Shown *copy_entry(const Entry *entry) {
    Shown *shown = malloc(sizeof *shown + entry->play.size + entry->name.size);
    if (!shown) return NULL;
    shown->entry = *entry;
    shown->entry.play.bytes = memcpy(shown->text, entry->play.bytes, entry->play.size);
    shown->entry.name.bytes =
        memcpy(shown->text + entry->play.size, entry->name.bytes, entry->name.size);
    return shown;
}

static void drop_last(Ranking *ranking) {
    Shown **last = &ranking->shown[--ranking->count];
    free(*last);
    *last = NULL;
}

static bool insert(Ranking *ranking, const Entry *entry, size_t index, uint64_t most) {
    Shown *shown = copy_entry(entry);
    if (!shown) return false;
    shown->index = index;
    if (ranking->count == most) drop_last(ranking);
    size_t at = ranking->count++;
    for (; at > 0 && ranking->shown[at - 1]->entry.score < entry->score; at--)
        ranking->shown[at] = ranking->shown[at - 1];
    ranking->shown[at] = shown;
    return true;
}

/* Ranks the entries that are shown. When they are one player's, `table` has the scores of everyone,
 * in the order of the file. */
static void set_ranks(Ranking *ranking, const Buffer *table) {
    for (size_t i = 0; i < ranking->count; i++) {
        Shown *shown = ranking->shown[i];
        shown->rank = table->size > 0 ? 1 : i + 1;
        for (size_t other = 0; other < table->size / sizeof(uint64_t); other++) {
            uint64_t score;
            memcpy(&score, table->bytes + other * sizeof score, sizeof score);
            shown->rank +=
                other < shown->index ? score >= shown->entry.score : score > shown->entry.score;
        }
    }
}

/* Keeps the best entries by their stated scores. With `play_each`, an entry must first
 * replay to its score. */
static bool collect(ScoresPlace *place, const Query *query, bool play_each, Ranking *ranking,
                    Fault *fault) {
    ScoresFile file;
    Entry entry;
    CoreGame end;
    Buffer table = {0};
    ScoresEvent event = SCORES_FAULT;
    memset(ranking, 0, sizeof *ranking);
    bool readable = scores_open(&file, place, false, fault);
    while (readable && (event = scores_next(&file, &entry, fault)) == SCORES_ENTRY) {
        if (!matches(&entry, query)) continue;
        const Shown *last = ranking->shown[query->count - 1];
        bool wanted = query->name.size == 0 || text_equals(entry.name, query->name);
        bool places = wanted && (!last || entry.score > last->entry.score);
        if (places && play_each && !entry_replay(&entry, &end)) {
            ranking->skipped++;
            continue;
        }
        ranking->entries += wanted;
        size_t index = table.size / sizeof entry.score;
        if (query->name.size > 0)
            buffer_add(&table, (Text){(const char *)&entry.score, sizeof entry.score});
        if (table.failed || (places && !insert(ranking, &entry, index, query->count)))
            readable = OUT_OF_MEMORY(fault);
    }
    set_ranks(ranking, &table);
    buffer_free(&table);
    ranking->skipped += file.skipped;
    scores_close(&file);
    if (event != SCORES_END) ranking_free(ranking);
    return event == SCORES_END;
}

static bool replay_all(Ranking *ranking) {
    bool honest = true;
    for (size_t i = 0; i < ranking->count; i++)
        honest &= entry_replay(&ranking->shown[i]->entry, &ranking->shown[i]->end);
    return honest;
}

/* Only the winners are played. If one of them is forged, the search starts again and plays every
 * entry that would get a place. */
bool ranking_top(ScoresPlace *place, const Query *query, Ranking *ranking, Fault *fault) {
    if (!collect(place, query, false, ranking, fault)) return false;
    if (replay_all(ranking)) return true;
    ranking_free(ranking);
    return collect(place, query, true, ranking, fault) && replay_all(ranking);
}

void ranking_free(Ranking *ranking) {
    while (ranking->count > 0)
        drop_last(ranking);
}

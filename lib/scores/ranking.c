/* `submit` and `top` read the file line by line, and keep only the entries that they show. Anyone
 * can write a line, so an entry's game is played before it is shown or pushes another down. */
#include "scores/ranking.h"

#include "game/game.h"

#include <stdlib.h>

/* Whether each move of the entry takes effect, and they come to its score. */
static bool entry_replay(const Entry *entry, CoreGame *end) {
    *end = core_new(entry->rules, entry->seed);
    return game_replay(end, entry->play) && end->moves > 0 && end->score == entry->score;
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
        bool ahead = other.score > entry->score || (other.score == entry->score && standing->added);
        if (ahead && !entry_replay(&other, &(CoreGame){0})) continue;
        standing->rank += ahead;
        standing->entries++;
    }
    standing->entries += standing->added;
    return event == SCORES_END;
}

bool ranking_submit(ScoresPlace *place, const Entry *entry, Standing *standing, Fault *fault) {
    ScoresFile file;
    bool read =
        scores_open(&file, place, true, fault) && find_standing(&file, entry, standing, fault);
    bool utf16 = encoding_is_utf16(&file.lines.encoding);
    /* An entry that is there already is synced too: its writer may have died before doing so. */
    bool done = read && (utf16 ? scores_convert(&file, fault)
                               : scores_commit(&file, standing->added ? entry : NULL, fault));
    scores_close(&file);
    return done && (!utf16 || ranking_submit(place, entry, standing, fault));
}

/* ---- The best ---- */

static bool matches(const Entry *entry, const Query *query) {
    return game_rules_match(entry->rules, query->rules) && entry->time >= query->span.first &&
           entry->time < query->span.end && (!query->one_seed || entry->seed == query->seed);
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

static void drop(Ranking *ranking, size_t at) {
    free(ranking->shown[at]);
    for (ranking->count--; at < ranking->count; at++)
        ranking->shown[at] = ranking->shown[at + 1];
    ranking->shown[at] = NULL;
}

/* The entry that a new one has to beat for a place, or the list's length if there is room. */
static size_t find_rival(const Ranking *ranking, const Entry *entry, const Query *query) {
    for (size_t at = 0; query->unique && at < ranking->count; at++)
        if (text_equals(ranking->shown[at]->entry.name, entry->name)) return at;
    return ranking->count - (ranking->count == query->count);
}

static bool insert(Ranking *ranking, const Entry *entry, size_t index) {
    Shown *shown = copy_entry(entry);
    if (!shown) return false;
    shown->index = index;
    size_t at = ranking->count++;
    for (; at > 0 && ranking->shown[at - 1]->entry.score < entry->score; at--)
        ranking->shown[at] = ranking->shown[at - 1];
    ranking->shown[at] = shown;
    return true;
}

/* Counts the different names, which are kept one after another, each ended by a NUL. */
typedef struct {
    Buffer bytes;
    size_t added;
} Names;

static void names_add(Names *names, Text name) {
    buffer_add(&names->bytes, name);
    buffer_add(&names->bytes, (Text){"", 1});
    names->added++;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Adds their number to `count`, and frees them. False if memory ran out. */
static bool names_count(Names *names, uint64_t *count) {
    const char **sorted = names->bytes.failed ? NULL : calloc(names->added + 1, sizeof *sorted);
    bool counted = sorted != NULL;
    for (size_t i = 0; counted && i < names->added; i++)
        sorted[i] = i == 0 ? names->bytes.bytes : strchr(sorted[i - 1], '\0') + 1;
    if (counted) qsort(sorted, names->added, sizeof *sorted, compare_names);
    for (size_t i = 0; counted && i < names->added; i++)
        *count += i == 0 || strcmp(sorted[i - 1], sorted[i]) != 0;
    free(sorted);
    buffer_free(&names->bytes);
    return counted;
}

/* Keeps the best entries by their stated scores. With `play_each`, an entry must first
 * replay to its score. */
static bool collect(ScoresPlace *place, const Query *query, bool play_each, Ranking *ranking,
                    Fault *fault) {
    ScoresFile file;
    Entry entry;
    Names names = {0};
    ScoresEvent event = SCORES_FAULT;
    memset(ranking, 0, sizeof *ranking);
    bool readable = scores_open(&file, place, false, fault);
    for (size_t index = 0; readable && (event = scores_next(&file, &entry, fault)) == SCORES_ENTRY;
         index++) {
        if (!matches(&entry, query) || (query->name.size && !text_equals(entry.name, query->name)))
            continue;
        size_t rival = find_rival(ranking, &entry, query);
        bool places = rival == ranking->count || entry.score > ranking->shown[rival]->entry.score;
        if (places && play_each && !entry_replay(&entry, &(CoreGame){0})) {
            ranking->skipped++;
            continue;
        }
        if (query->unique)
            names_add(&names, entry.name);
        else
            ranking->entries++;
        if (places && rival < ranking->count) drop(ranking, rival);
        if (places && !insert(ranking, &entry, index)) readable = OUT_OF_MEMORY(fault);
    }
    for (size_t i = 0; i < ranking->count; i++)
        ranking->shown[i]->rank = i + 1;
    ranking->skipped += file.skipped;
    scores_close(&file);
    return (names_count(&names, &ranking->entries) || OUT_OF_MEMORY(fault)) && event == SCORES_END;
}

static bool is_ahead(const Entry *entry, size_t index, const Shown *shown) {
    return entry->score > shown->entry.score ||
           (entry->score == shown->entry.score && index < shown->index);
}

/* Moves one player's entries down by those of others that are ahead of them. */
static bool rank_among_all(ScoresPlace *place, const Query *query, Ranking *ranking, Fault *fault) {
    ScoresFile file;
    Entry entry;
    Names names = {0};
    ScoresEvent event = SCORES_FAULT;
    bool readable = scores_open(&file, place, false, fault);
    for (size_t index = 0; readable && (event = scores_next(&file, &entry, fault)) == SCORES_ENTRY;
         index++) {
        if (!matches(&entry, query) || text_equals(entry.name, query->name) ||
            !is_ahead(&entry, index, ranking->shown[ranking->count - 1]))
            continue;
        if (!entry_replay(&entry, &(CoreGame){0}))
            ranking->skipped++;
        else if (query->unique)
            names_add(&names, entry.name);
        else
            for (size_t i = 0; i < ranking->count; i++)
                ranking->shown[i]->rank += is_ahead(&entry, index, ranking->shown[i]);
    }
    scores_close(&file);
    return (names_count(&names, &ranking->shown[0]->rank) || OUT_OF_MEMORY(fault)) &&
           event == SCORES_END;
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
    bool found = collect(place, query, false, ranking, fault);
    if (found && !replay_all(ranking)) {
        ranking_free(ranking);
        found = collect(place, query, true, ranking, fault) && replay_all(ranking);
    }
    if (found && query->name.size > 0 && ranking->count > 0)
        found = rank_among_all(place, query, ranking, fault);
    if (!found) ranking_free(ranking);
    return found;
}

void ranking_free(Ranking *ranking) {
    while (ranking->count > 0)
        drop(ranking, ranking->count - 1);
}

/* `submit` and `top` each read the file once, and rank by the scores that its lines state. No game
 * is replayed while the file is locked, so other engines do not have to wait for that.
 *
 * Trusting the stated scores is safe enough. `submit` takes each score from a game that the engine
 * played itself, and anyone who can forge a line could also delete the file. */
#include "scores/ranking.h"

#include "game/game.h"

#include <stdlib.h>

/* ---- Submitting ---- */

/* Reads the entry's table, and counts the entries that rank above it. A new entry ranks below all
 * equal scores. If the entry is in the file already, only the equal scores before it count. */
static bool find_standing(ScoresFile *file, const Entry *entry, Standing *standing, Fault *fault) {
    *standing = (Standing){.rank = 1, .added = true};
    Entry other;
    ScoresEvent event;
    while ((event = scores_next(file, entry->rules, &other, fault)) == SCORES_ENTRY) {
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
    bool read =
        scores_open(&file, place, true, fault) && find_standing(&file, entry, standing, fault);
    bool utf16 = encoding_is_utf16(&file.lines.encoding);
    /* A UTF-16 file cannot be appended to, so it is converted and the submission starts again.
     * Otherwise the file is synced even if the entry was there already, because the engine that
     * wrote the entry may have died before it could sync. */
    bool done = read && (utf16 ? scores_convert(&file, fault)
                               : scores_commit(&file, standing->added ? entry : NULL, fault));
    scores_close(&file);
    return done && (!utf16 || ranking_submit(place, entry, standing, fault));
}

/* ---- The list of the best ---- */

/* Copies an entry out of the file's read buffer, into one allocation. Returns NULL if memory ran
 * out. */
static RankedEntry *copy_entry(const Entry *entry, size_t index, const Query *query) {
    bool needs_moves = query->with_games || entry->play.size <= query->longest_replay;
    size_t play_size = needs_moves ? entry->play.size : 0;
    RankedEntry *shown = malloc(sizeof *shown + play_size + entry->name.size);
    if (!shown) return NULL;
    *shown = (RankedEntry){.entry = *entry, .moves = entry->play.size, .index = index};
    shown->entry.play = (Text){memcpy(shown->text, entry->play.bytes, play_size), play_size};
    shown->entry.name.bytes = memcpy(shown->text + play_size, entry->name.bytes, entry->name.size);
    return shown;
}

static void drop(Ranking *ranking, size_t at) {
    free(ranking->shown[at]);
    for (ranking->count--; at < ranking->count; at++)
        ranking->shown[at] = ranking->shown[at + 1];
    ranking->shown[at] = NULL;
}

/* Returns the index of the listed entry that a new one competes with. That is the same player's
 * entry if each name counts once, or else the last entry of a full list. Returns the list's length
 * if the new entry can simply be added. */
static size_t find_displaced(const Ranking *ranking, const Entry *entry, const Query *query) {
    for (size_t at = 0; query->unique && at < ranking->count; at++)
        if (text_equals(ranking->shown[at]->entry.name, entry->name)) return at;
    return ranking->count - (ranking->count == query->count);
}

/* Inserts the entry into the sorted list if it is good enough. Returns false if memory ran out. */
static bool offer(Ranking *ranking, const Entry *entry, size_t index, const Query *query) {
    bool is_full = ranking->count == query->count;
    if (is_full && entry->score <= ranking->shown[ranking->count - 1]->entry.score) return true;
    size_t displaced = find_displaced(ranking, entry, query);
    if (displaced < ranking->count) {
        if (entry->score <= ranking->shown[displaced]->entry.score) return true;
        drop(ranking, displaced);
    }
    RankedEntry *shown = copy_entry(entry, index, query);
    if (!shown) return false;
    size_t at = ranking->count++;
    for (; at > 0 && ranking->shown[at - 1]->entry.score < entry->score; at--)
        ranking->shown[at] = ranking->shown[at - 1];
    ranking->shown[at] = shown;
    return true;
}

/* ---- Counting the rest of the table ---- */

/* A rival is an entry that has to be counted to get a rank or a total right, whether or not it is
 * listed. Only what the counting needs is kept. */
typedef struct {
    uint64_t score;
    size_t index; /* how many of the table's entries come before it in the file */
    size_t name;  /* where its name starts in `names` */
} Rival;

typedef struct {
    Buffer list;  /* an array of Rival */
    Buffer names; /* each is ended by a NUL; only kept if the query is for unique names */
} Rivals;

static void rivals_add(Rivals *rivals, const Entry *entry, size_t index, const Query *query) {
    Rival rival = {entry->score, index, rivals->names.size};
    buffer_add(&rivals->list, (Text){(const char *)&rival, sizeof rival});
    if (!query->unique) return;
    buffer_add(&rivals->names, entry->name);
    buffer_add(&rivals->names, (Text){"", 1});
}

static size_t rivals_count(const Rivals *rivals) { return rivals->list.size / sizeof(Rival); }

static Rival rivals_get(const Rivals *rivals, size_t i) {
    Rival rival;
    memcpy(&rival, rivals->list.bytes + i * sizeof rival, sizeof rival);
    return rival;
}

static bool is_ahead(Rival rival, const RankedEntry *shown) {
    return rival.score > shown->entry.score ||
           (rival.score == shown->entry.score && rival.index < shown->index);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Adds to `count` the number of different names among the rivals that are ahead of `shown`. If
 * `shown` is NULL, all the rivals count. Returns false if memory ran out. */
static bool count_names(const Rivals *rivals, const RankedEntry *shown, uint64_t *count) {
    const char **names = calloc(rivals_count(rivals) + 1, sizeof *names);
    if (!names) return false;
    size_t size = 0;
    for (size_t i = 0; i < rivals_count(rivals); i++) {
        Rival rival = rivals_get(rivals, i);
        if (!shown || is_ahead(rival, shown)) names[size++] = rivals->names.bytes + rival.name;
    }
    qsort(names, size, sizeof *names, compare_names);
    for (size_t i = 0; i < size; i++)
        *count += i == 0 || strcmp(names[i - 1], names[i]) != 0;
    free(names);
    return true;
}

/* Gives each listed entry its rank, and corrects the total if each name counts once. Returns false
 * if memory ran out.
 *
 * An entry's rank starts as its place in the list. The rest depends on the query:
 *
 *     name   unique   the rivals are    what they change
 *     no     no       none              nothing
 *     yes    no       other players'    a rank grows by the rivals ahead of it
 *     no     yes      all entries       the total is the number of different names
 *     yes    yes      other players'    the one rank grows by the different names ahead of it
 */
static bool set_ranks(Ranking *ranking, const Rivals *rivals, const Query *query) {
    if (rivals->list.failed || rivals->names.failed) return false;
    for (size_t i = 0; i < ranking->count; i++)
        ranking->shown[i]->rank = i + 1;
    if (!query->unique) {
        for (size_t i = 0; i < rivals_count(rivals); i++)
            for (size_t at = 0; at < ranking->count; at++)
                ranking->shown[at]->rank += is_ahead(rivals_get(rivals, i), ranking->shown[at]);
        return true;
    }
    if (query->name.size == 0) {
        ranking->entries = 0;
        return count_names(rivals, NULL, &ranking->entries);
    }
    ranking->entries = ranking->count;
    return ranking->count == 0 || count_names(rivals, ranking->shown[0], &ranking->shown[0]->rank);
}

/* ---- Answering a query ---- */

static bool matches(const Entry *entry, const Query *query) {
    return entry->time >= query->span.first && entry->time < query->span.end &&
           (!query->one_seed || entry->seed == query->seed);
}

/* Reads the whole table in one pass. The best matching entries go into the ranking. Those that
 * set_ranks will have to count go into `rivals`. */
static bool collect(ScoresFile *file, const Query *query, Ranking *ranking, Rivals *rivals,
                    Fault *fault) {
    Entry entry;
    ScoresEvent event;
    for (size_t index = 0; (event = scores_next(file, query->rules, &entry, fault)) == SCORES_ENTRY;
         index++) {
        if (!matches(&entry, query)) continue;
        bool is_wanted = query->name.size == 0 || text_equals(entry.name, query->name);
        if (query->name.size > 0 ? !is_wanted : query->unique)
            rivals_add(rivals, &entry, index, query);
        ranking->entries += is_wanted;
        if (is_wanted && !offer(ranking, &entry, index, query)) return OUT_OF_MEMORY(fault);
    }
    ranking->skipped = file->skipped;
    return event == SCORES_END;
}

/* Replays the entry's game, which is the only way to learn its largest tile. Returns false if the
 * game has no moves, has a move that changes nothing, or does not end with the stated score. */
static bool replay(RankedEntry *shown) {
    CoreGame game = core_new(shown->entry.rules, shown->entry.seed);
    if (!game_replay(&game, shown->entry.play)) return false;
    shown->largest = core_max_tile(&game.board);
    return game.moves > 0 && game.score == shown->entry.score;
}

bool ranking_top(ScoresPlace *place, const Query *query, Ranking *ranking, Fault *fault) {
    ScoresFile file;
    Rivals rivals = {0};
    memset(ranking, 0, sizeof *ranking);
    bool found =
        scores_open(&file, place, false, fault) && collect(&file, query, ranking, &rivals, fault);
    scores_close(&file);
    found = found && (set_ranks(ranking, &rivals, query) || OUT_OF_MEMORY(fault));
    buffer_free(&rivals.list);
    buffer_free(&rivals.names);
    if (!found) ranking_free(ranking);

    /* The file is unlocked by this point, so the replays hold nobody up. */
    for (size_t at = ranking->count; at-- > 0;) {
        RankedEntry *shown = ranking->shown[at];
        if (shown->moves > query->longest_replay || replay(shown)) continue;
        drop(ranking, at);
        ranking->skipped++;
    }
    return found;
}

void ranking_free(Ranking *ranking) {
    while (ranking->count > 0)
        drop(ranking, ranking->count - 1);
}

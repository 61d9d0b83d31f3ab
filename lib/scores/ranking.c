#include "scores/ranking.h"

#include "game/game.h"

#include <stdlib.h>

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

static bool insert(Ranking *ranking, const Entry *entry, uint64_t most) {
    Shown *shown = copy_entry(entry);
    if (!shown) return false;
    if (ranking->count == most) drop_last(ranking);
    size_t at = ranking->count++;
    for (; at > 0 && ranking->shown[at - 1]->entry.score < entry->score; at--)
        ranking->shown[at] = ranking->shown[at - 1];
    ranking->shown[at] = shown;
    return true;
}

/* Keeps the best entries by their stated scores. If `wary`, plays each before it gets a place. */
static bool collect(ScoresPlace *place, const Query *query, bool wary, Ranking *ranking,
                    Fault *fault) {
    ScoresFile file;
    Entry entry;
    CoreGame end;
    ScoresEvent event = SCORES_FAULT;
    memset(ranking, 0, sizeof *ranking);
    bool sound = scores_open(&file, place, false, fault);
    while (sound && (event = scores_next(&file, &entry, fault)) == SCORES_ENTRY) {
        if (!matches(&entry, query)) continue;
        const Shown *last = ranking->shown[query->count - 1];
        bool places = !last || entry.score > last->entry.score;
        if (places && wary && !entry_replay(&entry, &end)) {
            ranking->skipped++;
            continue;
        }
        ranking->entries++;
        if (places) sound = insert(ranking, &entry, query->count) || OUT_OF_MEMORY(fault);
    }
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

/* Playing only the winners is enough, unless one of them is forged. */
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

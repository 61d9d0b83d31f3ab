#include "replay/odds.h"

#include "base/text.h"

#include <float.h>
#include <stdio.h>

static const char *const kind_names[CELL_KINDS] = {
    "the first empty cell",
    "the last empty cell",
    "a cell just after a tile",
    "the only empty cell of a row",
    "the only empty cell of a column",
};

/* The natural logarithm, for x from 1/50 to 50, by the series of 2 atanh((x - 1) / (x + 1)). The
 * one in libm would be the program's only use of that library, and loading it makes every start
 * about a tenth slower. */
static double logarithm(double x) {
    double ratio = (x - 1) / (x + 1), sum = 0, power = ratio;
    for (int odd = 1; sum + power / odd != sum; odd += 2) {
        sum += power / odd;
        power *= ratio * ratio;
    }
    return 2 * sum;
}

/* This is the log of a likelihood ratio: how much better the count is explained by odds that are
 * `factor` times the right ones. Under the right odds such a ratio has a mean of at most 1, however
 * each trial depends on those before, so it passes e^22 with a chance below e^-22 (Markov's
 * inequality). Fourteen factors are tried. Using the mean chance in place of each trial's own can
 * only lower the ratio, since the logarithm is concave. */
double odds_evidence(Frequency frequency) {
    static const double factors[] = {1.05, 1.1, 1.25, 1.6, 2.5, 6, 50};
    double seen = (double)frequency.seen, trials = (double)frequency.trials, most = 0;
    if (frequency.expected <= 0) return seen > 0 ? DBL_MAX : 0;
    if (frequency.expected >= trials) return seen < trials ? DBL_MAX : 0;
    for (size_t i = 0; i < 2 * COUNT_OF(factors); i++) {
        double factor = i % 2 ? factors[i / 2] : 1 / factors[i / 2];
        double evidence = seen * logarithm(factor) -
                          trials * logarithm(1 + (factor - 1) * frequency.expected / trials);
        if (evidence > most) most = evidence;
    }
    return most;
}

static void count(Frequency *frequency, bool happened, int ways, int out_of) {
    frequency->trials++;
    frequency->seen += happened;
    frequency->expected += (double)ways / out_of;
}

static bool is_of_kind(const CoreBoard *board, int cell, CellKind kind) {
    int cells = core_cell_count(board), columns = board->columns;
    if (kind == CELL_AFTER_A_TILE) return board->cells[(cell + cells - 1) % cells] != 0;
    for (int other = 0; other < cells; other++) {
        bool rival = kind == CELL_FIRST          ? other < cell
                     : kind == CELL_LAST         ? other > cell
                     : kind == CELL_ALONE_IN_ROW ? other / columns == cell / columns
                                                 : other % columns == cell % columns;
        if (rival && other != cell && board->cells[other] == 0) return false;
    }
    return true;
}

void odds_count_spawn(Odds *odds, const CoreBoard *slid, CoreSpawn spawn) {
    count(&odds->fours, spawn.tile == 2, odds->rules.four, 100);
    int empty = core_empty_count(slid), of_kind[CELL_KINDS] = {0};
    if (empty == 1) return; /* there was no choice */
    for (int cell = 0; cell < core_cell_count(slid); cell++) {
        if (slid->cells[cell] != 0) continue;
        count(&odds->cells[cell], cell == spawn.cell, 1, empty);
        for (CellKind kind = CELL_FIRST; kind < CELL_KINDS; kind++)
            of_kind[kind] += is_of_kind(slid, cell, kind);
    }
    for (CellKind kind = CELL_FIRST; kind < CELL_KINDS; kind++)
        if (of_kind[kind] > 0 && of_kind[kind] < empty)
            count(&odds->kinds[kind], is_of_kind(slid, spawn.cell, kind), of_kind[kind], empty);
}

void odds_count_opening(Odds *odds, const CoreBoard *board) {
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        CoreTile tile = board->cells[cell];
        count(&odds->opening_cells[cell], tile != 0, 2, core_cell_count(board));
        if (tile != 0) count(&odds->opening_fours, tile == 2, odds->rules.four, 100);
    }
}

static void consider(Suspect *suspect, Frequency frequency, const char *subject) {
    double evidence = odds_evidence(frequency);
    if (evidence <= suspect->evidence) return;
    *suspect = (Suspect){frequency, evidence, ""};
    snprintf(suspect->subject, sizeof suspect->subject, "%s", subject);
}

static void consider_cells(Suspect *suspect, const Frequency *cells, CoreRules rules,
                           const char *when) {
    for (int cell = 0; cell < rules.rows * rules.columns; cell++) {
        char subject[sizeof suspect->subject];
        snprintf(subject, sizeof subject, "%sthe cell %d,%d", when, cell / rules.columns,
                 cell % rules.columns);
        consider(suspect, cells[cell], subject);
    }
}

Suspect odds_judge_fours(const Odds *odds) {
    Suspect suspect = {0};
    consider(&suspect, odds->fours, "a 4");
    consider(&suspect, odds->opening_fours, "in the opening, a 4");
    return suspect;
}

Suspect odds_judge_cells(const Odds *odds) {
    Suspect suspect = {0};
    consider_cells(&suspect, odds->cells, odds->rules, "");
    consider_cells(&suspect, odds->opening_cells, odds->rules, "in the opening, ");
    for (CellKind kind = CELL_FIRST; kind < CELL_KINDS; kind++)
        consider(&suspect, odds->kinds[kind], kind_names[kind]);
    return suspect;
}

/* A suspect is tried in up to three rounds. Each has fresh games and a stronger player than the one
 * before, and most suspects are cleared in the first. docs/analysis.md gives the reasons. */
#include "analysis/rollout.h"

#include "analysis/root.h"
#include "simd/move4.h"

enum { MILLION = 1000000 };

typedef struct {
    uint32_t work;    /* the player's, as for hint_choose; 0 for depth 1 */
    uint64_t horizon; /* a game is cut short after so many moves */
    int64_t least_pairs, most_pairs;
    int64_t errors;      /* the standard errors that prove a loss after the last pair, in tenths */
    int64_t least_share; /* a smaller loss is not pursued */
} Round;

static const Round SCREENING = {0, 24, 16, 64, 17, 60000};
static const Round MEASURING = {1000, 64, 8, 112, 22, INACCURACY_SHARE};
static const Round CONFIRMING = {10000, 128, 8, 64, 30, INACCURACY_SHARE};

/* ---- Certain risks ---- */

/* For a board whose last empty cell has just had its spawn: the chance, in percent, that a spawn
 * there ends the game. If only one of the two tiles does, the other is left on the board. */
static int dodge_fatal_spawn(CoreBoard *board, CoreCell cell, int four) {
    CoreTile spawned = board->cells[cell];
    int risk = 0;
    for (CoreTile tile = 1; tile <= 2; tile++) {
        board->cells[cell] = tile;
        if (core_legal(board) != 0) continue;
        risk += tile == 2 ? four : 100 - four;
        spawned = (CoreTile)(3 - tile);
    }
    board->cells[cell] = spawned;
    return risk;
}

int rollout_risk(const CoreBoard *board, CoreDirection move, int four) {
    CoreBoard after = core_slide(board, move).board;
    if (core_empty_count(&after) != 1) return 0;
    return dodge_fatal_spawn(&after, core_spawn(&after, four, 0).cell, four);
}

/* ---- One game ---- */

typedef struct {
    Analyst *analyst;
    int worker;
    Suspicion suspicion;
} Trial;

/* Late in a game the way out is often a long sequence of moves that only the default hint finds. So
 * there the last round is played by that hint itself. */
static bool choose_move(const Trial *trial, const Round *round, const CoreBoard *board,
                        Hint *hint) {
    HintRequest request = {trial->suspicion.four,
                           .depth = round->work > 0 ? HINT_DEFAULT_DEPTH : 1};
    if (round == &CONFIRMING && rollout_is_late(board))
        return analyst_hint(trial->analyst, trial->worker, board, request, hint);
    return analyst_choose(trial->analyst, trial->worker, board, request, round->work, hint);
}

/* Whether the game is out of the trouble that it was in. Where values have no unit, that is when a
 * quarter of the board is empty. */
static bool is_safe(const CoreBoard *board, const Hint *hint) {
    enum { SAFE = 1000000 };
    if (hint->unit == HINT_MILLIMOVES) return hint->values[hint->move] >= SAFE;
    return 4 * core_empty_count(board) >= core_cell_count(board);
}

/* Plays a game that starts with this move, and gives its length in millimoves.
 *
 * A spawn that would end the game is never played. The game goes on with the other tile, and all
 * that follows counts only by that tile's odds. This is survival biasing: the mean is the same, but
 * a risk counts in full in every game, where it would have struck in a few. A game that is cut
 * short gets its hint's value for the rest, or counts as endless if that has no unit. */
static bool play_game(const Trial *trial, const Round *round, CoreDirection move, uint64_t seed,
                      int64_t *length) {
    enum { FRACTION_BITS = 32 };
    const CoreBoard *start = trial->suspicion.board;
    CoreRules rules = {start->rows, start->columns, .four = (uint8_t)trial->suspicion.four};
    CoreGame game = core_new_from(rules, seed, start->cells, 0);
    uint64_t weight = UINT64_C(1) << FRACTION_BITS, total = 0;
    for (Hint hint;; move = hint.move) {
        move4_play(&game, move);
        total += weight * HINT_MOVE;
        weight -= weight / HINT_HORIZON;
        if (core_empty_count(&game.board) == 0) {
            int risk = dodge_fatal_spawn(&game.board, game.spawn.cell, rules.four);
            weight = weight * (uint64_t)(100 - risk) / 100;
        }
        if (weight == 0) break;
        if (!choose_move(trial, round, &game.board, &hint)) return false;
        if (is_safe(&game.board, &hint) || game.moves == round->horizon) {
            total +=
                weight * (hint.unit == HINT_MILLIMOVES ? hint.values[hint.move] : HINT_ENDLESS);
            break;
        }
    }
    *length = (int64_t)(total >> FRACTION_BITS);
    return true;
}

/* ---- One round ----
 * Games come in pairs, one after each move, with the same seed. */

typedef struct {
    int64_t pairs;
    int64_t value;     /* the mean length after the rival */
    int64_t loss;      /* how much shorter the games after the played move are, on average */
    int64_t deviation; /* the standard deviation of that difference in one pair */
    int64_t certain;   /* what the played move's greater risk of losing at once is worth */
} Evidence;

static int64_t part_of_stake(const Evidence *evidence, int64_t share) {
    return (evidence->value + LEAST_STAKE) * share / MILLION;
}

static int64_t error_after(const Evidence *evidence, int64_t pairs) {
    return (int64_t)root_above((uint64_t)(evidence->deviation * evidence->deviation / pairs));
}

/* The least loss that all of a round's games could prove. */
static int64_t least_provable(const Round *round, const Evidence *evidence) {
    return round->errors * error_after(evidence, round->most_pairs) / 10;
}

/* A round looks at its games again and again, which would let chance prove many a loss. So the
 * bar is for the sum of the differences, and not their mean: few games must show much more. This is
 * the boundary of O'Brien and Fleming. */
static bool is_proved(const Round *round, const Evidence *evidence) {
    return evidence->loss >= part_of_stake(evidence, round->least_share) &&
           evidence->loss * evidence->pairs > least_provable(round, evidence) * round->most_pairs;
}

/* Whether more games are unlikely to find a loss. A certain risk needs no proof, so it takes clear
 * evidence that the rival is worse in some other way. */
static bool is_futile(const Round *round, const Evidence *evidence) {
    int64_t error = error_after(evidence, evidence->pairs);
    if (evidence->certain > 0) return evidence->loss + 2 * error < evidence->certain / 2;
    int64_t hope = evidence->loss + error - error * evidence->pairs / round->most_pairs;
    return hope < part_of_stake(evidence, round->least_share) ||
           hope < least_provable(round, evidence);
}

static int extra_risk(Suspicion suspicion, int *rivals_risk) {
    *rivals_risk = rollout_risk(suspicion.board, suspicion.rival, suspicion.four);
    return rollout_risk(suspicion.board, suspicion.played, suspicion.four) - *rivals_risk;
}

static bool play_round(const Trial *trial, const Round *round, Evidence *evidence) {
    enum { PAIRS_BETWEEN_LOOKS = 8 };
    int rivals_risk, risk = extra_risk(trial->suspicion, &rivals_risk);
    int64_t values = 0, losses = 0, squares = 0;
    for (int64_t pairs = 1;; pairs++) {
        int64_t played, rival;
        uint64_t seed = core_draw(round->horizon, (uint64_t)pairs);
        if (!play_game(trial, round, trial->suspicion.played, seed, &played) ||
            !play_game(trial, round, trial->suspicion.rival, seed, &rival))
            return false;
        values += rival;
        losses += rival - played;
        squares += (rival - played) * (rival - played);
        if (pairs < round->least_pairs || pairs % PAIRS_BETWEEN_LOOKS != 0) continue;

        *evidence = (Evidence){pairs, .value = values / pairs, .loss = losses / pairs};
        /* A few games may all be alike by chance, and miss a rare loss or a rare escape. So one
         * made-up pair adds to their spread. */
        const int64_t doubt = HINT_ENDLESS / 4;
        int64_t spread = squares - evidence->loss * losses + doubt * doubt;
        evidence->deviation = (int64_t)root_above((uint64_t)(spread / (pairs - 1)));
        if (risk > 0) evidence->certain = evidence->value * risk / (100 - rivals_risk);
        if (pairs == round->most_pairs || is_proved(round, evidence) || is_futile(round, evidence))
            return true;
    }
}

/* ---- The verdict ---- */

static int64_t at_most_an_inaccuracy(const Evidence *evidence, int64_t loss) {
    int64_t most = part_of_stake(evidence, MISTAKE_SHARE - 1);
    return loss < most ? loss : most;
}

/* What counts of a loss that is not proved to be a mistake. A suspect got this far partly by
 * chance, so one standard error is taken off. */
static int64_t unconfirmed_loss(const Evidence *evidence) {
    return at_most_an_inaccuracy(evidence, evidence->loss - error_after(evidence, evidence->pairs));
}

/* A certain risk counts in full, unless the rival may be worse in some other way. It counts for
 * nothing if the games are nearer to no loss than to that one, and as no more than an inaccuracy if
 * they cannot tell. */
static int64_t loss_by_risk(const Evidence *evidence) {
    if (evidence->loss <= evidence->certain / 2) return 0;
    bool is_clear = evidence->loss > 2 * error_after(evidence, evidence->pairs);
    return is_clear ? evidence->certain : at_most_an_inaccuracy(evidence, evidence->certain);
}

static Rollout verdict(const Evidence *evidence, int64_t loss) {
    if (loss_by_risk(evidence) > loss) loss = loss_by_risk(evidence);
    if (loss <= 0) return (Rollout){.outcome = ROLLOUT_CLEARED};
    return (Rollout){ROLLOUT_PROVED, (uint32_t)evidence->value, (uint32_t)loss};
}

bool rollout_compare(Analyst *analyst, int worker, Suspicion suspicion, Rollout *rollout) {
    const Trial trial = {analyst, worker, suspicion};
    Evidence evidence;
    *rollout = (Rollout){.outcome = ROLLOUT_CLEARED};

    /* 1. Screening. Short games at depth 1 exaggerate a loss, so they can only clear a suspect. */
    if (extra_risk(suspicion, &(int){0}) <= 0) {
        if (!play_round(&trial, &SCREENING, &evidence)) return false;
        if (!is_proved(&SCREENING, &evidence)) return true;
    }

    /* 2. Measuring. These games can prove a loss, but are too weak to prove a mistake. */
    if (!play_round(&trial, &MEASURING, &evidence)) return false;
    bool proved = is_proved(&MEASURING, &evidence);
    bool looks_a_mistake = evidence.loss >= part_of_stake(&evidence, MISTAKE_SHARE);
    *rollout = verdict(&evidence, proved ? unconfirmed_loss(&evidence) : 0);
    if (rollout->outcome == ROLLOUT_CLEARED) {
        if (looks_a_mistake && evidence.pairs == MEASURING.most_pairs)
            rollout->outcome = ROLLOUT_UNDECIDED;
        return true;
    }

    /* 3. Confirming. These games are slow, so they are played only if they can prove a mistake. */
    bool provable =
        looks_a_mistake && evidence.loss * 2 / 3 > least_provable(&CONFIRMING, &evidence);
    if (!provable && evidence.certain == 0) return true;
    if (!play_round(&trial, &CONFIRMING, &evidence)) return false;
    int64_t at_least = evidence.loss - 2 * error_after(&evidence, evidence.pairs);
    bool is_mistake =
        is_proved(&CONFIRMING, &evidence) && at_least >= part_of_stake(&evidence, MISTAKE_SHARE);
    *rollout = verdict(&evidence, is_mistake ? evidence.loss : unconfirmed_loss(&evidence));
    return true;
}

/* A played move, the *suspect*, is tested in up to three rounds. Each round has fresh games and a
 * stronger, slower player than the one before, so most suspects are cleared cheaply in the first.
 * rollout_compare, at the end of this file, has the plan, and docs/analysis.md gives the reasons.
 *
 * A round can afford only about a hundred pairs of games. Four standard techniques make the most of
 * them:
 *
 * - Common random numbers: the two games of a pair have the same seed (play_round).
 * - Truncation: a game is cut short, and the search values the rest (play_game).
 * - Survival biasing: a spawn that would end the game is weighed instead of played (play_game).
 * - Sequential testing: a round ends as soon as its result is clear (is_proved and is_futile). */
#include "analysis/rollout.h"

#include "base/square_root.h"
#include "simd/move4.h"

enum { MILLION = 1000000 };

/* The settings of one round. */
typedef struct {
    uint32_t work;    /* the player's work for each move, as for hint_choose; 0 for depth 1 */
    uint64_t horizon; /* a game is cut short after so many moves */
    int64_t least_pairs, most_pairs;
    int64_t z_tenths;    /* the standard errors, in tenths, that prove a loss at most_pairs */
    int64_t least_share; /* a loss with a smaller share is not pursued */
} Round;

static const Round SCREENING = {0, 24, 16, 64, 17, 60000};
static const Round MEASURING = {1000, 64, 8, 112, 22, INACCURACY_SHARE};
static const Round CONFIRMING = {10000, 128, 8, 64, 30, INACCURACY_SHARE};

/* ---- The risk of losing at once ---- */

/* Takes a board whose last empty cell, `cell`, has just had its spawn. Returns the chance, in
 * percent, that a spawn there ends the game. If only one of the two tiles would end it, the other
 * tile is put on the board, so that the game can go on. */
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

    /* A spawn can end the game only if it fills the board. */
    if (core_empty_count(&after) != 1) return 0;
    return dodge_fatal_spawn(&after, core_spawn(&after, four, 0).cell, four);
}

/* ---- One game ---- */

/* What every game of one comparison needs. */
typedef struct {
    Analyst *analyst;
    int worker;
    Suspicion suspicion;
} Trial;

/* Chooses a move with the round's player. Late in a game, the way out of danger is often a long
 * sequence of moves that only the full default hint finds. So there the last round uses that
 * hint. */
static bool choose_move(const Trial *trial, const Round *round, const CoreBoard *board,
                        Hint *hint) {
    HintRequest request = {trial->suspicion.four,
                           .depth = round->work > 0 ? HINT_DEFAULT_DEPTH : 1};
    if (round == &CONFIRMING && rollout_is_late(board))
        return analyst_hint(trial->analyst, trial->worker, board, request, hint);
    return analyst_choose(trial->analyst, trial->worker, board, request, round->work, hint);
}

/* Whether the game is out of danger, so that playing on would show little. That is when its value
 * is close to HINT_ENDLESS. If values have no unit, it is when a quarter of the board is empty. */
static bool is_safe(const CoreBoard *board, const Hint *hint) {
    enum { SAFE = 1000000 };
    if (hint->unit == HINT_MILLIMOVES) return hint->values[hint->move] >= SAFE;
    return 4 * core_empty_count(board) >= core_cell_count(board);
}

/* Plays one rollout that starts with this move, and gives its length in millimoves. Returns false
 * when stopped or out of memory.
 *
 * Each move counts by `weight`, a fixed-point fraction that starts at 1. It is the chance that the
 * game has survived so far, times the discount that a hint's values also have. */
static bool play_game(const Trial *trial, const Round *round, CoreDirection move, uint64_t seed,
                      int64_t *length) {
    enum { FRACTION_BITS = 32 };
    const CoreBoard *start = trial->suspicion.board;
    CoreRules rules = {start->rows, start->columns, .four = (uint8_t)trial->suspicion.four};
    CoreGame game = core_new_from(rules, seed, start->cells, 0);
    uint64_t weight = UINT64_C(1) << FRACTION_BITS, total = 0;
    for (Hint hint;; move = hint.move) {
        /* 1. Make the move, count it, and discount all later ones. */
        move4_play(&game, move);
        total += weight * HINT_MOVE;
        weight -= weight / HINT_HORIZON;

        /* 2. Survival biasing. If one of the two tiles would end the game, go on with the other,
         * and lower the weight by the risk. The mean is the same, but the variance is smaller:
         * every game pays for the risk, where otherwise a few would lose everything. */
        if (core_empty_count(&game.board) == 0) {
            int risk = dodge_fatal_spawn(&game.board, game.spawn.cell, rules.four);
            weight = weight * (uint64_t)(100 - risk) / 100;
        }
        if (weight == 0) break;

        /* 3. Choose the next move. If the game is safe or has reached the horizon, let the hint's
         * value stand for the rest. If that value has no unit, count the game as endless. */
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

/* ---- One round ---- */

/* What a round has found so far. Its games come in pairs, one after the played move and one after
 * the rival. */
typedef struct {
    int64_t pairs;
    int64_t value;     /* the mean length after the rival */
    int64_t loss;      /* how much shorter the games after the played move are, on average */
    int64_t deviation; /* the standard deviation of that difference in one pair */
    int64_t risk_loss; /* the cost of the played move's greater risk of losing at once */
} Evidence;

/* The loss that would have this share of the stake. */
static int64_t part_of_stake(const Evidence *evidence, int64_t share) {
    return (evidence->value + LEAST_STAKE) * share / MILLION;
}

/* The standard error that the mean loss has, or would have, after so many pairs. */
static int64_t standard_error(const Evidence *evidence, int64_t pairs) {
    return (int64_t)square_root_up((uint64_t)(evidence->deviation * evidence->deviation / pairs));
}

/* The least loss that the round could prove if it played all its pairs. */
static int64_t least_provable(const Round *round, const Evidence *evidence) {
    return round->z_tenths * standard_error(evidence, round->most_pairs) / 10;
}

/* Whether the loss is both large enough to matter and statistically significant.
 *
 * A round tests its games again and again, and with the usual threshold chance alone would often
 * pass one of those tests. So this uses the O'Brien-Fleming boundary: the threshold is fixed for
 * the sum of the differences, and not for their mean. A few games must then show a far larger mean
 * loss than many games must. */
static bool is_proved(const Round *round, const Evidence *evidence) {
    return evidence->loss >= part_of_stake(evidence, round->least_share) &&
           evidence->loss * evidence->pairs > least_provable(round, evidence) * round->most_pairs;
}

/* Whether to stop for futility, because more games are unlikely to prove a loss. */
static bool is_futile(const Round *round, const Evidence *evidence) {
    int64_t error = standard_error(evidence, evidence->pairs);

    /* A risk of losing at once follows from the rules, and needs no proof. So give up only on clear
     * evidence that the rival is worse in some other way. */
    if (evidence->risk_loss > 0) return evidence->loss + 2 * error < evidence->risk_loss / 2;

    /* Otherwise give the loss the benefit of one standard error, which shrinks to nothing as the
     * pairs run out. Give up if even that loss is too small to matter or to be proved. */
    int64_t optimistic_loss = evidence->loss + error - error * evidence->pairs / round->most_pairs;
    return optimistic_loss < part_of_stake(evidence, round->least_share) ||
           optimistic_loss < least_provable(round, evidence);
}

/* By how many percentage points the played move's risk of losing at once exceeds the rival's. The
 * rival's own risk is written to `rivals_risk`. */
static int extra_risk(Suspicion suspicion, int *rivals_risk) {
    *rivals_risk = rollout_risk(suspicion.board, suspicion.rival, suspicion.four);
    return rollout_risk(suspicion.board, suspicion.played, suspicion.four) - *rivals_risk;
}

/* Plays pairs of games until a loss is proved, more games are futile, or the round has no pairs
 * left. Returns false when stopped or out of memory. */
static bool play_round(const Trial *trial, const Round *round, Evidence *evidence) {
    enum { PAIRS_BETWEEN_LOOKS = 8 };
    int rivals_risk, risk = extra_risk(trial->suspicion, &rivals_risk);
    int64_t values = 0, losses = 0, squares = 0;
    for (int64_t pairs = 1;; pairs++) {
        /* 1. Play a pair with one seed. Rounds differ in their horizons, and so in their seeds. */
        int64_t played, rival;
        uint64_t seed = core_draw(round->horizon, (uint64_t)pairs);
        if (!play_game(trial, round, trial->suspicion.played, seed, &played) ||
            !play_game(trial, round, trial->suspicion.rival, seed, &rival))
            return false;
        values += rival;
        losses += rival - played;
        squares += (rival - played) * (rival - played);
        if (pairs < round->least_pairs || pairs % PAIRS_BETWEEN_LOOKS != 0) continue;

        /* 2. Every few pairs, update the estimates. */
        *evidence = (Evidence){pairs, .value = values / pairs, .loss = losses / pairs};
        /* A few games may all be alike by chance, and miss a rare loss or a rare escape. So one
         * imaginary pair with a large difference is added to their variance. */
        const int64_t prior = HINT_ENDLESS / 4;
        int64_t spread = squares - evidence->loss * losses + prior * prior;
        evidence->deviation = (int64_t)square_root_up((uint64_t)(spread / (pairs - 1)));

        /* The rival's value if it survives its own spawn, times the played move's extra risk. */
        if (risk > 0) evidence->risk_loss = evidence->value * risk / (100 - rivals_risk);

        /* 3. Stop if the result is clear. */
        if (pairs == round->most_pairs || is_proved(round, evidence) || is_futile(round, evidence))
            return true;
    }
}

/* ---- The verdict ---- */

/* Caps a loss just below the grade of a mistake. */
static int64_t at_most_an_inaccuracy(const Evidence *evidence, int64_t loss) {
    int64_t most = part_of_stake(evidence, MISTAKE_SHARE - 1);
    return loss < most ? loss : most;
}

/* The loss to report when it is not proved to be a mistake. A suspect got this far partly by
 * chance, which biases its measured loss upward, so one standard error is taken off. */
static int64_t unconfirmed_loss(const Evidence *evidence) {
    return at_most_an_inaccuracy(evidence,
                                 evidence->loss - standard_error(evidence, evidence->pairs));
}

/* The loss to report for a greater risk of losing at once. The risk itself is certain, but the
 * safer rival may be worse in some other way. So the games decide how much of it counts:
 *
 * - None, if their loss is nearer to 0 than to the cost of the risk.
 * - All, if their loss is more than two standard errors above 0.
 * - Otherwise no more than an inaccuracy. */
static int64_t loss_by_risk(const Evidence *evidence) {
    if (evidence->loss <= evidence->risk_loss / 2) return 0;
    bool is_clear = evidence->loss > 2 * standard_error(evidence, evidence->pairs);
    return is_clear ? evidence->risk_loss : at_most_an_inaccuracy(evidence, evidence->risk_loss);
}

/* Reports the larger of `loss` and the loss by risk. If neither is above 0, the move is cleared. */
static Rollout verdict(const Evidence *evidence, int64_t loss) {
    if (loss_by_risk(evidence) > loss) loss = loss_by_risk(evidence);
    if (loss <= 0) return (Rollout){.outcome = ROLLOUT_CLEARED};
    return (Rollout){ROLLOUT_PROVED, (uint32_t)evidence->value, (uint32_t)loss};
}

/* The three rounds have different powers: the first can only clear a suspect, the second can prove
 * a loss of up to an inaccuracy, and only the third can measure a mistake or a blunder. A risk of
 * losing at once needs no proof, and is weighed separately by loss_by_risk. */
bool rollout_compare(Analyst *analyst, int worker, Suspicion suspicion, Rollout *rollout) {
    const Trial trial = {analyst, worker, suspicion};
    Evidence evidence;
    *rollout = (Rollout){.outcome = ROLLOUT_CLEARED};

    /* 1. Screening. Short games at depth 1 exaggerate a loss, so they can only clear a suspect. A
     * move with a greater risk than its rival skips this round. */
    if (extra_risk(suspicion, &(int){0}) <= 0) {
        if (!play_round(&trial, &SCREENING, &evidence)) return false;
        if (!is_proved(&SCREENING, &evidence)) return true;
    }

    /* 2. Measuring. These games can prove a loss, but their player is too weak to prove a mistake.
     * If all the pairs point to a mistake without proving a loss, the move stays undecided. */
    if (!play_round(&trial, &MEASURING, &evidence)) return false;
    bool proved = is_proved(&MEASURING, &evidence);
    bool looks_a_mistake = evidence.loss >= part_of_stake(&evidence, MISTAKE_SHARE);
    *rollout = verdict(&evidence, proved ? unconfirmed_loss(&evidence) : 0);
    if (rollout->outcome == ROLLOUT_CLEARED) {
        if (looks_a_mistake && evidence.pairs == MEASURING.most_pairs)
            rollout->outcome = ROLLOUT_UNDECIDED;
        return true;
    }

    /* 3. Confirming. These games are slow, so they are played only if they are likely to prove a
     * mistake, or if there is a risk to weigh. The measured loss counts in full only if it is still
     * a mistake with two standard errors taken off. */
    bool provable =
        looks_a_mistake && evidence.loss * 2 / 3 > least_provable(&CONFIRMING, &evidence);
    if (!provable && evidence.risk_loss == 0) return true;
    if (!play_round(&trial, &CONFIRMING, &evidence)) return false;
    int64_t at_least = evidence.loss - 2 * standard_error(&evidence, evidence.pairs);
    bool is_mistake =
        is_proved(&CONFIRMING, &evidence) && at_least >= part_of_stake(&evidence, MISTAKE_SHARE);
    *rollout = verdict(&evidence, is_mistake ? evidence.loss : unconfirmed_loss(&evidence));
    return true;
}

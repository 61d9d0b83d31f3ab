/* Read expectimax.h first: it explains afterstates, spawns, replies and values.
 *
 * Depth 1 looks at every spawn and every reply. A deeper search is selective in two ways:
 *
 * - Forward pruning. A reply is not searched if its static evaluation is far below the best.
 * - Depth reduction. A rare spawn, which in the usual game is a 4, is searched one level less deep.
 *
 * Most of the time goes on waiting for the network's weights to arrive from memory. So boards are
 * evaluated in batches: all the replies to all the spawns of an afterstate, and at the root those
 * of all four moves. A batch avoids branches that depend on a board, so the processor can run ahead
 * and wait for many weights at once. To "weigh" a board is to find its static evaluation.
 *
 * `kind` is 0 for a spawned 2, and 1 for a spawned 4. search->odds[kind] is the percentage of
 * spawns that are of that kind. */
#include "search/expectimax.h"

#include "search/hint.h"

enum {
    RARE_ODDS = 10, /* a kind of spawn is rare if it has at most this percentage */
    REPLY_WORK = 4, /* added to search->work, which stands in for time, for each spawn tried */
    MOST_SPAWNS = CORE_DIRECTIONS * 2 * PACKED_SIDE * PACKED_SIDE, /* in one batch */
    MOST_REPLIES = CORE_DIRECTIONS * MOST_SPAWNS,
};

/* The more danger a game is in, the less the network can be trusted, and the wider the margin is.
 * With danger = 1 - best / HINT_ENDLESS, the margin is
 *
 *     best * danger * (1 + 3 * danger^2) / 5 + half a move
 *
 * So it grows from almost nothing on a safe board to four fifths of `best` on a nearly lost one.
 * The code works in fixed point: `danger` and `fifths` are multiplied by HINT_ENDLESS. */
uint32_t expectimax_margin(uint32_t best) {
    uint64_t danger = HINT_ENDLESS - best, doubt = best * danger / HINT_ENDLESS;
    uint64_t fifths = HINT_ENDLESS + 3 * danger * danger / HINT_ENDLESS;
    return (uint32_t)(doubt * fifths / HINT_ENDLESS / 5) + HINT_MOVE / 2;
}

/* ---- Static evaluation ---- */

void evaluator_open(Evaluator *evaluator, const Weights *weights) {
    if (evaluator->network.weights == weights) return;
    if (evaluator->network.weights) memset(evaluator->cache, 0, sizeof evaluator->cache);
    network_open(&evaluator->network, weights);
}

/* The network's output for one afterstate is a log-odds, log(p / (1 - p)), as an integer. p can be
 * read as the chance that the game gets out of its present trouble, if there is any. A StaticEval
 * holds that output in a form that fits 16 bits of a cache entry:
 *
 *     0                 the move is not legal
 *     1 to PENDING - 1  the log-odds plus EVEN_ODDS, so that a better board has a higher number
 *     PENDING + i       not known yet: the board is at place i in the queue of weigh_replies */
typedef uint32_t StaticEval;

enum { EVEN_ODDS = NETWORK_MAX_LOG_ODDS + 1, PENDING = 2 * EVEN_ODDS };

/* Some boards after a spawn, and their replies. The four replies to boards[i] start at place 4 * i
 * of the other two arrays. */
typedef struct {
    Packed boards[MOST_SPAWNS];
    Packed after[MOST_REPLIES];
    StaticEval evals[MOST_REPLIES];
} ReplyBatch;

/* The top 16 bits of a board's hash pick its entry in the evaluation cache. The entry holds
 *
 *     | the other 48 bits of the hash | a StaticEval in 16 bits |
 *
 * No two boards have the same 64-bit hash, so a hit is never false. */
static inline uint64_t hash_of(Packed board) { return search_hash(board, 64); }

static inline uint64_t *entry_of(Evaluator *evaluator, uint64_t hash) {
    return &evaluator->cache[hash >> (64 - EVALUATOR_CACHE_BITS)];
}

static inline StaticEval eval_of(int log_odds) {
    log_odds = log_odds > NETWORK_MAX_LOG_ODDS ? NETWORK_MAX_LOG_ODDS : log_odds;
    return (StaticEval)(EVEN_ODDS +
                        (log_odds < -NETWORK_MAX_LOG_ODDS ? -NETWORK_MAX_LOG_ODDS : log_odds));
}

/* Fills in the afterstates and static evaluations of all replies to the first `boards` boards.
 *
 * The plan is to list the legal replies, look each one up in the evaluation cache, and send all the
 * misses to the network together. Whether a move is legal and whether it is cached are both hard to
 * predict, so neither is tested with a branch. Two idioms do that work:
 *
 * - To append to a list on a condition, always write the next element, and add the condition (0 or
 *   1) to the length.
 * - To choose between two numbers, use minus the condition as a mask of all ones or all zeros. */
static void weigh_replies(Evaluator *evaluator, ReplyBatch *replies, int boards) {
    int places[MOST_REPLIES], log_odds[MOST_REPLIES], legal = 0, waiting = 0;
    Packed queue[MOST_REPLIES];

    /* Step 1. Make every move, and list the places of the legal ones. Prefetch their cache entries,
     * so that those have arrived by step 2. */
    for (int i = 0; i < boards; i++) {
        packed_slide_all(&evaluator->network.rules, replies->boards[i], &replies->after[4 * i]);
        UNROLLED
        for (int place = 4 * i; place < 4 * i + 4; place++) {
            __builtin_prefetch(entry_of(evaluator, hash_of(replies->after[place])));
            replies->evals[place] = 0;
            places[legal] = place;
            legal += replies->after[place] != replies->boards[i];
        }
    }

    /* Step 2. Probe the cache. `known` is the entry with this board's 48 bits of hash XORed out:
     *
     *     the entry is this board's   its StaticEval, which is at least 1
     *     it is another board's       at least 2^16
     *     it is unused (all zeros)    at least 2^16, or 0
     *
     * Subtracting 1 wraps 0 round to a huge number, so one comparison finds every miss.
     *
     * On a miss, the board joins the queue and its entry is marked as pending. If the same board
     * comes again in this batch, it finds that entry and shares the place in the queue. */
    for (int i = 0; i < legal; i++) {
        uint64_t hash = hash_of(queue[waiting] = replies->after[places[i]]);
        uint64_t *entry = entry_of(evaluator, hash), known = *entry ^ hash << EVALUATOR_CACHE_BITS;
        uint64_t is_new = known - 1 >= PENDING + MOST_REPLIES;
        uint64_t eval = known ^ ((known ^ (uint64_t)(PENDING + waiting)) & -is_new);
        *entry = hash << EVALUATOR_CACHE_BITS | eval;
        replies->evals[places[i]] = (StaticEval)eval;
        waiting += (int)is_new;
    }
    if (waiting == 0) return;

    /* Step 3. Evaluate the queue, and store the answers in the cache. This overwrites every pending
     * entry, so none is left for a later batch to find. */
    StaticEval answers[MOST_REPLIES + 1];
    network_weigh(&evaluator->network, queue, waiting, log_odds);
    for (int i = 0; i < waiting; i++) {
        uint64_t hash = hash_of(queue[i]);
        *entry_of(evaluator, hash) =
            hash << EVALUATOR_CACHE_BITS | (answers[i + 1] = eval_of(log_odds[i]));
    }

    /* Step 4. Give each pending reply its answer, which is answers[place in the queue + 1]. A reply
     * that is not pending goes through answers[0], and so keeps its own evaluation. */
    for (int i = 0; i < legal; i++) {
        StaticEval *eval = &replies->evals[places[i]];
        answers[0] = *eval;
        *eval = answers[(*eval - PENDING + 1) & -(StaticEval)(*eval >= PENDING)];
    }
}

static inline StaticEval larger(StaticEval a, StaticEval b) { return a > b ? a : b; }

static inline StaticEval best_eval(const StaticEval *evals) {
    return larger(larger(evals[0], evals[1]), larger(evals[2], evals[3]));
}

/* Converts a static evaluation to millimoves: the chance that its log-odds stand for, times the
 * ceiling. The ceiling is the value of a board in no trouble, at this stage of the game. A legal
 * move is worth at least the one move that it lasts.
 *
 * The table of chances starts at the lowest log-odds, whose StaticEval is 1. */
static inline uint32_t static_value(const Network *network, StaticEval eval, uint64_t tile_sum) {
    if (eval == 0) return 0;
    uint64_t ceiling = network->ceilings[network_stage(tile_sum)];
    return larger(HINT_MOVE,
                  (uint32_t)(ceiling * network->chances.of_log_odds[eval - 1] / NETWORK_CERTAIN));
}

uint32_t expectimax_static_value(Evaluator *evaluator, Packed board, uint64_t tile_sum) {
    ReplyBatch replies;
    replies.boards[0] = board;
    weigh_replies(evaluator, &replies, 1);
    return static_value(&evaluator->network, best_eval(replies.evals), tile_sum);
}

/* ---- Searching ---- */

/* A max node at the end of the search: the best of four replies by static evaluation. If none is
 * legal, the game has ended, and the risk is 100%. */
static inline SearchValue leaf(const Network *network, const StaticEval *evals, uint64_t tile_sum) {
    StaticEval top = best_eval(evals);
    return (SearchValue){static_value(network, top, tile_sum), top == 0 ? SEARCH_CERTAIN : 0};
}

/* A chance node below the root: searches one afterstate, unless the transposition table has it. */
static SearchValue search_afterstate(Search *search, Evaluator *evaluator, Packed board,
                                     uint64_t tile_sum, int depth) {
    TranspositionEntry *entry = transposition_entry(search, board, depth);
    if (transposition_hit(search, entry, board, depth))
        return (SearchValue){entry->value, entry->risk};
    SearchValue result = {0};
    if (search_must_stop(search)) return result;
    expectimax_values(search, evaluator, &board, 1, tile_sum, depth, &result);
    transposition_store(search, entry, board, depth, result);
    return result;
}

/* A max node: returns the best of the four replies in `after`, each searched to `depth`. */
static inline SearchValue best_reply(Search *search, Evaluator *evaluator, const Packed *after,
                                     const StaticEval *evals, uint64_t tile_sum, int depth) {
    StaticEval top = best_eval(evals);
    if (depth == 0 || top == 0) return leaf(&evaluator->network, evals, tile_sum);

    /* Step 1. Move ordering: search the reply with the best static evaluation first. */
    uint32_t baseline = static_value(&evaluator->network, top, tile_sum);
    int favourite = evals[0] == top ? 0 : evals[1] == top ? 1 : evals[2] == top ? 2 : 3;
    SearchValue best = search_afterstate(search, evaluator, after[favourite], tile_sum, depth);

    /* Step 2. Set the baseline for pruning, which is the favourite's static value. If the search
     * showed the favourite to be a trap, lower the baseline, so that more replies get a chance. */
    if (best.value < baseline) baseline = best.value;
    uint32_t margin = expectimax_margin(baseline);

    /* Step 3. Forward pruning: search only the replies whose static value is within the margin of
     * the baseline. This can miss the best reply, but only where the network is badly wrong. */
    for (int i = 0; i < CORE_DIRECTIONS; i++) {
        if (i == favourite || evals[i] == 0 ||
            static_value(&evaluator->network, evals[i], tile_sum) + margin < baseline)
            continue;
        SearchValue other = search_afterstate(search, evaluator, after[i], tile_sum, depth);
        if (other.value > best.value) best = other;
    }
    return best;
}

/* Sums over an afterstate's spawns, in which each result is multiplied by its odds in percent. */
typedef struct {
    uint32_t values, risks;
} WeightedSums;

static inline void add_spawn(WeightedSums *sums, uint32_t odds, SearchValue result) {
    sums->values += odds * result.value;
    sums->risks += odds * result.risk;
}

/* Returns an afterstate's value: one move for getting there, plus the mean over its spawns. The
 * mean lies a move further ahead, so it is discounted by 1 part in HINT_HORIZON. The risk is
 * rounded up, so that a small one does not vanish. `total` is the sum of the odds. It is never 0,
 * since a legal move leaves a cell empty. */
static inline SearchValue mean_of(WeightedSums sums, uint32_t total) {
    uint32_t mean = sums.values / total; /* NOLINT(clang-analyzer-core.DivideZero) */
    uint32_t risk = sums.risks ? (sums.risks + total - 1) / total : 0;
    return (SearchValue){HINT_MOVE + mean - mean / HINT_HORIZON, risk};
}

/* A chance node: averages the best replies to the spawns on an afterstate's `cells` empty cells.
 * The replies are in the batch from place `first` on, those to the 2s before those to the 4s. */
static SearchValue mean_reply(Search *search, Evaluator *evaluator, const ReplyBatch *replies,
                              int first, int cells, uint64_t tile_sum, int depth) {
    WeightedSums sums = {0};
    for (int kind = 0, place = first; kind < 2; kind++) {
        uint32_t odds = search->odds[kind];

        /* Depth reduction: a rare spawn has little weight in the mean, so it loses a level. */
        int further = odds <= RARE_ODDS && depth > 1 ? depth - 2 : depth - 1;
        for (int cell = 0; odds != 0 && cell < cells; cell++, place += CORE_DIRECTIONS) {
            SearchValue best = best_reply(search, evaluator, &replies->after[place],
                                          &replies->evals[place], tile_sum + (2U << kind), further);
            add_spawn(&sums, odds, best);
        }
    }
    return mean_of(sums, 100 * (uint32_t)cells);
}

void expectimax_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                       uint64_t tile_sum, int depth, SearchValue *results) {
    ReplyBatch replies;
    int firsts[CORE_DIRECTIONS], cells[CORE_DIRECTIONS], spawns = 0;

    /* Step 1. List every spawn of every afterstate. A packed cell is four bits that hold an
     * exponent, and `empty` has the exponent 1 in each empty cell. So its lowest set bit is a
     * spawned 2, and that bit shifted up by one is a spawned 4. A kind that never spawns is left
     * out. */
    for (int i = 0; i < count; i++) {
        Packed empty_cells = packed_empty_cells(&evaluator->network.rules, boards[i]);
        firsts[i] = CORE_DIRECTIONS * spawns;
        cells[i] = packed_count(empty_cells);
        for (int kind = 0; kind < 2; kind++)
            for (Packed empty = search->odds[kind] ? empty_cells : 0; empty; empty &= empty - 1)
                replies.boards[spawns++] = boards[i] | (empty & -empty) << kind;
    }

    /* Step 2. Evaluate all their replies in one batch. */
    weigh_replies(evaluator, &replies, spawns);
    search->work += REPLY_WORK * (uint32_t)spawns;

    /* Step 3. Average over each afterstate's spawns, searching deeper where depth remains. */
    for (int i = 0; i < count; i++)
        results[i] = mean_reply(search, evaluator, &replies, firsts[i], cells[i], tile_sum, depth);
}

/* ---- Lazy evaluation at depth 1 ----
 *
 * A caller that is playing a game needs only the best move. The rare kind of spawn takes half of
 * the work, but has at most a tenth of the weight in the mean, so it seldom changes which move that
 * is. So the usual kind is evaluated first, and the rare one only if the choice is still in
 * doubt. */

/* A move whose spawns may be only partly evaluated. In a `set` of moves, bit i stands for
 * moves[i]. */
typedef struct {
    Packed board, empty; /* its afterstate, and a board with a 2 where that is empty */
    int cells;           /* the number of empty cells */
    uint32_t odds;       /* the total odds of the kinds of spawn evaluated so far, in percent */
    WeightedSums sums;   /* over the spawns evaluated so far */
    SearchValue result;  /* the value, going by those spawns alone */
} LazyMove;

/* Evaluates one kind of spawn for the moves in `set`, in one batch, and updates their results. */
static void weigh_spawns(const Search *search, Evaluator *evaluator, LazyMove *moves, unsigned set,
                         int kind, uint64_t tile_sum) {
    ReplyBatch replies;
    LazyMove *owners[MOST_SPAWNS];
    int spawns = 0;
    for (unsigned rest = set; rest; rest &= rest - 1) {
        LazyMove *move = &moves[__builtin_ctz(rest)];
        for (Packed empty = move->empty; empty; empty &= empty - 1) {
            owners[spawns] = move;
            replies.boards[spawns++] = move->board | (empty & -empty) << kind;
        }
    }
    weigh_replies(evaluator, &replies, spawns);
    for (int i = 0; i < spawns; i++)
        add_spawn(&owners[i]->sums, search->odds[kind],
                  leaf(&evaluator->network, &replies.evals[CORE_DIRECTIONS * i],
                       tile_sum + (2U << kind)));
    for (unsigned rest = set; rest; rest &= rest - 1) {
        LazyMove *move = &moves[__builtin_ctz(rest)];
        move->odds += search->odds[kind];
        move->result = mean_of(move->sums, move->odds * (uint32_t)move->cells);
    }
}

/* Returns the set of moves that the rare spawn might still make the best: those that trail the best
 * by at most a fiftieth of the pruning margin. On a crowded board even a rare spawn can end the
 * game. So if one of those moves leaves at most two empty cells, this function sets *is_crowded and
 * returns every move. */
static unsigned close_to_best(const LazyMove *moves, int count, bool *is_crowded) {
    enum { CROWDED = 2, MARGIN_PARTS = 50 };
    uint32_t best = 0;
    for (int i = 0; i < count; i++)
        best = larger(best, moves[i].result.value);
    unsigned set = 0;
    for (int i = 0; i < count; i++) {
        if (moves[i].result.value + expectimax_margin(best) / MARGIN_PARTS < best) continue;
        set |= 1U << i;
        *is_crowded |= moves[i].cells <= CROWDED;
    }
    return *is_crowded ? (1U << count) - 1 : set;
}

void expectimax_lazy_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                            uint64_t tile_sum, SearchValue *results) {
    int usual = search->odds[1] > search->odds[0], rare = !usual;
    if (search->odds[rare] > RARE_ODDS || search->odds[rare] == 0) {
        expectimax_values(search, evaluator, boards, count, tile_sum, 1, results);
        return;
    }
    LazyMove moves[CORE_DIRECTIONS];
    for (int i = 0; i < count; i++) {
        Packed empty = packed_empty_cells(&evaluator->network.rules, boards[i]);
        moves[i] = (LazyMove){boards[i], empty, .cells = packed_count(empty)};
    }
    weigh_spawns(search, evaluator, moves, (1U << count) - 1, usual, tile_sum);
    bool is_crowded = false;
    unsigned set = close_to_best(moves, count, &is_crowded);

    /* The rare spawn matters if the board is crowded, or if more than one move is left. */
    if (is_crowded || (set & (set - 1)) != 0)
        weigh_spawns(search, evaluator, moves, set, rare, tile_sum);
    for (int i = 0; i < count; i++)
        results[i] = set >> i & 1 ? moves[i].result : (SearchValue){0};
}

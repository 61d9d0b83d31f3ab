/* Depth 1 leaves nothing out. A deeper search saves time in two ways: it does not follow a reply
 * that the network finds hopeless, and it follows a rare spawn one level less far.
 *
 * All the replies to an afterstate's spawns are weighed together, and at the root those of all four
 * moves, with no branch that depends on a board. So the processor waits for many weights at once.
 */
#include "search/expectimax.h"

#include "search/hint.h"

enum {
    RARE_ODDS = 10, /* in percent */
    REPLY_WORK = 4,
    MOST_SPAWNS = CORE_DIRECTIONS * 2 * PACKED_SIDE * PACKED_SIDE,
    MOST_REPLIES = CORE_DIRECTIONS * MOST_SPAWNS,
};

/* The more danger a game is in, the less the network's word counts. The margin grows from nothing
 * on a safe board to four fifths of the best value on one that is nearly lost. */
uint32_t expectimax_margin(uint32_t best) {
    uint64_t danger = HINT_ENDLESS - best, doubt = best * danger / HINT_ENDLESS;
    uint64_t fifths = HINT_ENDLESS + 3 * danger * danger / HINT_ENDLESS;
    return (uint32_t)(doubt * fifths / HINT_ENDLESS / 5) + HINT_MOVE / 2;
}

/* ---- Weighing replies ---- */

void evaluator_open(Evaluator *evaluator, const Weights *weights) {
    if (evaluator->network.weights == weights) return;
    if (evaluator->network.weights) memset(evaluator->memory, 0, sizeof evaluator->memory);
    network_open(&evaluator->network, weights);
}

/* A mark is a board's log-odds, shifted to be positive, or 0 for a move that is not legal. While a
 * board waits to be weighed, its mark is PENDING plus its place in the queue. */
typedef uint32_t Mark;

enum { EVEN_ODDS = NETWORK_MAX_LOG_ODDS + 1, PENDING = 2 * EVEN_ODDS };

/* The afterstates of the four moves, for each of some boards. */
typedef struct {
    Packed boards[MOST_SPAWNS];
    Packed after[MOST_REPLIES];
    Mark marks[MOST_REPLIES];
} Replies;

/* No two boards have the same hash. Its top bits pick an entry of the memory, which holds the
 * others above the mark. */
static inline uint64_t hash_of(Packed board) { return search_hash(board, 64); }

static inline uint64_t *entry_of(Evaluator *evaluator, uint64_t hash) {
    return &evaluator->memory[hash >> (64 - EVALUATOR_MEMORY_BITS)];
}

static inline Mark mark_of(int log_odds) {
    log_odds = log_odds > NETWORK_MAX_LOG_ODDS ? NETWORK_MAX_LOG_ODDS : log_odds;
    return (Mark)(EVEN_ODDS +
                  (log_odds < -NETWORK_MAX_LOG_ODDS ? -NETWORK_MAX_LOG_ODDS : log_odds));
}

static void weigh_replies(Evaluator *evaluator, Replies *replies, int boards) {
    int places[MOST_REPLIES], log_odds[MOST_REPLIES], legal = 0, waiting = 0;
    Packed queue[MOST_REPLIES];
    for (int i = 0; i < boards; i++) {
        packed_slide_all(&evaluator->network.rules, replies->boards[i], &replies->after[4 * i]);
        UNROLLED
        for (int place = 4 * i; place < 4 * i + 4; place++) {
            __builtin_prefetch(entry_of(evaluator, hash_of(replies->after[place])));
            replies->marks[place] = 0;
            places[legal] = place;
            legal += replies->after[place] != replies->boards[i];
        }
    }
    for (int i = 0; i < legal; i++) {
        uint64_t hash = hash_of(queue[waiting] = replies->after[places[i]]);
        uint64_t *entry = entry_of(evaluator, hash), known = *entry ^ hash << EVALUATOR_MEMORY_BITS;
        uint64_t is_new = known - 1 >= PENDING + MOST_REPLIES;
        uint64_t mark = known ^ ((known ^ (uint64_t)(PENDING + waiting)) & -is_new);
        *entry = hash << EVALUATOR_MEMORY_BITS | mark;
        replies->marks[places[i]] = (Mark)mark;
        waiting += (int)is_new;
    }
    if (waiting == 0) return;

    Mark answers[MOST_REPLIES + 1];
    network_weigh(&evaluator->network, queue, waiting, log_odds);
    for (int i = 0; i < waiting; i++) {
        uint64_t hash = hash_of(queue[i]);
        *entry_of(evaluator, hash) =
            hash << EVALUATOR_MEMORY_BITS | (answers[i + 1] = mark_of(log_odds[i]));
    }
    for (int i = 0; i < legal; i++) {
        Mark *mark = &replies->marks[places[i]];
        answers[0] = *mark;
        *mark = answers[(*mark - PENDING + 1) & -(Mark)(*mark >= PENDING)];
    }
}

static inline Mark larger(Mark a, Mark b) { return a > b ? a : b; }

static inline Mark best_mark(const Mark *marks) {
    return larger(larger(marks[0], marks[1]), larger(marks[2], marks[3]));
}

/* A legal move is worth at least itself. */
static inline uint32_t guess(const Network *network, Mark mark, uint64_t tile_sum) {
    if (mark == 0) return 0;
    uint64_t ceiling = network->ceilings[network_stage(tile_sum)];
    return larger(HINT_MOVE,
                  (uint32_t)(ceiling * network->chances.of_log_odds[mark - 1] / NETWORK_CERTAIN));
}

uint32_t expectimax_glance(Evaluator *evaluator, Packed board, uint64_t tile_sum) {
    Replies replies;
    replies.boards[0] = board;
    weigh_replies(evaluator, &replies, 1);
    return guess(&evaluator->network, best_mark(replies.marks), tile_sum);
}

/* ---- Searching ---- */

/* The best of four moves by the network alone. With no move, the game has ended. */
static inline Outlook leaf(const Network *network, const Mark *marks, uint64_t tile_sum) {
    Mark top = best_mark(marks);
    return (Outlook){guess(network, top, tile_sum), top == 0 ? SEARCH_CERTAIN : 0};
}

static Outlook outlook_of(Search *search, Evaluator *evaluator, Packed board, uint64_t tile_sum,
                          int depth) {
    SearchEntry *entry = search_entry(search, board, depth);
    if (search_knows(search, entry, board, depth)) return (Outlook){entry->value, entry->risk};
    Outlook outlook = {0};
    if (search_must_stop(search)) return outlook;
    expectimax_values(search, evaluator, &board, 1, tile_sum, depth, &outlook);
    search_keep(search, entry, board, depth, outlook);
    return outlook;
}

/* The best of four moves, each searched to `depth`. The favourite goes first: if it proves to be a
 * trap, the others are not so hopeless after all. */
static inline Outlook best_reply(Search *search, Evaluator *evaluator, const Packed *after,
                                 const Mark *marks, uint64_t tile_sum, int depth) {
    Mark top = best_mark(marks);
    if (depth == 0 || top == 0) return leaf(&evaluator->network, marks, tile_sum);
    uint32_t hope = guess(&evaluator->network, top, tile_sum);
    int favourite = marks[0] == top ? 0 : marks[1] == top ? 1 : marks[2] == top ? 2 : 3;
    Outlook best = outlook_of(search, evaluator, after[favourite], tile_sum, depth);
    if (best.value < hope) hope = best.value;
    uint32_t margin = expectimax_margin(hope);
    for (int i = 0; i < CORE_DIRECTIONS; i++) {
        if (i == favourite || marks[i] == 0 ||
            guess(&evaluator->network, marks[i], tile_sum) + margin < hope)
            continue;
        Outlook other = outlook_of(search, evaluator, after[i], tile_sum, depth);
        if (other.value > best.value) best = other;
    }
    return best;
}

/* Outlooks after an afterstate's spawns, each times its odds in percent. */
typedef struct {
    uint32_t values, risks;
} Sums;

static inline void add_spawn(Sums *sums, uint32_t odds, Outlook outlook) {
    sums->values += odds * outlook.value;
    sums->risks += odds * outlook.risk;
}

/* The afterstate's own outlook, in which the move that made it counts too. `total` is the sum of
 * the odds, which is never 0, since a legal move leaves a cell empty. */
static inline Outlook mean_of(Sums sums, uint32_t total) {
    uint32_t mean = sums.values / total; /* NOLINT(clang-analyzer-core.DivideZero) */
    uint32_t risk = sums.risks ? (sums.risks + total - 1) / total : 0;
    return (Outlook){HINT_MOVE + mean - mean / HINT_HORIZON, risk};
}

/* `first` is the place in `replies` of those to this afterstate's first spawn. */
static Outlook mean_reply(Search *search, Evaluator *evaluator, const Replies *replies, int first,
                          int cells, uint64_t tile_sum, int depth) {
    Sums sums = {0};
    for (int kind = 0, place = first; kind < 2; kind++) {
        uint32_t odds = search->odds[kind];
        int further = odds <= RARE_ODDS && depth > 1 ? depth - 2 : depth - 1;
        for (int cell = 0; odds != 0 && cell < cells; cell++, place += CORE_DIRECTIONS) {
            Outlook best = best_reply(search, evaluator, &replies->after[place],
                                      &replies->marks[place], tile_sum + (2U << kind), further);
            add_spawn(&sums, odds, best);
        }
    }
    return mean_of(sums, 100 * (uint32_t)cells);
}

void expectimax_values(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                       uint64_t tile_sum, int depth, Outlook *outlooks) {
    Replies replies;
    int firsts[CORE_DIRECTIONS], cells[CORE_DIRECTIONS], spawns = 0;
    for (int i = 0; i < count; i++) {
        Packed empty_cells = packed_empty_cells(&evaluator->network.rules, boards[i]);
        firsts[i] = CORE_DIRECTIONS * spawns;
        cells[i] = packed_count(empty_cells);
        for (int kind = 0; kind < 2; kind++)
            for (Packed empty = search->odds[kind] ? empty_cells : 0; empty; empty &= empty - 1)
                replies.boards[spawns++] = boards[i] | (empty & -empty) << kind;
    }
    weigh_replies(evaluator, &replies, spawns);
    search->work += REPLY_WORK * (uint32_t)spawns;
    for (int i = 0; i < count; i++)
        outlooks[i] = mean_reply(search, evaluator, &replies, firsts[i], cells[i], tile_sum, depth);
}

/* ---- The best move alone, at depth 1 ----
 * A rare spawn is half of the work but at most a tenth of a value, so it seldom changes which move
 * is the best. A game needs only that move. So the usual spawn is weighed first, and the rare one
 * only for the moves that are then nearly level with the leader. */

/* A move in that race. A set of them has a bit for each. */
typedef struct {
    Packed board, empty;
    int cells;
    uint32_t odds;   /* of the spawns weighed so far, in percent */
    Sums sums;       /* over those */
    Outlook outlook; /* as if there were no others */
} Runner;

static void weigh_spawns(const Search *search, Evaluator *evaluator, Runner *runners, unsigned set,
                         int kind, uint64_t tile_sum) {
    Replies replies;
    Runner *owners[MOST_SPAWNS];
    int spawns = 0;
    for (unsigned rest = set; rest; rest &= rest - 1) {
        Runner *runner = &runners[__builtin_ctz(rest)];
        for (Packed empty = runner->empty; empty; empty &= empty - 1) {
            owners[spawns] = runner;
            replies.boards[spawns++] = runner->board | (empty & -empty) << kind;
        }
    }
    weigh_replies(evaluator, &replies, spawns);
    for (int i = 0; i < spawns; i++)
        add_spawn(&owners[i]->sums, search->odds[kind],
                  leaf(&evaluator->network, &replies.marks[CORE_DIRECTIONS * i],
                       tile_sum + (2U << kind)));
    for (unsigned rest = set; rest; rest &= rest - 1) {
        Runner *runner = &runners[__builtin_ctz(rest)];
        runner->odds += search->odds[kind];
        runner->outlook = mean_of(runner->sums, runner->odds * (uint32_t)runner->cells);
    }
}

/* The runners that are nearly level with the leader. On a crowded board even a rare spawn can end
 * the game, so if one of those is crowded, all stay in the race. */
static unsigned front_runners(const Runner *runners, int count, bool *is_crowded) {
    enum { CROWDED = 2, MARGIN_PARTS = 50 };
    uint32_t best = 0;
    for (int i = 0; i < count; i++)
        best = larger(best, runners[i].outlook.value);
    unsigned set = 0;
    for (int i = 0; i < count; i++) {
        if (runners[i].outlook.value + expectimax_margin(best) / MARGIN_PARTS < best) continue;
        set |= 1U << i;
        *is_crowded |= runners[i].cells <= CROWDED;
    }
    return *is_crowded ? (1U << count) - 1 : set;
}

void expectimax_race(Search *search, Evaluator *evaluator, const Packed *boards, int count,
                     uint64_t tile_sum, Outlook *outlooks) {
    int usual = search->odds[1] > search->odds[0], rare = !usual;
    if (search->odds[rare] > RARE_ODDS || search->odds[rare] == 0) {
        expectimax_values(search, evaluator, boards, count, tile_sum, 1, outlooks);
        return;
    }
    Runner runners[CORE_DIRECTIONS];
    for (int i = 0; i < count; i++) {
        Packed empty = packed_empty_cells(&evaluator->network.rules, boards[i]);
        runners[i] = (Runner){boards[i], empty, .cells = packed_count(empty)};
    }
    weigh_spawns(search, evaluator, runners, (1U << count) - 1, usual, tile_sum);
    bool is_crowded = false;
    unsigned set = front_runners(runners, count, &is_crowded);
    if (is_crowded || (set & (set - 1)) != 0)
        weigh_spawns(search, evaluator, runners, set, rare, tile_sum);
    for (int i = 0; i < count; i++)
        outlooks[i] = set >> i & 1 ? runners[i].outlook : (Outlook){0};
}

#include "protocol/fields.h"

#include "fast/unroll.h"

/* A short string that is copied whole, so that its length costs no branch. */
typedef struct {
    char bytes[16];
    size_t size;
} Snippet;

#define SNIPPET(string)                                                                            \
    { string, sizeof(string) - 1 }
#define TILE(value) SNIPPET(#value ",")

/* Up to 2^36, which 64 given tiles of 2^30 add up to. */
static const Snippet tiles[] = {
    TILE(0),           TILE(2),           TILE(4),          TILE(8),          TILE(16),
    TILE(32),          TILE(64),          TILE(128),        TILE(256),        TILE(512),
    TILE(1024),        TILE(2048),        TILE(4096),       TILE(8192),       TILE(16384),
    TILE(32768),       TILE(65536),       TILE(131072),     TILE(262144),     TILE(524288),
    TILE(1048576),     TILE(2097152),     TILE(4194304),    TILE(8388608),    TILE(16777216),
    TILE(33554432),    TILE(67108864),    TILE(134217728),  TILE(268435456),  TILE(536870912),
    TILE(1073741824),  TILE(2147483648),  TILE(4294967296), TILE(8589934592), TILE(17179869184),
    TILE(34359738368), TILE(68719476736),
};

static const Snippet direction_sets[] = {
    SNIPPET(""),   SNIPPET("L"),   SNIPPET("R"),   SNIPPET("LR"),   SNIPPET("U"),  SNIPPET("LU"),
    SNIPPET("RU"), SNIPPET("LRU"), SNIPPET("D"),   SNIPPET("LD"),   SNIPPET("RD"), SNIPPET("LRD"),
    SNIPPET("UD"), SNIPPET("LUD"), SNIPPET("RUD"), SNIPPET("LRUD"),
};

static const Snippet states[] = {
    [CORE_PLAYING] = SNIPPET("playing"),
    [CORE_WON] = SNIPPET("won"),
    [CORE_OVER] = SNIPPET("over"),
};

static inline char *put(char *at, const Snippet *snippet) {
    memcpy(at, snippet->bytes, sizeof snippet->bytes);
    return at + snippet->size;
}

/* ---- Numbers ---- */

/* Ten numbers that start with the same digits, and a hundred. */
#define TEN(d)                                                                                     \
    SNIPPET(d "0"), SNIPPET(d "1"), SNIPPET(d "2"), SNIPPET(d "3"), SNIPPET(d "4"),                \
        SNIPPET(d "5"), SNIPPET(d "6"), SNIPPET(d "7"), SNIPPET(d "8"), SNIPPET(d "9")
#define NINETY(d)                                                                                  \
    TEN(d "1"), TEN(d "2"), TEN(d "3"), TEN(d "4"), TEN(d "5"), TEN(d "6"), TEN(d "7"),            \
        TEN(d "8"), TEN(d "9")
#define HUNDRED(d) TEN(d "0"), NINETY(d)

const SmallNumber fields_small_numbers[] = {
    TEN(""),      NINETY(""),   HUNDRED("1"), HUNDRED("2"), HUNDRED("3"), HUNDRED("4"),
    HUNDRED("5"), HUNDRED("6"), HUNDRED("7"), HUNDRED("8"), HUNDRED("9"),
};

char *fields_put_long_number(char *at, uint64_t number) {
    at = fields_put_number(at, number / 1000);
    const SmallNumber *last = &fields_small_numbers[number % 1000];
    memset(at, '0', 2);
    memcpy(at + 3 - last->size, last->digits, sizeof last->digits);
    return at + 3;
}

void fields_number_or_none(Reply *reply, const char *key, uint64_t number, bool present) {
    reply_key(reply, key);
    if (present)
        reply->at = fields_put_number(reply->at, number);
    else
        reply_put(reply, reply->json ? "null" : "-");
}

void fields_seed(Reply *reply, uint64_t seed) {
    reply_key(reply, "seed");
    reply_quote(reply);
    reply->at = fields_put_number(reply->at, seed);
    reply_quote(reply);
}

/* ---- Cells and boards ---- */

static inline char *put_cell(char *at, bool json, const CoreBoard *board, CoreCell cell) {
    int row = cell / board->columns, column = cell % board->columns;
    if (json) *at++ = '[';
    *at++ = (char)('0' + row);
    *at++ = ',';
    *at++ = (char)('0' + column);
    if (json) *at++ = ']';
    return at;
}

void fields_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell) {
    reply_key(reply, key);
    reply->at = put_cell(reply->at, reply->json, board, cell);
}

char *fields_put_spawn(char *at, bool json, const CoreBoard *board, CoreSpawn spawn) {
    if (!spawn.tile) return put(at, json ? &(Snippet)SNIPPET("null") : &(Snippet)SNIPPET("-"));
    if (json) at = put(at, &(Snippet)SNIPPET("{\"at\":"));
    at = put_cell(at, json, board, spawn.cell);
    if (json) at = put(at, &(Snippet)SNIPPET(",\"tile\""));
    *at++ = ':';
    *at++ = (char)('0' + 2 * spawn.tile);
    if (json) *at++ = '}';
    return at;
}

static inline ALWAYS_INLINED char *put_board(char *at, bool json, const CoreTile *cells, int rows,
                                             int columns) {
    if (json) *at++ = '[';
    UNROLLED_4X4
    for (int row = 0; row < rows; row++) {
        if (json) *at++ = '[';
        UNROLLED_4X4
        for (int column = 0; column < columns; column++)
            at = put(at, &tiles[*cells++]);
        at[-1] = json ? ']' : '/'; /* in place of the last tile's comma */
        if (json) *at++ = ',';
    }
    at[-1] = ']';
    return json ? at : at - 1;
}

void fields_board(Reply *reply, const CoreBoard *board) {
    reply_key(reply, "board");
    if (board->rows != 4 || board->columns != 4)
        reply->at = put_board(reply->at, reply->json, board->cells, board->rows, board->columns);
    else if (reply->json) /* with constants, the compiler leaves no loop and no test */
        reply->at = put_board(reply->at, true, board->cells, 4, 4);
    else
        reply->at = put_board(reply->at, false, board->cells, 4, 4);
}

void fields_ok_grid(Reply *reply, const CoreBoard *board) {
    if (reply->json) {
        reply_ok(reply);
        fields_board(reply, board);
        return;
    }
    size_t width = tiles[core_max_tile(board)].size;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        const Snippet *tile = &tiles[board->cells[cell]];
        memset(reply->at, ' ', width);
        reply->at = put(reply->at + width - tile->size, tile);
        reply->at[-1] = (cell + 1) % board->columns ? ' ' : '\n';
    }
    reply_ok(reply);
}

/* ---- Games ---- */

static inline void snippet_field(Reply *reply, const char *key, const Snippet *snippet) {
    bool json = reply->json;
    reply_key(reply, key);
    if (json)
        reply->at = reply_copy(put(reply_copy(reply->at, "\""), snippet), "\"");
    else
        reply->at = snippet->size ? put(reply->at, snippet) : reply_copy(reply->at, "-");
}

void fields_directions(Reply *reply, const char *key, CoreDirections directions) {
    snippet_field(reply, key, &direction_sets[directions]);
}

void fields_rules(Reply *reply, CoreRules rules) {
    char size[] = {(char)('0' + rules.rows), 'x', (char)('0' + rules.columns)};
    reply_word(reply, "size", (Text){size, sizeof size});
    fields_number(reply, "four", rules.four);
}

void fields_setup(Reply *reply, const CoreGame *game) {
    fields_seed(reply, game->seed);
    fields_rules(reply, game->rules);
    fields_number(reply, "goal", core_value(game->rules.goal));
}

void fields_state(Reply *reply, const CoreGame *game, Outlook outlook) {
    fields_board(reply, &game->board);
    fields_number(reply, "score", game->score);
    fields_number(reply, "moves", game->moves);
    snippet_field(reply, "state", &states[outlook.state]);
    snippet_field(reply, "legal", &direction_sets[outlook.legal]);
}

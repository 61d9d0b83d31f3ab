/* Replies are written straight into one large buffer. Most of the time of a stream of moves goes
 * here, so the common values are copied from tables of ready-made strings. */
#include "protocol/reply.h"

void reply_flush(Reply *reply) {
    Text written = {reply->bytes, (size_t)(reply->at - reply->bytes)};
    if (written.size > 0) reply->drain.take(reply->drain.context, written);
    reply->at = reply->bytes;
}

/* ---- Framing ---- */

void reply_lines(Reply *reply) {
    if (reply->json) reply_put(reply, "{\"ok\":true,\"lines\":[");
    reply->stage = REPLY_BEFORE_LINES;
}

void reply_line(Reply *reply, const char *kind) {
    if (reply->stage == REPLY_IN_LINE) reply_put(reply, reply->json ? "}," : "\n");
    reply->stage = REPLY_IN_LINE;
    reply_make_room(reply);
    if (reply->json) reply_put(reply, "{\"kind\":\"");
    reply_put(reply, kind);
    reply_quote(reply);
}

void reply_ok_after_lines(Reply *reply) {
    if (reply->stage == REPLY_IN_LINE) reply_put(reply, reply->json ? "}" : "\n");
    reply->stage = REPLY_NO_LINES;
    reply_put(reply, reply->json ? "]" : "ok");
}

void reply_error(Reply *reply, FaultCode code, const char *message) {
    reply_put(reply, reply->json ? "{\"ok\":false" : "err");
    reply_prose(reply, "error", 1, text_of(fault_code_name(code)));
    reply_prose(reply, "message", 1, text_of(message));
}

/* ---- Strings ---- */

void reply_piece(Reply *reply, Text piece) {
    if (piece.size >= REPLY_CAPACITY) { /* the buffer would only add a copy */
        reply_flush(reply);
        reply->drain.take(reply->drain.context, piece);
        return;
    }
    while (piece.size > 0) {
        size_t room = (size_t)(reply->bytes + REPLY_CAPACITY - reply->at);
        size_t size = piece.size < room ? piece.size : room;
        memcpy(reply->at, piece.bytes, size);
        reply->at += size;
        piece = text_from(piece, size);
        reply_make_room(reply);
    }
}

void reply_word(Reply *reply, const char *key, Text word) {
    reply_key(reply, key);
    reply_quote(reply);
    reply_piece(reply, word.size > 0 || reply->json ? word : text_of("-"));
    reply_quote(reply);
}

static void put_escaped(Reply *reply, Text text) {
    reply_quote(reply);
    while (text.size > 0) {
        reply->at += quote_next(&text, reply->json ? QUOTE_JSON : QUOTE_TERMINAL, reply->at);
        reply_make_room(reply);
    }
    reply_quote(reply);
}

void reply_text(Reply *reply, const char *key, Text text) {
    reply_key(reply, key);
    put_escaped(reply, text);
}

void reply_prose(Reply *reply, const char *key, size_t indent, Text text) {
    if (reply->json) {
        reply_key(reply, key);
    } else if (text.size > 0) {
        memset(reply->at, ' ', indent);
        reply->at += indent;
    }
    put_escaped(reply, text);
}

void reply_note(Reply *reply, Text text) {
    reply_line(reply, reply->json ? "note" : "");
    reply_prose(reply, "text", 2, text);
}

/* ---- Ready-made strings ---- */

/* A short string. All 16 bytes are copied, which takes no branch, and then `size` are kept. */
typedef struct {
    char bytes[16];
    size_t size;
} Snippet;

#define SNIPPET(string)                                                                            \
    { string, sizeof(string) - 1 }
#define TILE(value) SNIPPET(#value ",")

/* Each tile with a comma after it. The largest is 2^36, the sum of 64 given tiles of 2^30. */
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

/* These spell out "0" to "999". TEN("4") is "40" to "49". */
#define TEN(d)                                                                                     \
    SNIPPET(d "0"), SNIPPET(d "1"), SNIPPET(d "2"), SNIPPET(d "3"), SNIPPET(d "4"),                \
        SNIPPET(d "5"), SNIPPET(d "6"), SNIPPET(d "7"), SNIPPET(d "8"), SNIPPET(d "9")
#define NINETY(d)                                                                                  \
    TEN(d "1"), TEN(d "2"), TEN(d "3"), TEN(d "4"), TEN(d "5"), TEN(d "6"), TEN(d "7"),            \
        TEN(d "8"), TEN(d "9")
#define HUNDRED(d) TEN(d "0"), NINETY(d)

const SmallNumber reply_small_numbers[] = {
    TEN(""),      NINETY(""),   HUNDRED("1"), HUNDRED("2"), HUNDRED("3"), HUNDRED("4"),
    HUNDRED("5"), HUNDRED("6"), HUNDRED("7"), HUNDRED("8"), HUNDRED("9"),
};

char *reply_put_long_number(char *at, uint64_t number) {
    at = reply_put_number(at, number / 1000);
    const SmallNumber *last = &reply_small_numbers[number % 1000];
    memset(at, '0', 2);
    memcpy(at + 3 - last->size, last->digits, sizeof last->digits);
    return at + 3;
}

void reply_number_or_none(Reply *reply, const char *key, uint64_t number, bool present) {
    reply_key(reply, key);
    if (present)
        reply->at = reply_put_number(reply->at, number);
    else
        reply_put(reply, reply->json ? "null" : "-");
}

void reply_seed(Reply *reply, uint64_t seed) {
    reply_key(reply, "seed");
    reply_quote(reply);
    reply->at = reply_put_number(reply->at, seed);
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

void reply_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell) {
    reply_key(reply, key);
    reply->at = put_cell(reply->at, reply->json, board, cell);
}

char *reply_put_spawn(char *at, bool json, const CoreBoard *board, CoreSpawn spawn) {
    if (!spawn.tile) return json ? reply_copy(at, "null") : reply_copy(at, "-");
    if (json) at = reply_copy(at, "{\"at\":");
    at = put_cell(at, json, board, spawn.cell);
    if (json) at = reply_copy(at, ",\"tile\"");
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

void reply_board(Reply *reply, const CoreBoard *board) {
    reply_key(reply, "board");
    if (board->rows != 4 || board->columns != 4)
        reply->at = put_board(reply->at, reply->json, board->cells, board->rows, board->columns);
    else if (reply->json) /* with constants, the compiler leaves no loop and no test */
        reply->at = put_board(reply->at, true, board->cells, 4, 4);
    else
        reply->at = put_board(reply->at, false, board->cells, 4, 4);
}

void reply_ok_grid(Reply *reply, const CoreBoard *board) {
    if (reply->json) {
        reply_ok(reply);
        reply_board(reply, board);
        return;
    }
    size_t width = tiles[core_max_tile(board)].size;
    for (int cell = 0; cell < core_cell_count(board); cell++) {
        const Snippet *tile = &tiles[board->cells[cell]];
        reply_make_room(reply);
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

void reply_directions(Reply *reply, const char *key, CoreDirections directions) {
    snippet_field(reply, key, &direction_sets[directions]);
}

void reply_rules(Reply *reply, CoreRules rules) {
    char size[] = {(char)('0' + rules.rows), 'x', (char)('0' + rules.columns)};
    reply_word(reply, "size", (Text){size, sizeof size});
    reply_number(reply, "four", rules.four);
}

void reply_setup(Reply *reply, const CoreGame *game) {
    reply_seed(reply, game->seed);
    reply_rules(reply, game->rules);
    reply_number(reply, "goal", core_value(game->rules.goal));
}

void reply_state(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state) {
    reply_board(reply, &game->board);
    reply_number(reply, "score", game->score);
    reply_number(reply, "moves", game->moves);
    snippet_field(reply, "state", &states[state]);
    snippet_field(reply, "legal", &direction_sets[legal]);
}

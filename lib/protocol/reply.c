/* Replies are written straight into one large buffer. This file starts with the general way to do
 * that. From "Ready-made strings" on it is tuned for speed, because in a long stream of `move`
 * commands, most of the time goes into writing the replies. The speed rests on three ideas.
 *
 * First, common values are not formatted. Tiles, small numbers and sets of moves are copied from
 * tables of ready-made strings, which the preprocessor builds.
 *
 * Second, every copy has a fixed size, so that it compiles to a plain load and store. The pointer
 * then advances by the string's true length, and the next copy overwrites the excess:
 *
 *     copy "16,2,"    16,2,???????????
 *     copy "0,128,"   16,2,0,128,??????????
 *                          ^ the second copy starts here
 *
 * Third, the reply to `move` is written with no check for room, by code that is compiled once for
 * text and once for JSON. The last section has the details.
 *
 * A function that takes `at` writes there, and returns the end of what it wrote. It does not check
 * for room. */
#include "protocol/reply.h"

#include "base/bytes.h"

/* A piece of a string that has this many bytes or more bypasses the buffer. */
enum { LARGE_PIECE = 1 << 14 };

static void add_to_buffer(void *buffer, Text bytes) { buffer_add(buffer, bytes); }

Sink reply_sink_to(Buffer *buffer) { return (Sink){add_to_buffer, buffer}; }

static void pass_on(Reply *reply, Text bytes) { reply->sink.take(reply->sink.context, bytes); }

void reply_flush(Reply *reply) {
    Text written = {reply->bytes, (size_t)(reply->at - reply->bytes)};
    if (written.size > 0) pass_on(reply, written);
    reply->at = reply->bytes;
}

/* ---- Framing ---- */

/* Closes the data line in progress, if there is one. Text gets a newline. JSON gets `in_json`,
 * which has a comma if another line follows. */
static void end_line(Reply *reply, const char *in_json) {
    if (reply->stage == REPLY_IN_LINE) reply_put(reply, reply->json ? in_json : "\n");
}

void reply_lines(Reply *reply) {
    if (reply->json) reply_put(reply, "{\"ok\":true,\"lines\":[");
    reply->stage = REPLY_BEFORE_LINES;
}

void reply_line(Reply *reply, const char *kind) {
    end_line(reply, "},");
    reply->stage = REPLY_IN_LINE;
    reply_make_room(reply);
    if (reply->json) reply_put(reply, "{\"kind\":\"");
    reply_put(reply, kind);
    reply_quote(reply);
}

void reply_ok(Reply *reply) {
    end_line(reply, "}");
    if (!reply->json)
        reply_put(reply, "ok");
    else
        reply_put(reply, reply->stage == REPLY_NO_LINES ? "{\"ok\":true" : "]");
    reply->stage = REPLY_NO_LINES;
}

void reply_error(Reply *reply, FaultCode code, const char *message) {
    reply_put(reply, reply->json ? "{\"ok\":false" : "err");
    reply_prose(reply, "error", 1, text_of(fault_code_name(code)));
    reply_prose(reply, "message", 1, text_of(message));
}

/* ---- Strings ---- */

void reply_piece(Reply *reply, Text piece) {
    if (piece.size >= LARGE_PIECE) { /* straight to the sink, which saves a copy */
        reply_flush(reply);
        pass_on(reply, piece);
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

/* Writes a string value. quote_next takes one character off `text`, and writes it, escaped if need
 * be. */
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

/* A ready-made string. All 16 bytes are copied, and the first `size` of them count. */
typedef struct {
    char bytes[16];
    size_t size;
} Snippet;

#define SNIPPET(string)                                                                            \
    { string, sizeof(string) - 1 }
#define TILE(value) SNIPPET(#value ",")

/* Each tile with a comma after it. The index is the exponent, which is what a board's cell holds: 1
 * for a 2, 2 for a 4, and 0 for an empty cell. The largest possible tile is 2^36, since a game can
 * start from 64 tiles of 2^30. */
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

/* Two neighbouring tiles, such as "16,2,", so that a row of a 4x4 board takes only two copies.
 * tile_pairs has an entry for every two exponents below 16, at the index first + 16 * second. An
 * entry is 16 bytes with its size, and is copied whole. */
typedef struct {
    char bytes[15];
    uint8_t size;
} TilePair;

#define PAIR(a, b) SNIPPET(#a "," #b ",")
#define PAIRS(b)                                                                                   \
    PAIR(0, b), PAIR(2, b), PAIR(4, b), PAIR(8, b), PAIR(16, b), PAIR(32, b), PAIR(64, b),         \
        PAIR(128, b), PAIR(256, b), PAIR(512, b), PAIR(1024, b), PAIR(2048, b), PAIR(4096, b),     \
        PAIR(8192, b), PAIR(16384, b), PAIR(32768, b)

static const TilePair tile_pairs[] = {
    PAIRS(0),    PAIRS(2),    PAIRS(4),     PAIRS(8),     PAIRS(16),   PAIRS(32),
    PAIRS(64),   PAIRS(128),  PAIRS(256),   PAIRS(512),   PAIRS(1024), PAIRS(2048),
    PAIRS(4096), PAIRS(8192), PAIRS(16384), PAIRS(32768),
};

/* Indexed by CoreDirections, a set whose bits 0 to 3 stand for left, right, up and down. */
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

/* These macros spell out "0" to "999", by joining string literals. TEN("4") is "40" to "49", and
 * HUNDRED("4") is "400" to "499". */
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

/* Writes the thousands, by recursion, and then the last three digits. The table has no leading
 * zeros, so two zeros are written first, and the table's digits are aligned to the right over
 * them. */
char *reply_put_long_number(char *at, uint64_t number) {
    at = reply_put_number(at, number / 1000);
    const SmallNumber *last = &reply_small_numbers[number % 1000];
    memset(at, '0', 2);
    memcpy(at + 3 - last->size, last->digits, sizeof last->digits);
    return at + 3;
}

void reply_signed(Reply *reply, const char *key, int64_t number) {
    reply_key(reply, key);
    if (number < 0) reply_put(reply, "-");
    reply->at = reply_put_number(reply->at, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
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

static inline char *put_cell(char *at, bool json, int columns, CoreCell cell) {
    if (json) *at++ = '[';
    *at++ = (char)('0' + cell / columns);
    *at++ = ',';
    *at++ = (char)('0' + cell % columns);
    if (json) *at++ = ']';
    return at;
}

void reply_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell) {
    reply_key(reply, key);
    reply->at = put_cell(reply->at, reply->json, board->columns, cell);
}

/* Writes a board of any size, one tile at a time: `2,0/0,4`, or in JSON `[[2,0],[0,4]]`. */
static char *put_board(char *at, bool json, const CoreBoard *board) {
    const CoreTile *cells = board->cells;
    if (json) *at++ = '[';
    for (int row = board->rows, columns = board->columns; row > 0; row--) {
        if (json) *at++ = '[';
        for (int column = 0; column < columns; column++)
            at = put(at, &tiles[*cells++]);
        at[-1] = json ? ']' : '/'; /* in place of the last tile's comma */
        if (json) *at++ = ',';
    }

    /* The last row needs no separator after it. In JSON that comma becomes the closing bracket.
     * Text ends one byte earlier, and so leaves the bracket out. */
    at[-1] = ']';
    return json ? at : at - 1;
}

/* Whether the board is 4x4 and every exponent is below 16, so that tile_pairs covers it. bytes_load
 * reads eight cells as one word, with the first in the lowest byte. The mask has 0xF0 in every
 * byte. */
static inline bool is_small_4x4(const CoreBoard *board) {
    return board->rows == 4 && board->columns == 4 &&
           !((bytes_load(board->cells) | bytes_load(board->cells + 8)) & 0xF0 * BYTES_ONES);
}

/* Writes the same text as put_board, two tiles at a time. The loop is unrolled, so every test of
 * `i` is settled at compile time. */
static inline ALWAYS_INLINED char *put_small_4x4(char *at, bool json, const CoreBoard *board) {
    const uint64_t halves[] = {bytes_load(board->cells), bytes_load(board->cells + 8)};
    if (json) at = reply_copy(at, "[[");
    UNROLLED
    for (int i = 0; i < 8; i++) {
        /* Each exponent fills only the low four bits of its byte. Shifting by 4 brings the next
         * cell's exponent into the high four, so bytes 0, 2, 4 and 6 are indexes into
         * tile_pairs. */
        uint64_t pairs = halves[i / 4] | halves[i / 4] >> 4;
        const TilePair *pair = &tile_pairs[pairs >> i % 4 * 16 & 0xFF];
        size_t size = pair->size;
        memcpy(at, pair, sizeof *pair);
        at += size;

        /* At the end of a row, replace the last comma with what follows the row. */
        if (i % 2) at = reply_copy(at - 1, i == 7 ? (json ? "]]" : "") : (json ? "],[" : "/"));
    }
    return at;
}

void reply_board(Reply *reply, const CoreBoard *board) {
    reply_key(reply, "board");
    reply->at = put_board(reply->at, reply->json, board);
}

void reply_add_board(Buffer *out, bool json, const CoreBoard *board) {
    char text[REPLY_ROOM];
    buffer_add(out, (Text){text, (size_t)(put_board(text, json, board) - text)});
}

void reply_ok_grid(Reply *reply, const CoreBoard *board) {
    if (reply->json) {
        reply_ok(reply);
        reply_board(reply, board);
        return;
    }

    /* Each tile is aligned to the right, in the width of the largest. Its comma, which `width`
     * includes, becomes the space or newline after it. */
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

/* Writes a ready-made string as a value: in quotes for JSON, and in text as `-` if it is empty. */
static inline char *put_word(char *at, bool json, const Snippet *word) {
    if (json) return reply_copy(put(reply_copy(at, "\""), word), "\"");
    return word->size ? put(at, word) : reply_copy(at, "-");
}

void reply_directions(Reply *reply, const char *key, CoreDirections directions) {
    reply_key(reply, key);
    reply->at = put_word(reply->at, reply->json, &direction_sets[directions]);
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

/* ---- States and moves ----
 *
 * These functions write the fields that make up nearly all the output of a stream of moves. Unlike
 * other fields, they are written with no check for room. That is safe because the reply_end of the
 * previous reply left REPLY_ROOM bytes free, and a whole reply to `move` is shorter than that.
 *
 * put_state and put_move are inlined twice, once with `json` true and once with it false. So the
 * format is tested once for each reply, and not for each field. */

static inline ALWAYS_INLINED char *put_state(char *at, bool json, const CoreGame *game,
                                             CoreDirections legal, CoreState state) {
    at = reply_put_key(at, json, "board");
    at = is_small_4x4(&game->board) ? put_small_4x4(at, json, &game->board)
                                    : put_board(at, json, &game->board);
    at = reply_put_number(reply_put_key(at, json, "score"), game->score);
    at = reply_put_number(reply_put_key(at, json, "moves"), game->moves);
    at = put_word(reply_put_key(at, json, "state"), json, &states[state]);
    return put_word(reply_put_key(at, json, "legal"), json, &direction_sets[legal]);
}

static inline ALWAYS_INLINED char *put_move(char *at, bool json, const CoreGame *game,
                                            CoreDirections legal, CoreState state, uint64_t moved,
                                            uint64_t gain) {
    at = put_state(reply_copy(at, json ? "{\"ok\":true" : "ok"), json, game, legal, state);
    at = reply_put_number(reply_put_key(at, json, "moved"), moved);
    at = reply_put_number(reply_put_key(at, json, "gain"), gain);
    at = reply_put_key(at, json, "spawn");
    if (moved == 0) return reply_copy(at, json ? "null" : "-");

    CoreSpawn spawn = game->spawn;
    if (json) at = reply_copy(at, "{\"at\":");

    /* put_cell divides by the number of columns, which is several times as fast for a constant. */
    at = game->board.columns == 4 ? put_cell(at, json, 4, spawn.cell)
                                  : put_cell(at, json, game->board.columns, spawn.cell);
    at = reply_copy(at, json ? ",\"tile\":" : ":");
    *at++ = (char)('0' + 2 * spawn.tile); /* the exponent 1 or 2 gives the digit 2 or 4 */
    return reply_copy(at, json ? "}" : "");
}

void reply_state(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state) {
    reply->at = reply->json ? put_state(reply->at, true, game, legal, state)
                            : put_state(reply->at, false, game, legal, state);
}

void reply_move(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state,
                uint64_t moved, uint64_t gain) {
    reply->at = reply->json ? put_move(reply->at, true, game, legal, state, moved, gain)
                            : put_move(reply->at, false, game, legal, state, moved, gain);
}

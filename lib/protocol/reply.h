/* Writes replies. A command states its fields once, and they come out as text or as JSON:
 *
 *     reply_ok(reply);                    ok         {"ok":true
 *     reply_number(reply, "score", 4);    score=4    ,"score":4
 *
 * Data lines come before reply_ok: call reply_lines once, then reply_line and the fields for each.
 * Writing cannot fail, since a full buffer is handed to the sink. It cannot be taken back either,
 * so a command writes only once it is sure to succeed.
 *
 * The command's row describes the same fields, for those who read the reply: see schema.h.
 *
 * The small writers are inline, so that their keys are copied as constants. */
#ifndef PROTOCOL_REPLY_H
#define PROTOCOL_REPLY_H

#include "base/buffer.h"
#include "base/fault.h"
#include "core.h"

enum {
    REPLY_CAPACITY = 1 << 17,
    /* reply_key leaves this much free for each field. The largest of a fixed size, an 8x8 board in
     * JSON, takes under 900 bytes. Strings, which have no bound, make more room as they go. */
    REPLY_ROOM = 2048,
};

/* Where the bytes of replies go. A piece may end anywhere in a line. */
typedef struct {
    void (*take)(void *context, Text bytes);
    void *context;
} Sink;

/* A sink that adds the replies to a buffer. */
Sink reply_sink_to(Buffer *buffer);

typedef enum { REPLY_NO_LINES, REPLY_BEFORE_LINES, REPLY_IN_LINE } ReplyStage;

typedef struct {
    char *at;
    bool json;
    ReplyStage stage;
    Sink sink;
    char bytes[REPLY_CAPACITY];
} Reply;

/* ---- Framing ---- */

void reply_flush(Reply *reply);
void reply_lines(Reply *reply);
void reply_line(Reply *reply, const char *kind);
void reply_ok(Reply *reply);
void reply_error(Reply *reply, FaultCode code, const char *message);

static inline ALWAYS_INLINED char *reply_copy(char *at, const char *string) {
    Text text = text_of(string);
    memcpy(at, text.bytes, text.size);
    return at + text.size;
}

static inline void reply_put(Reply *reply, const char *string) {
    reply->at = reply_copy(reply->at, string);
}

static inline void reply_make_room(Reply *reply) {
    if (reply->at > reply->bytes + REPLY_CAPACITY - REPLY_ROOM) reply_flush(reply);
}

static inline void reply_end(Reply *reply) {
    if (reply->json) reply_put(reply, "}");
    reply_put(reply, "\n");
    reply_make_room(reply);
}

/* ---- Fields ---- */

static inline ALWAYS_INLINED char *reply_put_key(char *at, bool json, const char *key) {
    return json ? reply_copy(reply_copy(reply_copy(at, ",\""), key), "\":")
                : reply_copy(reply_copy(reply_copy(at, " "), key), "=");
}

static inline ALWAYS_INLINED void reply_key(Reply *reply, const char *key) {
    reply_make_room(reply);
    reply->at = reply_put_key(reply->at, reply->json, key);
}

/* Part of a string of plain ASCII. Call reply_quote before the first part and after the last. */
void reply_piece(Reply *reply, Text piece);

static inline void reply_quote(Reply *reply) {
    if (reply->json) reply_put(reply, "\"");
}

/* Plain ASCII of any length. An empty word is `-` in text. */
void reply_word(Reply *reply, const char *key, Text word);

/* Users' text, escaped. */
void reply_text(Reply *reply, const char *key, Text text);

/* Text for people. It has a key in JSON only, and in text follows `indent` spaces. */
void reply_prose(Reply *reply, const char *key, size_t indent, Text text);

/* A data line of prose. In JSON its kind is `note`. */
void reply_note(Reply *reply, Text text);

/* The numbers below 1000, ready to copy. A loop over the digits slows the yardstick's `stream`. */
typedef struct {
    char digits[4];
    uint32_t size;
} SmallNumber;

extern const SmallNumber reply_small_numbers[1000];

char *reply_put_long_number(char *at, uint64_t number);

/* Writes the digits at `at`, and returns their end. It may overwrite three bytes more. */
static inline char *reply_put_number(char *at, uint64_t number) {
    if (number >= COUNT_OF(reply_small_numbers)) return reply_put_long_number(at, number);
    memcpy(at, reply_small_numbers[number].digits, sizeof reply_small_numbers->digits);
    return at + reply_small_numbers[number].size;
}

static inline ALWAYS_INLINED void reply_number(Reply *reply, const char *key, uint64_t number) {
    reply_key(reply, key);
    reply->at = reply_put_number(reply->at, number);
}

void reply_signed(Reply *reply, const char *key, int64_t number);

/* A number that may be missing: `-`, or null. */
void reply_number_or_none(Reply *reply, const char *key, uint64_t number, bool present);

void reply_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell);
void reply_directions(Reply *reply, const char *key, CoreDirections directions);
void reply_board(Reply *reply, const CoreBoard *board);

/* Adds a board to other text, such as a report, written as in a reply. */
void reply_add_board(Buffer *out, bool json, const CoreBoard *board);

/* A string in JSON, where a number past 2^53 would lose digits. */
void reply_seed(Reply *reply, uint64_t seed);

/* `size` and `four`. */
void reply_rules(Reply *reply, CoreRules rules);

/* `seed`, `size`, `four` and `goal`: what `new` needs to start the same game. */
void reply_setup(Reply *reply, const CoreGame *game);

/* STATE: `board`, `score`, `moves`, `state` and `legal`. */
void reply_state(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state);

/* All that `move` replies: `ok`, STATE, `moved`, `gain` and `spawn`. */
void reply_move(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state,
                uint64_t moved, uint64_t gain);

/* The grid and `ok`; in JSON, `ok` and the board. */
void reply_ok_grid(Reply *reply, const CoreBoard *board);

#endif

/* Writes the engine's replies to commands. The function that runs a command (its handler) states
 * each field once, and the reply comes out as text or as JSON:
 *
 *     the call                            text       JSON
 *     reply_ok(reply);                    ok         {"ok":true
 *     reply_number(reply, "score", 4);    score=4    ,"score":4
 *     reply_end(reply);                   newline    } and a newline
 *
 * The interpreter calls reply_end, after the handler has returned.
 *
 * A reply may have data lines before its `ok`, such as one for each tile that slid. To write them,
 * call reply_lines once. Then, for each line, call reply_line and write its fields. Call reply_ok
 * after the last line. In JSON, the lines become an array within the reply's one object.
 *
 * Replies collect in a buffer. Writing cannot fail, because a full buffer is simply handed to the
 * sink, which is a callback. It cannot be taken back either, so a handler starts to write only once
 * it is sure to succeed.
 *
 * The command's row in the table of commands describes the same fields, for the tools that read
 * replies. See schema.h.
 *
 * A Text is a pointer and a size, and needs no NUL. The small functions are inline, so that the
 * compiler copies each key as a constant. */
#ifndef PROTOCOL_REPLY_H
#define PROTOCOL_REPLY_H

#include "base/buffer.h"
#include "base/fault.h"
#include "core.h"

enum {
    REPLY_CAPACITY = 1 << 17,

    /* reply_key makes sure that this many bytes are free, so a field of bounded size needs no
     * further check. The largest such field, an 8x8 board in JSON, takes under 900 bytes. Strings
     * have no bound, and make more room as they go. */
    REPLY_ROOM = 2048,
};

/* Where the bytes of replies go. `take` receives them in pieces, which may end anywhere in a
 * line. */
typedef struct {
    void (*take)(void *context, Text bytes);
    void *context;
} Sink;

/* A sink that adds the replies to a buffer. */
Sink reply_sink_to(Buffer *buffer);

/* How far a reply's data lines have got, which decides what has to be closed next. */
typedef enum { REPLY_NO_LINES, REPLY_BEFORE_LINES, REPLY_IN_LINE } ReplyStage;

typedef struct {
    char *at; /* where the next byte goes, within `bytes` */
    bool json;
    ReplyStage stage;
    Sink sink;
    char bytes[REPLY_CAPACITY];
} Reply;

/* ---- Framing ---- */

/* Hands all that has been written to the sink. */
void reply_flush(Reply *reply);

/* Starts a reply that has data lines. */
void reply_lines(Reply *reply);

/* Starts a data line, whose first word is `kind`. */
void reply_line(Reply *reply, const char *kind);

/* Ends any data lines, and starts the `ok` line. Its fields follow. */
void reply_ok(Reply *reply);

/* Writes a whole error reply, apart from reply_end. In text it is `err`, the name of the code, and
 * the message. */
void reply_error(Reply *reply, FaultCode code, const char *message);

/* Copies a string without its NUL, and returns the end of the copy. Neither this function nor
 * reply_put checks for room. */
static inline ALWAYS_INLINED char *reply_copy(char *at, const char *string) {
    Text text = text_of(string);
    memcpy(at, text.bytes, text.size);
    return at + text.size;
}

static inline void reply_put(Reply *reply, const char *string) {
    reply->at = reply_copy(reply->at, string);
}

/* Makes sure that REPLY_ROOM bytes are free. */
static inline void reply_make_room(Reply *reply) {
    if (reply->at > reply->bytes + REPLY_CAPACITY - REPLY_ROOM) reply_flush(reply);
}

/* Ends a reply, and leaves room for the start of the next. */
static inline void reply_end(Reply *reply) {
    if (reply->json) reply_put(reply, "}");
    reply_put(reply, "\n");
    reply_make_room(reply);
}

/* ---- Fields ---- */

/* Writes ` key=`, or in JSON `,"key":`, and returns its end. It does not check for room. */
static inline ALWAYS_INLINED char *reply_put_key(char *at, bool json, const char *key) {
    return json ? reply_copy(reply_copy(reply_copy(at, ",\""), key), "\":")
                : reply_copy(reply_copy(reply_copy(at, " "), key), "=");
}

/* Starts a field. The caller then writes its value. */
static inline ALWAYS_INLINED void reply_key(Reply *reply, const char *key) {
    reply_make_room(reply);
    reply->at = reply_put_key(reply->at, reply->json, key);
}

/* Writes part of a string value, which must need no escaping. Call reply_quote before the first
 * part and after the last. */
void reply_piece(Reply *reply, Text piece);

static inline void reply_quote(Reply *reply) {
    if (reply->json) reply_put(reply, "\"");
}

/* Writes a string of any length that needs no escaping. In a text reply, an empty one is `-`. */
void reply_word(Reply *reply, const char *key, Text word);

/* Writes a string that came from a user, and escapes it for JSON or for a terminal. */
void reply_text(Reply *reply, const char *key, Text text);

/* Writes a message for people to read, escaped as by reply_text. In JSON it is a field like any
 * other. In a text reply it has no key, and follows `indent` spaces. */
void reply_prose(Reply *reply, const char *key, size_t indent, Text text);

/* Writes a data line that holds only a message. In JSON its kind is `note`. */
void reply_note(Reply *reply, Text text);

/* The digits of a number below 1000, ready to copy. Computing digits in a loop would measurably
 * slow a stream of moves. */
typedef struct {
    char digits[4];
    uint32_t size;
} SmallNumber;

extern const SmallNumber reply_small_numbers[1000];

/* The part of reply_put_number that handles numbers from 1000 up. */
char *reply_put_long_number(char *at, uint64_t number);

/* Writes a number in decimal at `at`, and returns the end of its digits. It may overwrite up to
 * three bytes beyond that end. */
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

/* Writes the number if it is `present`. Otherwise writes `-`, or null in JSON. */
void reply_number_or_none(Reply *reply, const char *key, uint64_t number, bool present);

/* Writes a cell as `row,column`, counted from 0. In JSON it is an array of the two. */
void reply_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell);

/* Writes a set of moves as letters, such as `LRD`. */
void reply_directions(Reply *reply, const char *key, CoreDirections directions);

/* Writes `board`, row by row: `2,0/0,4`, or in JSON `[[2,0],[0,4]]`. */
void reply_board(Reply *reply, const CoreBoard *board);

/* Adds a board to some other text, such as a report, in the form that it has in a reply. */
void reply_add_board(Buffer *out, bool json, const CoreBoard *board);

/* Writes `seed`. In JSON it is a string, because many parsers round numbers above 2^53. */
void reply_seed(Reply *reply, uint64_t seed);

/* Writes `size`, such as `4x4`, and `four`, which is the percentage of new tiles that are 4s. */
void reply_rules(Reply *reply, CoreRules rules);

/* Writes `seed`, `size`, `four` and `goal`, which `new` needs to start the same game. */
void reply_setup(Reply *reply, const CoreGame *game);

/* Writes the fields that the manual calls STATE: `board`, `score`, `moves`, `state` and `legal`. It
 * does not check for room, so call it near the start of a reply. */
void reply_state(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state);

/* Writes the whole reply to `move`, apart from reply_end: `ok`, STATE, `moved`, `gain` and `spawn`.
 * One command can list many moves. `moved` is how many of them changed the board, and `gain` is
 * what they scored. `spawn` is the new tile that appeared after the last of them. */
void reply_move(Reply *reply, const CoreGame *game, CoreDirections legal, CoreState state,
                uint64_t moved, uint64_t gain);

/* Draws the board as rows of numbers, and then starts the `ok` line. In JSON, the board is an
 * ordinary field instead. */
void reply_ok_grid(Reply *reply, const CoreBoard *board);

#endif

/* Writes replies. A command states its fields once, and they come out as text or as JSON:
 *
 *     reply_ok(reply);                         ok                {"ok":true
 *     fields_number(reply, "score", 4);        score=4           ,"score":4
 *
 * Data lines come before reply_ok: reply_lines once, then reply_line and fields for each.
 * Writing cannot fail: a full buffer goes to the drain. So a command writes only once it can no
 * longer fail itself. The small writers are inline, so that their keys are copied as constants. */
#ifndef PROTOCOL_REPLY_H
#define PROTOCOL_REPLY_H

#include "base/fault.h"
#include "core.h"

enum {
    REPLY_CAPACITY = 1 << 17,
    /* Kept free before each line and after each string: enough for all of a line's fields that
     * are not strings, and for the few bytes that a writer may scribble past its end. */
    REPLY_ROOM = 2048,
};

typedef struct {
    void (*take)(void *context, Text bytes);
    void *context;
} Drain;

typedef enum { REPLY_NO_LINES, REPLY_BEFORE_LINES, REPLY_IN_LINE } ReplyStage;

typedef struct {
    char *at;
    bool json;
    ReplyStage stage;
    Drain drain;
    char bytes[REPLY_CAPACITY];
} Reply;

/* ---- Framing ---- */

void reply_flush(Reply *reply);
void reply_lines(Reply *reply);
void reply_line(Reply *reply, const char *kind);
void reply_ok_after_lines(Reply *reply);
void reply_error(Reply *reply, FaultCode code, const char *message);

static inline char *reply_copy(char *at, const char *string) {
    Text text = text_of(string);
    memcpy(at, text.bytes, text.size);
    return at + text.size;
}

static inline void reply_put(Reply *reply, const char *string) {
    reply->at = reply_copy(reply->at, string);
}

static inline size_t reply_free_space(const Reply *reply) {
    return (size_t)(reply->bytes + REPLY_CAPACITY - reply->at);
}

static inline void reply_make_room(Reply *reply) {
    if (reply_free_space(reply) < REPLY_ROOM) reply_flush(reply);
}

static inline void reply_ok(Reply *reply) {
    if (reply->stage != REPLY_NO_LINES)
        reply_ok_after_lines(reply);
    else if (reply->json)
        reply_put(reply, "{\"ok\":true");
    else
        reply_put(reply, "ok");
}

static inline void reply_end(Reply *reply) {
    if (reply->json) reply_put(reply, "}");
    reply_put(reply, "\n");
    reply_make_room(reply);
}

/* ---- Fields ---- */

static inline void reply_key(Reply *reply, const char *key) {
    if (reply->json)
        reply->at = reply_copy(reply_copy(reply_copy(reply->at, ",\""), key), "\":");
    else
        reply->at = reply_copy(reply_copy(reply_copy(reply->at, " "), key), "=");
}

/* A string that is written in pieces of plain ASCII, between two reply_quote. */
void reply_piece(Reply *reply, Text piece);

static inline void reply_quote(Reply *reply) {
    if (reply->json) reply_put(reply, "\"");
}

/* Plain ASCII of any length; empty is "none". */
void reply_word(Reply *reply, const char *key, Text word);

/* Users' text, escaped. */
void reply_text(Reply *reply, const char *key, Text text);

/* Text for people. It has a key in JSON only, and in text follows `indent` spaces. */
void reply_prose(Reply *reply, const char *key, size_t indent, Text text);

/* A line of prose, whose kind, `note`, shows in JSON only. */
void reply_note(Reply *reply, Text text);

#endif

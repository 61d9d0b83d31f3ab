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
    reply_make_room(reply);
    reply_put(reply, reply->json ? "]" : "ok");
}

void reply_error(Reply *reply, FaultCode code, const char *message) {
    reply_put(reply, reply->json ? "{\"ok\":false" : "err");
    reply_prose(reply, "error", 1, text_of(fault_code_name(code)));
    reply_prose(reply, "message", 1, text_of(message));
}

/* ---- Strings ---- */

void reply_piece(Reply *reply, Text piece) {
    while (piece.size > 0) {
        size_t size = piece.size < reply_free_space(reply) ? piece.size : reply_free_space(reply);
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

/* A strict reader of JSON replies, which shares no code with their writer. It aborts on anything
 * that is not compact JSON, and spells what it reads as the text format would. */
#ifndef TESTS_JSON_H
#define TESTS_JSON_H

#include "base/buffer.h"
#include "base/unicode.h"
#include "check.h"

static inline bool json_take(Text *json, const char *token) {
    size_t size = strlen(token);
    if (json->size < size || memcmp(json->bytes, token, size) != 0) return false;
    *json = text_from(*json, size);
    return true;
}

/* What is between the quotes, still escaped. */
static inline Text json_string(Text *json) {
    CHECK(json_take(json, "\""));
    Text inside = *json;
    while (!json_take(json, "\"")) {
        if (json_take(json, "\\\"") || json_take(json, "\\\\")) continue;
        uint32_t character = 0;
        bool escape = json_take(json, "\\u");
        size_t size = escape ? 4 : unicode_decode(*json, &character);
        CHECK(size > 0 && size <= json->size);
        CHECK(escape ? text_to_number(text_head(*json, 4), 16, &(uint64_t){0})
                     : character >= ' ' && character != '\\');
        *json = text_from(*json, size);
    }
    return text_head(inside, inside.size - json->size - 1);
}

static inline void json_value(Text *json, Buffer *text) {
    Text start = *json;
    if (json_take(json, "null") || json_take(json, "\"\"")) {
        buffer_add(text, text_of("-"));
    } else if (json_take(json, "{\"at\":")) {
        json_value(json, text);
        CHECK(json_take(json, ",\"tile\":"));
        buffer_add(text, text_of(":"));
        json_value(json, text);
        CHECK(json_take(json, "}"));
    } else if (json_take(json, "[")) {
        bool nested = json_take(&start, "[[");
        for (json_value(json, text); json_take(json, ","); json_value(json, text))
            buffer_add(text, text_of(nested ? "/" : ","));
        CHECK(json_take(json, "]"));
    } else if (text_take_number(json, &(uint64_t){0})) {
        start.size -= json->size;
        CHECK(start.size == 1 || start.bytes[0] != '0');
        buffer_add(text, start);
    } else {
        buffer_add(text, json_string(json));
    }
}

/* The rest of an object, as the rest of a line. */
static inline void json_fields(Text *json, Buffer *text) {
    while (json_take(json, ",")) {
        buffer_add(text, text_of(" "));
        buffer_add(text, json_string(json));
        CHECK(json_take(json, ":"));
        buffer_add(text, text_of("="));
        json_value(json, text);
    }
    CHECK(json_take(json, "}"));
    buffer_add(text, text_of("\n"));
}

static inline void json_to_text(Text json, Buffer *text) {
    bool ok = json_take(&json, "{\"ok\":true");
    CHECK(ok || json_take(&json, "{\"ok\":false"));
    if (json_take(&json, ",\"lines\":[") && !json_take(&json, "]")) {
        do {
            CHECK(json_take(&json, "{\"kind\":"));
            buffer_add(text, json_string(&json));
            json_fields(&json, text);
        } while (json_take(&json, ","));
        CHECK(json_take(&json, "]"));
    }
    buffer_add(text, text_of(ok ? "ok" : "err"));
    json_fields(&json, text);
    CHECK(json_take(&json, "\n") && json.size == 0);
}

#endif

#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void (*buffer_on_failure)(void);

bool buffer_reserve(Buffer *buffer, size_t more) {
    if (buffer->failed) return false;
    if (buffer->bytes && more <= buffer->capacity - buffer->size) return true;
    size_t capacity = buffer->size + buffer->size / 4 + more + 256;
    char *bytes = more < SIZE_MAX / 4 ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        if (buffer_on_failure) buffer_on_failure();
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_add(Buffer *buffer, Text text) {
    if (text.size == 0 || !buffer_reserve(buffer, text.size)) return;
    memcpy(buffer->bytes + buffer->size, text.bytes, text.size);
    buffer->size += text.size;
}

void buffer_add_escaped(Buffer *buffer, Text text, QuoteStyle style) {
    while (text.size > 0 && buffer_reserve(buffer, QUOTE_PIECE))
        buffer->size += quote_next(&text, style, buffer->bytes + buffer->size);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!buffer_reserve(buffer, size + 1)) return;
    va_start(arguments, format);
    vsnprintf(buffer->bytes + buffer->size, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

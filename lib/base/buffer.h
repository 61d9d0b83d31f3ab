/* A growing array of bytes. A zeroed Buffer is empty. When memory runs out, `failed` is set and
 * stays set, so a run of additions needs one check at its end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/unicode.h"

typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
} Buffer;

/* If this is set, it is called before any buffer fails. The tools set it to memory_exit. */
extern void (*buffer_on_failure)(void);

/* Makes room for `more` bytes after those held. */
bool buffer_reserve(Buffer *buffer, size_t more);

void buffer_add(Buffer *buffer, Text text);
void buffer_add_escaped(Buffer *buffer, Text text, QuoteStyle style);

/* Also puts a NUL after the bytes, which `size` does not count. */
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

/* Frees the bytes and leaves an empty buffer. */
void buffer_free(Buffer *buffer);

static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->size};
}

#endif

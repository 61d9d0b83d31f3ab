/* A Buffer is an array of bytes that grows as needed. A zeroed Buffer is empty and ready to use.
 *
 * When memory runs out, `failed` is set and every later addition does nothing. A caller can
 * therefore make many additions and check `failed` once at the end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/unicode.h"

typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
} Buffer;

/* An optional hook, which is called when a buffer cannot grow. The tools set it to memory_exit, so
 * they never have to check `failed`. */
extern void (*buffer_on_failure)(void);

/* Makes room for `more` bytes after the current contents, which may move. Returns false if memory
 * ran out, in this call or an earlier one. */
bool buffer_reserve(Buffer *buffer, size_t more);

void buffer_add(Buffer *buffer, Text text);
/* Appends the text with its unsafe characters escaped. See quote_next in unicode.h. */
void buffer_add_escaped(Buffer *buffer, Text text, QuoteStyle style);

/* Appends formatted text. A NUL follows the contents, so `bytes` can be used as a C string until
 * the next addition. `size` does not count the NUL. */
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

/* Frees the bytes and leaves an empty buffer. */
void buffer_free(Buffer *buffer);

static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->size};
}

#endif

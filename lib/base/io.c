#include "base/io.h"

#include "base/encoding.h"

#include <stdarg.h>
#include <stdio.h>

bool io_read_all(File file, Buffer *buffer) {
    while (buffer_reserve(buffer, IO_CHUNK)) {
        ptrdiff_t size =
            file_read(file, buffer->bytes + buffer->size, buffer->capacity - buffer->size);
        if (size <= 0) return size == 0;
        buffer->size += (size_t)size;
    }
    errno = ENOMEM;
    return false;
}

bool io_write(File file, Text text) { return file_write(file, text.bytes, text.size); }

bool io_append(File file, uint64_t size, Text text, bool sync) {
    if (io_write(file, text) && (!sync || file_sync(file))) return true;
    int cause = errno;
    file_truncate(file, size); /* if this fails too, a partial line stays, as after a kill */
    errno = cause;
    return false;
}

bool io_replace(const char *path, Text text) {
    LockedFile file;
    if (!locked_open(&file, path)) return false;
    bool replaced = locked_replace(&file, text.bytes, text.size);
    locked_close(&file);
    return replaced;
}

bool io_convert_to_utf8(const char *path) {
    LockedFile file;
    if (!locked_open(&file, path)) return false;
    Buffer bytes = {0}, storage = {0};
    bool done = io_read_all(file.file, &bytes);
    Text text = encoding_decode_all(&(Encoding){0}, buffer_text(&bytes), &storage);
    if (storage.failed) errno = ENOMEM;
    done = done && !storage.failed && locked_replace(&file, text.bytes, text.size);
    buffer_free(&bytes);
    buffer_free(&storage);
    locked_close(&file);
    return done;
}

bool io_print(Text text) {
    if (output_write(text.bytes, text.size)) return true;
    io_complain("cannot write to standard output: %s", strerror(errno));
    return false;
}

/* This must not allocate, since one of the messages that it prints is "out of memory". */
ExitStatus io_complain(const char *format, ...) {
    char message[4608], line[2 * sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    size_t size = (size_t)snprintf(line, sizeof line, "2048-engine: ");
    for (Text rest = text_of(message); rest.size > 0 && size + QUOTE_PIECE < sizeof line;)
        size += quote_next(&rest, QUOTE_TERMINAL, line + size);
    line[size++] = '\n';
    io_write(STANDARD_ERROR, (Text){line, size});
    return EXIT_TROUBLE;
}

#include "scores/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const ScoresFile *file, const char *cause, Fault *fault) {
    return FAIL(fault, FAULT_IO, "the scores file %s: %s", quote_path(file->path.bytes).string,
                cause);
}

static bool fail_call(const ScoresFile *file, Fault *fault) {
    return errno == ENOMEM ? OUT_OF_MEMORY(fault) : fail(file, strerror(errno), fault);
}

/* ---- Opening ---- */

static bool find_path(Buffer *path, const ScoresPlace *place, Fault *fault) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (place->scratch || place->path)
        buffer_printf(path, "%s", place->scratch ? "(temporary)" : place->path);
    else if (data && data[0] == '/')
        buffer_printf(path, "%s/2048-engine/scores", data);
    else if (home && home[0])
        buffer_printf(path, "%s/.local/share/2048-engine/scores", home);
    else
        return FAIL(fault, FAULT_IO, "scores have no place: set HOME, or use --scores FILE");
    return !path->failed || OUT_OF_MEMORY(fault);
}

/* A failure shows when the file is opened. */
static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) == 0) io_sync_folder_of(path);
        *slash = '/';
    }
}

static int open_scratch(ScoresPlace *place) {
    if (!place->scratch_file) place->scratch_file = tmpfile();
    return place->scratch_file ? io_private(dup(fileno(place->scratch_file))) : -1;
}

void scores_release(ScoresPlace *place) {
    if (place->scratch_file) fclose(place->scratch_file);
    place->scratch_file = NULL;
}

bool scores_open(ScoresFile *file, ScoresPlace *place, bool to_write, Fault *fault) {
    *file = (ScoresFile){.fd = -1, .lines = {.limit = LINES_MAX_SIZE}};
    if (!find_path(&file->path, place, fault)) return false;
    if (to_write && !place->scratch && !place->path) make_folders(file->path.bytes);
    int flags = O_NONBLOCK | (to_write ? O_RDWR | O_CREAT | O_APPEND : O_RDONLY);
    file->fd = place->scratch ? open_scratch(place) : io_open(file->path.bytes, flags);
    if (file->fd < 0) return (errno == ENOENT && !to_write) || fail_call(file, fault);

    struct stat status;
    if (fstat(file->fd, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(file, "not an ordinary file", fault);
    struct flock lock = {.l_type = (short)(to_write ? F_WRLCK : F_RDLCK), .l_whence = SEEK_SET};
    while (fcntl(file->fd, F_SETLKW, &lock) != 0)
        if (errno != EINTR) return fail_call(file, fault);
    return lseek(file->fd, 0, SEEK_SET) == 0 || fail_call(file, fault);
}

void scores_close(ScoresFile *file) {
    io_close(file->fd);
    buffer_free(&file->path);
    lines_free(&file->lines);
}

/* ---- Reading ---- */

static bool read_header(ScoresFile *file, Text line, Fault *fault) {
    Text header = text_of(SCORES_HEADER), version = text_trim(line);
    file->has_header = text_equals(version, header);
    if (file->has_header) return true;
    if (file->ends_in_mid_line && line.size < header.size &&
        text_equals(line, text_head(header, line.size))) {
        file->torn_header_size = line.size;
        return true;
    }
    return fail(file,
                text_take(&version, SCORES_HEADER_START) ? "its format needs a newer 2048-engine"
                                                         : "its first line is not '" SCORES_HEADER
                                                           "'",
                fault);
}

static bool read_piece(ScoresFile *file, Fault *fault) {
    ssize_t size = file->fd < 0 ? 0 : io_read(file->fd, file->piece, sizeof file->piece);
    if (size < 0) return fail_call(file, fault);
    lines_feed(&file->lines, (Text){file->piece, (size_t)size});
    return true;
}

ScoresEvent scores_next(ScoresFile *file, Entry *entry, Fault *fault) {
    for (bool sound = true; sound;) {
        Text line;
        LinesEvent event = lines_next(&file->lines, &line);
        if (event == LINES_END) return SCORES_END;
        if (event == LINES_HUNGRY) {
            sound = read_piece(file, fault);
            continue;
        }
        file->ends_in_mid_line = file->lines.ended;
        if (event == LINES_TOO_LONG) line = text_of("too long to be an entry");
        Text content = text_trim(line);
        if (event == LINES_NO_MEMORY)
            sound = OUT_OF_MEMORY(fault);
        else if (!file->has_header)
            sound = content.size == 0 || read_header(file, line, fault);
        else if (entry_read(content, entry))
            return SCORES_ENTRY;
        else
            file->skipped += content.size > 0 && content.bytes[0] != '#';
    }
    return SCORES_FAULT;
}

/* ---- Writing ---- */

/* The entry's line, after whatever the file needs before it, in the file's encoding. */
static void compose(const ScoresFile *file, const Entry *entry, off_t file_size, Buffer *bytes) {
    Buffer text = {0};
    if (!file->has_header)
        buffer_add(&text, text_from(text_of(SCORES_HEADER), file->torn_header_size));
    if (!file->has_header || file->ends_in_mid_line) buffer_add(&text, text_of("\n"));
    entry_write(entry, &text);
    bool half_a_unit = file->lines.encoding == LINES_UTF16 && file_size % 2;
    if (half_a_unit) buffer_add(bytes, text_of("?"));
    lines_encode(&file->lines, buffer_text(&text), bytes);
    bytes->failed |= text.failed;
    buffer_free(&text);
}

bool scores_commit(ScoresFile *file, const Entry *entry, Fault *fault) {
    off_t size = lseek(file->fd, 0, SEEK_END);
    if (size < 0) return fail_call(file, fault);
    Buffer bytes = {0};
    if (entry) compose(file, entry, size, &bytes);
    bool stored = bytes.failed ? OUT_OF_MEMORY(fault)
                               : (io_write(file->fd, buffer_text(&bytes)) && io_sync(file->fd)) ||
                                     fail_call(file, fault);
    buffer_free(&bytes);
    if (stored && !file->has_header) io_sync_folder_of(file->path.bytes);
    /* If this fails too, a torn line is left, which readers skip. */
    if (!stored) io_truncate(file->fd, size);
    return stored;
}

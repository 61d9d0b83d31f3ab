#include "arena/journal.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const Journal *journal, Fault *fault) {
    return FAIL(fault, FAULT_IO, "cannot write to %s: %s", quote_path(journal->found.name).string,
                strerror(errno));
}

/* Whether the file holds just the first bytes of a header, as a kill may have left it. */
static bool has_torn_header(int fd) {
    char start[sizeof ROW_HEADER - 1];
    ssize_t size = pread(fd, start, sizeof start, 0);
    return size > 0 && size < (ssize_t)sizeof start && memcmp(start, ROW_HEADER, (size_t)size) == 0;
}

bool journal_open(Journal *journal, const char *path, Tally *tally, Fault *fault) {
    struct stat status;
    bool is_file = stat(path, &status) != 0 || S_ISREG(status.st_mode);
    int fd = io_open(path, is_file ? O_RDWR | O_CREAT | O_APPEND : O_WRONLY);
    *journal = (Journal){fd, is_file, .found = {.name = path, .csv = {.fd = fd}}};
    if (fd < 0) return fail_to_write(journal, fault);
    if (!is_file) return true;

    /* On a file system that has no locks, the match goes on without one. */
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_SETLK, &lock) != 0 && (errno == EACCES || errno == EAGAIN))
        return FAIL(fault, FAULT_IO,
                    "another match is writing to %s; give each its own file, and join them with "
                    "'report'",
                    quote_path(path).string);
    if (has_torn_header(fd)) return true;
    if (!results_read(&journal->found, tally, fault)) return false;
    return !journal->found.has_header || journal->found.layout.places[ROW_PLAY] >= 0 ||
           REJECT(fault, "%s has no column 'play', so games cannot be added to it",
                  quote_path(path).string);
}

static bool cut_to_size(const Journal *journal) {
    return !journal->is_file || io_truncate(journal->fd, (off_t)journal->size);
}

/* Writes `text` and a line ending, whole or not at all. */
static bool write_line(Journal *journal, Fault *fault) {
    const CsvDialect *dialect = &journal->found.csv.dialect;
    buffer_add(&journal->text, text_of(dialect->ending ? dialect->ending : "\n"));
    Buffer *line = dialect->utf16 ? &journal->encoded : &journal->text;
    if (dialect->utf16) buffer_add_utf16(line, buffer_text(&journal->text), dialect->big_endian);

    Text bytes = buffer_text(line);
    journal->text.size = journal->encoded.size = 0;
    if (journal->text.failed || line->failed) return OUT_OF_MEMORY(fault);
    if (io_write(journal->fd, bytes)) {
        journal->size += bytes.size;
        return true;
    }
    fail_to_write(journal, fault);
    cut_to_size(journal); /* if this fails too, the next match drops the torn row */
    return false;
}

bool journal_begin(Journal *journal, Fault *fault) {
    Results *found = &journal->found;
    results_warn(found);
    journal->size = found->sound_size;
    if ((found->torn_line || !found->has_header) && !cut_to_size(journal))
        return fail_to_write(journal, fault);
    if (found->lacks_ending && !write_line(journal, fault)) return false;
    if (found->has_header) return true;

    found->csv.dialect.separator = ',';
    for (found->layout.width = 0; found->layout.width < ROW_COLUMNS; found->layout.width++)
        found->layout.places[found->layout.width] = found->layout.width;
    buffer_add(&journal->text, text_of(ROW_HEADER));
    return write_line(journal, fault);
}

bool journal_add(Journal *journal, Text bot, const Result *result, Text play, Fault *fault) {
    const Results *found = &journal->found;
    row_write(&found->layout, found->csv.dialect.separator, bot, result, play, &journal->text);
    return write_line(journal, fault);
}

bool journal_sync(Journal *journal, Fault *fault) {
    if (!journal->is_file) return true;
    if (!io_sync(journal->fd) && errno != EINVAL) return fail_to_write(journal, fault);
    if (!journal->found.has_header) io_sync_folder_of(journal->found.name);
    return true;
}

void journal_close(Journal *journal) {
    io_close(journal->fd);
    buffer_free(&journal->text);
    buffer_free(&journal->encoded);
}

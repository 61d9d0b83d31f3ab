/* Reads and writes the lines of the scores file, and the file itself. */
#include "scores/file.h"

#include "game/game.h"
#include "protocol/notation.h"

#include <inttypes.h>

/* ---- Entries ---- */

enum { CHECK_DIGITS = 8, CHECK_FIELD_SIZE = sizeof " check=" - 1 + CHECK_DIGITS };

bool entry_check_name(Text name, Fault *fault) {
    if (name.size == 0) return REJECT(fault, "the name is empty");
    /* `top` checks every name in the file, so printable ASCII gets a fast loop of its own. */
    size_t characters = 0;
    while (characters < name.size && name.bytes[characters] >= ' ' && name.bytes[characters] <= '~')
        characters++;
    for (Text rest = text_from(name, characters); rest.size > 0; characters++) {
        uint32_t character;
        size_t size = unicode_decode(rest, &character);
        if (size == 0) return REJECT(fault, "the name %s is not UTF-8", quote(name).string);
        if (unicode_is_control(character))
            return REJECT(fault, "the name %s has a control character", quote(name).string);
        rest = text_from(rest, size);
    }
    return characters <= ENTRY_MAX_NAME ||
           REJECT(fault, "a name has at most %d characters, not %zu", ENTRY_MAX_NAME, characters);
}

void entry_write(const Entry *entry, Buffer *out) {
    size_t start = out->size;
    buffer_printf(out, "score=%" PRIu64 " time=%" PRIu64 " seed=%" PRIu64, entry->score,
                  entry->time, entry->seed);
    buffer_printf(out, " size=%dx%d four=%d goal=%" PRIu64 " play=", entry->rules.rows,
                  entry->rules.columns, entry->rules.four, core_value(entry->rules.goal));
    buffer_add(out, entry->play);
    if (out->failed) return;
    uint32_t check = text_checksum(text_from(buffer_text(out), start));
    buffer_printf(out, " name=%.*s check=%08" PRIx32 "\n", (int)entry->name.size, entry->name.bytes,
                  check);
}

static inline bool take_key(Text *rest, const char *key) {
    size_t size = strlen(key);
    if (rest->size < size || memcmp(rest->bytes, key, size) != 0) return false;
    *rest = text_from(*rest, size);
    return true;
}

static inline ALWAYS_INLINED bool take_number(Text *rest, const char *key, uint64_t min,
                                              uint64_t max, uint64_t *number) {
    return take_key(rest, key) && text_take_number(rest, number) && *number >= min &&
           *number <= max;
}

static bool take_rules(Text *rest, CoreRules *rules) {
    uint64_t rows, columns, four, goal;
    if (!take_number(rest, " size=", CORE_MIN_SIDE, CORE_MAX_SIDE, &rows) ||
        !take_number(rest, "x", CORE_MIN_SIDE, CORE_MAX_SIDE, &columns) ||
        !take_number(rest, " four=", 0, 100, &four) ||
        !take_number(rest, " goal=", 4, UINT64_MAX, &goal))
        return false;
    *rules = (CoreRules){(uint8_t)rows, (uint8_t)columns, (uint8_t)four, notation_tile(goal)};
    return rules->goal != 0;
}

/* Parses the first part of a line, up to and including `play=`. That is enough to tell which table
 * the entry belongs to. */
static bool take_start(Text *rest, Entry *entry) {
    return take_number(rest, "score=", 0, UINT64_MAX, &entry->score) &&
           take_number(rest, " time=", 0, ENTRY_LAST_TIME, &entry->time) &&
           take_number(rest, " seed=", 0, UINT64_MAX, &entry->seed) &&
           take_rules(rest, &entry->rules) && take_key(rest, " play=");
}

/* Parses the moves, name and checksum. `rest` is what take_start left of `line`. Returns false if
 * the line is damaged. */
static bool read_end(Text line, Text rest, Entry *entry) {
    if (rest.size < CHECK_FIELD_SIZE) return false;
    Text digits = text_from(rest, rest.size - CHECK_FIELD_SIZE);
    rest.size -= CHECK_FIELD_SIZE;
    uint64_t check;
    if (!take_key(&digits, " check=") || !text_to_number(digits, 16, &check)) return false;
    entry->play = text_head(rest, text_find(rest, ' '));
    rest = text_from(rest, entry->play.size);
    Text checked = text_head(line, (size_t)(rest.bytes - line.bytes));
    if (check != text_checksum(checked) || !take_key(&rest, " name=")) return false;
    entry->name = text_trim(rest); /* the name may have been edited by hand */
    Fault ignored;
    return entry_check_name(entry->name, &ignored);
}

/* ---- Opening ---- */

static bool fail(const ScoresFile *file, const char *cause, Fault *fault) {
    return FAIL(fault, FAULT_IO, "the scores file %s: %s", quote_path(file->path.bytes).string,
                cause);
}

static bool fail_call(const ScoresFile *file, Fault *fault) {
    return errno == ENOMEM ? OUT_OF_MEMORY(fault) : fail(file, strerror(errno), fault);
}

static bool find_path(Buffer *path, const ScoresPlace *place, Fault *fault) {
    const char *base, *rest;
    if (place->scratch || place->path)
        buffer_printf(path, "%s", place->scratch ? "(temporary)" : place->path);
    else if (system_data_folder(&base, &rest))
        buffer_printf(path, "%s%s/2048-engine/scores", base, rest);
    else if (base)
        return FAIL(fault, FAULT_IO, "scores have no place: set %s, or use --scores FILE", base);
    else
        return FAIL(fault, FAULT_IO, "scores are kept in a file, and this system has no files");
    return !path->failed || OUT_OF_MEMORY(fault);
}

/* Opens and locks the file. A missing file is not an error for a reader, which gets NO_FILE.
 *
 * While we wait for the lock, an editor may replace the file with a new one. An entry appended to
 * the old file would be lost, so we start again unless the path still names the file that we
 * locked. */
static bool open_and_lock(ScoresFile *file, bool to_write, Fault *fault) {
    const char *path = file->path.bytes;
    FileStatus named, locked;
    do {
        if (path_status(path, &named) && named.kind == KIND_OTHER)
            return fail(file, "not an ordinary file", fault);
        file_close(file->file);
        file->file = file_open(path, to_write ? OPEN_APPEND : OPEN_READ);
        if (file->file == NO_FILE) return (errno == ENOENT && !to_write) || fail_call(file, fault);
        if (!file_lock(file->file, to_write ? LOCK_EXCLUSIVE : LOCK_SHARED) ||
            !file_status(file->file, &locked))
            return fail_call(file, fault);
    } while (!path_status(path, &named) || !file_is_same(&named, &locked));
    return true;
}

bool scores_open(ScoresFile *file, ScoresPlace *place, bool to_write, Fault *fault) {
    *file = (ScoresFile){
        .file = NO_FILE, .scratch = place->scratch, .lines = {.limit = LINES_MAX_SIZE}};
    if (!find_path(&file->path, place, fault)) return false;
    if (place->scratch) {
        if (place->scratch_file <= 0) place->scratch_file = file_open_temporary();
        file->file = place->scratch_file;
    } else {
        if (to_write && !place->path) path_make_folders(file->path.bytes);
        if (!open_and_lock(file, to_write, fault)) return false;
        if (file->file == NO_FILE) return true;
    }
    return (file->file != NO_FILE && file_rewind(file->file)) || fail_call(file, fault);
}

void scores_close(ScoresFile *file) {
    if (!file->scratch) file_close(file->file);
    buffer_free(&file->path);
    lines_free(&file->lines);
}

void scores_release(ScoresPlace *place) {
    if (place->scratch_file > 0) file_close(place->scratch_file);
    place->scratch_file = 0;
}

/* ---- Reading ---- */

/* Checks the first line that is not blank. A file that ends partway through the header is accepted,
 * because a crash can leave one. The next submission completes the header. */
static bool read_header(ScoresFile *file, Text line, Fault *fault) {
    Text header = text_of(SCORES_HEADER), version = text_trim(line);
    file->has_header = text_equals(version, header);
    if (file->has_header) return true;
    if (file->ends_in_mid_line && line.size < header.size &&
        text_equals(line, text_head(header, line.size))) {
        file->torn_header_size = line.size;
        return true;
    }
    if (text_take(&version, SCORES_HEADER_START))
        return fail(file, "its format needs a newer 2048-engine", fault);
    return fail(file, "its first line is not '" SCORES_HEADER "'", fault);
}

static bool read_piece(ScoresFile *file, Fault *fault) {
    ptrdiff_t size =
        file->file == NO_FILE ? 0 : file_read(file->file, file->piece, sizeof file->piece);
    if (size < 0) return fail_call(file, fault);
    lines_feed(&file->lines, (Text){file->piece, (size_t)size});
    return true;
}

/* Parses a line, and returns whether it is an intact entry of the table. The entry points into the
 * line. */
static bool read_line(ScoresFile *file, Text line, CoreRules table, Entry *entry) {
    if (line.size == 0 || line.bytes[0] == '#') return false;
    Text rest = line;
    bool has_start = take_start(&rest, entry);
    if (has_start && !game_rules_match(entry->rules, table)) return false;
    bool is_whole = has_start && read_end(line, rest, entry);
    file->skipped += !is_whole;
    return is_whole;
}

/* Called when a piece of the file ends in the middle of a line. If the start of the line shows that
 * it belongs to another table, its rest is skipped without being stored. Very long games in one
 * table then cost the other tables little. */
static void skip_other_table(ScoresFile *file, CoreRules table) {
    Text start = buffer_text(&file->lines.partial);
    Entry entry;
    if (take_start(&start, &entry) && !game_rules_match(entry.rules, table))
        lines_discard_rest(&file->lines);
}

ScoresEvent scores_next(ScoresFile *file, CoreRules table, Entry *entry, Fault *fault) {
    for (bool readable = true; readable;) {
        Text line;
        LinesEvent event = lines_next(&file->lines, &line);
        if (event == LINES_END) return SCORES_END;
        if (event == LINES_NEED_INPUT) {
            skip_other_table(file, table);
            readable = read_piece(file, fault);
            continue;
        }
        file->ends_in_mid_line = file->lines.ended;
        if (event == LINES_TOO_LONG) line = text_of("too long to be an entry");
        Text content = text_trim(line);
        if (event == LINES_NO_MEMORY)
            readable = OUT_OF_MEMORY(fault);
        else if (!file->has_header)
            readable = content.size == 0 || read_header(file, line, fault);
        else if (read_line(file, content, table, entry))
            return SCORES_ENTRY;
    }
    return SCORES_FAULT;
}

/* ---- Writing ---- */

/* Builds the bytes to append. Before the entry's line come any missing part of the header, and a
 * line ending if the file's last line lacks one. */
static void compose(const ScoresFile *file, const Entry *entry, Buffer *text) {
    if (!file->has_header)
        buffer_add(text, text_from(text_of(SCORES_HEADER), file->torn_header_size));
    if (!file->has_header || file->ends_in_mid_line) buffer_add(text, text_of("\n"));
    entry_write(entry, text);
}

static bool append(const ScoresFile *file, const Entry *entry, Buffer *text) {
    FileStatus before;
    if (entry) compose(file, entry, text);
    errno = ENOMEM;
    return !text->failed && file_status(file->file, &before) &&
           io_append(file->file, before.size, buffer_text(text), true);
}

bool scores_convert(ScoresFile *file, Fault *fault) {
    file_close(file->file);
    file->file = NO_FILE;
    return io_convert_to_utf8(file->path.bytes) || fail_call(file, fault);
}

bool scores_commit(ScoresFile *file, const Entry *entry, Fault *fault) {
    Buffer text = {0};
    bool stored = append(file, entry, &text) || fail_call(file, fault);
    buffer_free(&text);
    if (stored && !file->has_header) path_sync(file->path.bytes);
    return stored;
}

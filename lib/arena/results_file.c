#include "arena/results_file.h"

#include "arena/bots.h"
#include "base/io.h"
#include "protocol/options.h"

#include <inttypes.h>

#define ROW_HEADER "bot,seed,size,four,score,max,moves,end,play"

static const char *const column_names[ROW_COLUMNS] = {"bot", "seed",  "size", "four", "score",
                                                      "max", "moves", "end",  "play"};

/* A spreadsheet may put some lines of title above the header. The header is recognized as a row
 * that has at least four of our column names. */
enum { MAX_TITLE_LINES = 20, NAMES_IN_A_HEADER = 4 };

/* ---- Reading a row ---- */

typedef enum {
    ROW_VALID,
    ROW_CONTRADICTED, /* it can be read, but its moves do not lead to its figures */
    ROW_TRUNCATED,    /* the input ends before the row does */
    ROW_BAD,
} RowState;

/* The state of reading one row. */
typedef struct {
    const CsvRow *row;
    const int *places;
    Fault *fault;
    RowColumn column; /* the column that was read last, which is the one to blame for a failure */
    RowColumn maybe_rounded; /* a column that a spreadsheet may have rounded, or ROW_COLUMNS */
    Text play;
} RowReading;

static Text cell(RowReading *reading, RowColumn column) {
    reading->column = column;
    return csv_cell(reading->row, reading->places[column]);
}

static bool reject_rounded(RowReading *reading, RowColumn column) {
    Text text = cell(reading, column);
    return REJECT(reading->fault,
                  "%s %s seems to have been rounded by a spreadsheet; use the original file, or "
                  "import that column as text",
                  column_names[column], quote(text).string);
}

/* Reads a whole number from 0 to `max`. A number such as 1.31E+5 may have been rounded. For a long
 * seed that is an error at once. Any other such column is noted, for the moves to confirm. */
static bool read_number(RowReading *reading, RowColumn column, uint64_t max, uint64_t *number) {
    Text text = cell(reading, column);
    Decimal form = csv_number(text, number);
    bool long_seed = column == ROW_SEED && (form == DECIMAL_TOO_LARGE ||
                                            (form == DECIMAL_PADDED && *number > UINT32_MAX));
    if (long_seed) return reject_rounded(reading, column);
    if (form == DECIMAL_PADDED) reading->maybe_rounded = column;
    return (form <= DECIMAL_PADDED && *number <= max) ||
           REJECT(reading->fault, "%s must be a whole number from 0 to %" PRIu64 ", not %s",
                  column_names[column], max, quote(text).string);
}

/* Reads the largest tile, as an exponent. A number that is not a tile becomes 0. No game has that
 * as its largest tile, so the row will be contradicted. */
static bool read_max(RowReading *reading, CoreTile *max) {
    uint64_t value;
    if (!read_number(reading, ROW_MAX, UINT64_MAX, &value)) return false;
    for (*max = 62; *max > 0 && value != core_value(*max);)
        --*max;
    return true;
}

static bool read_bot(RowReading *reading, Text *bot) {
    *bot = csv_unescape_formula(cell(reading, ROW_BOT));
    return bot->size > 0 || REJECT(reading->fault, "the bot has no name");
}

static bool read_figures(RowReading *reading, Result *result) {
    uint64_t four, moves;
    int ending = 0;
    *result = (Result){.rules = core_classic_rules(), .from_file = true};
    const Option size = {column_names[ROW_SIZE], .size = &result->rules};
    const Option end = {column_names[ROW_END], .choice = &ending, .words = ending_names};
    if (!options_set(&size, cell(reading, ROW_SIZE), reading->fault) ||
        !read_number(reading, ROW_SEED, UINT64_MAX, &result->seed) ||
        !read_number(reading, ROW_FOUR, 100, &four) ||
        !read_number(reading, ROW_SCORE, CSV_LONG_NUMBER, &result->score) ||
        !read_number(reading, ROW_MOVES, GAME_MAX_LIST_SIZE, &moves) ||
        !read_max(reading, &result->max) ||
        !options_set(&end, cell(reading, ROW_END), reading->fault))
        return false;
    result->rules.four = (uint8_t)four;
    result->moves = (uint32_t)moves;
    result->ending = (uint8_t)ending;
    return true;
}

/* Replays the moves, and returns the first column that they contradict, or ROW_COLUMNS if there is
 * none. An unchecked row lacks some of its moves, so only a few checks apply to it. */
static RowColumn find_contradiction(Text bot, const Result *result, Text play) {
    CoreGame game = core_new(result->rules, result->seed);
    if (!game_replay(&game, play)) return ROW_SEED;
    if (!bot_could_play(bot, result, play)) return ROW_BOT;
    if (result->unchecked)
        return game.score > result->score ? ROW_SCORE : !result->max ? ROW_MAX : ROW_COLUMNS;
    if (game.moves != result->moves) return ROW_MOVES;
    if (game.score != result->score) return ROW_SCORE;
    if (core_max_tile(&game.board) != result->max) return ROW_MAX;
    bool over = core_state(&game) == CORE_OVER;
    return over != (result->ending == ENDING_OVER) ? ROW_END : ROW_COLUMNS;
}

/* Whether the input ends inside this column's cell, which may therefore be incomplete. */
static bool ends_in(const RowReading *reading, RowColumn column) {
    return !reading->row->has_line_ending && reading->places[column] == reading->row->count - 1;
}

/* Checks a row's figures against its moves. When they disagree, the cause is one of three: the
 * input ended inside a cell, a spreadsheet rounded a number, or the row is simply wrong. For a
 * contradicted row, the column at fault is left in `reading->column`. */
static RowState confirm(RowReading *reading, Text bot, Result *result) {
    Text *play = &reading->play;
    *play = cell(reading, ROW_PLAY);
    bool has_none = text_is(*play, "-");
    if (ends_in(reading, ROW_PLAY) && !has_none && play->size < result->moves) return ROW_TRUNCATED;
    /* The moves may have been deleted to save space, or cut by a spreadsheet's limit on a cell. */
    result->unchecked = play->size < result->moves && (!play->size || play->size >= CSV_LONG_CELL);
    if (has_none) play->size = 0;

    RowColumn wrong = reading->column = find_contradiction(bot, result, *play);
    if (wrong == ROW_COLUMNS && !result->unchecked) return ROW_VALID;
    for (RowColumn column = ROW_SEED; wrong != ROW_COLUMNS && column < ROW_END; column++)
        if (ends_in(reading, column)) return ROW_TRUNCATED;
    if (wrong == ROW_SEED && result->seed >= CSV_LONG_NUMBER) reading->maybe_rounded = ROW_SEED;
    if (reading->maybe_rounded == ROW_COLUMNS)
        return wrong == ROW_COLUMNS ? ROW_VALID : ROW_CONTRADICTED;
    reject_rounded(reading, reading->maybe_rounded);
    return ROW_BAD;
}

/* Whether the row lacks one of our columns, or has text beyond the header's last column. */
static bool has_wrong_width(const CsvRow *row, const ResultsFile *file) {
    for (int column = 0; column < ROW_COLUMNS; column++)
        if (file->places[column] >= row->count) return true;
    for (int place = file->width; place < row->count; place++)
        if (csv_cell(row, place).size > 0) return true;
    return false;
}

/* Reads a row into `result`, except for `result->bot`. The bot's name goes in `bot`, and is valid
 * until the next row is read. */
static RowState read_row(const ResultsFile *file, RowReading *reading, Text *bot, Result *result) {
    const CsvRow *row = reading->row;
    if (row->ends_in_quotes) return ROW_TRUNCATED;
    if (has_wrong_width(row, file)) {
        if (!row->has_line_ending && row->count < file->width) return ROW_TRUNCATED;
        fault_set(reading->fault, FAULT_BAD_ARGUMENT,
                  "the header has %d cells, but the row at %s has %d", file->width,
                  quote(csv_cell(row, 0)).string, row->count);
        return ROW_BAD;
    }
    if (read_bot(reading, bot) && read_figures(reading, result))
        return confirm(reading, *bot, result);
    return ends_in(reading, reading->column) ? ROW_TRUNCATED : ROW_BAD;
}

/* ---- Reading a file ---- */

static RowColumn column_named(Text name) {
    RowColumn column = ROW_BOT;
    while (column < ROW_COLUMNS && !text_is(name, column_names[column]))
        column++;
    return column;
}

static bool is_header(const CsvRow *row) {
    int names = 0;
    for (int i = 0; i < row->count; i++)
        names += column_named(csv_cell(row, i)) < ROW_COLUMNS;
    return names >= NAMES_IN_A_HEADER;
}

static bool is_blank(const CsvRow *row) {
    for (int i = 0; i < row->count; i++)
        if (csv_cell(row, i).size > 0) return false;
    return true;
}

/* Finds the place of each column. The file's separator is not known before its first header, so
 * that row was split at commas, semicolons and tabs alike. The separator that follows one of our
 * column names is taken as the real one, and only that one counts as the end of a cell. */
static bool read_header(ResultsFile *file, Fault *fault) {
    const CsvRow *row = &file->csv.row;
    char *separator = &file->csv.dialect.separator;
    for (int i = 0; i < row->count && !*separator; i++)
        if (column_named(csv_cell(row, i)) < ROW_COLUMNS) *separator = row->cells[i].separator;

    for (int column = 0; column < ROW_COLUMNS; column++)
        file->places[column] = -1;
    if (row->count > CSV_MAX_CELLS)
        return REJECT(fault, "there are more than %d columns", CSV_MAX_CELLS);
    file->width = 1;
    for (int i = 0; i < row->count; i++) {
        RowColumn column = column_named(csv_cell(row, i));
        if (column < ROW_COLUMNS && file->places[column] >= 0)
            return REJECT(fault, "there are two columns '%s'", column_names[column]);
        if (column < ROW_COLUMNS) file->places[column] = file->width - 1;
        file->width += row->cells[i].separator == *separator;
    }
    for (int column = 0; column < ROW_PLAY; column++)
        if (file->places[column] < 0)
            return REJECT(fault, "there is no column '%s'", column_names[column]);
    file->has_header = true;
    return true;
}

/* Whether a row that runs to the end of input is really just one truncated row. A quote that is
 * never closed swallows all the lines after it, and those rows must not be dropped in silence. So a
 * last cell of several lines is accepted only if it is the start of a known bot's name. */
static bool may_be_truncated(const CsvRow *row, const Results *results) {
    Text last = csv_cell(row, row->count - 1);
    if (text_find(last, '\n') == last.size && text_find(last, '\r') == last.size) return true;
    last = csv_unescape_formula(last);
    for (int bot = 0; bot < results->bot_count; bot++) {
        Text name = buffer_text(&results->bots[bot].name);
        if (name.size >= last.size && text_equals(text_head(name, last.size), last)) return true;
    }
    return false;
}

/* Reads the current row, and adds its game to the results or notes why it is left out. Returns
 * false if the row is an error. */
static bool read_game(ResultsFile *file, Results *results, Fault *fault) {
    const CsvRow *row = &file->csv.row;
    Text bot;
    Result result;
    RowReading reading = {row, file->places, fault, .maybe_rounded = ROW_COLUMNS};
    RowState state = read_row(file, &reading, &bot, &result);
    if (state == ROW_BAD) return false;
    if (state == ROW_TRUNCATED) {
        file->truncated_line = row->line;
        return may_be_truncated(row, results) || REJECT(fault, "a quote is never closed");
    }
    if (!results_add_bot(results, bot, &result.bot, fault)) return false;
    if (state == ROW_CONTRADICTED) {
        results->bots[result.bot].contradicted++;
        if (file->contradicted_line) return true;
        file->contradicted_line = row->line;
        file->contradicted_column = reading.column;
        return true;
    }
    results_add(results, result, reading.play);
    return true;
}

static bool read_rows(ResultsFile *file, Results *results, Fault *fault) {
    Csv *csv = &file->csv;
    const CsvRow *row = &csv->row;
    bool has_title = false;
    while (csv_next(csv) && (file->has_header || row->line <= MAX_TITLE_LINES || !has_title)) {
        Fault cause;
        bool ok = true;
        if (!row->ends_in_quotes &&
            is_header(row)) /* files that were joined have several headers */
            ok = read_header(file, &cause);
        else if (row->ends_in_quotes || !is_blank(row))
            ok = file->has_header ? read_game(file, results, &cause) : (has_title = true);
        if (!ok)
            return FAIL(fault, cause.code, "line %" PRIu64 " of %s: %s", row->line,
                        quote_path(file->name).string, cause.message);
        if (file->truncated_line) break;
        file->lacks_ending = !row->has_line_ending;
    }
    file->size = row->offset;
    if (csv->error)
        return FAIL(fault, FAULT_IO, "cannot read %s: %s", quote_path(file->name).string,
                    strerror(csv->error));
    return file->has_header || !has_title ||
           REJECT(fault, "%s is not a results file: it does not start with the CSV header %s",
                  quote_path(file->name).string, ROW_HEADER);
}

bool results_file_read(ResultsFile *file, Results *results, Fault *fault) {
    bool read = read_rows(file, results, fault);
    buffer_free(&file->csv.row.bytes);
    return read;
}

void results_file_warn(const ResultsFile *file) {
    if (file->truncated_line)
        io_complain("line %" PRIu64 " of %s: the last row is cut short, and is left out",
                    file->truncated_line, quote_path(file->name).string);
    if (file->contradicted_line)
        io_complain("line %" PRIu64 " of %s: the moves in 'play' contradict the row's '%s'%s; such "
                    "rows are left out",
                    file->contradicted_line, quote_path(file->name).string,
                    column_names[file->contradicted_column],
                    file->contradicted_column == ROW_SEED ? " or rules, or are damaged" : "");
}

/* ---- Appending ---- */

static bool fail_to_write(const ResultsFile *file, Fault *fault) {
    return FAIL(fault, FAULT_IO, "cannot write to %s: %s", quote_path(file->name).string,
                strerror(errno));
}

/* Whether the file holds only the first bytes of a header, as it may after a kill. */
static bool has_truncated_header(File file) {
    char start[sizeof ROW_HEADER - 1];
    FileStatus status;
    if (!file_status(file, &status) || status.size == 0 || status.size >= sizeof start)
        return false;
    size_t size = 0;
    for (ptrdiff_t more; (more = file_read(file, start + size, sizeof start - size)) > 0;)
        size += (size_t)more;
    file_rewind(file);
    return size == status.size && memcmp(start, ROW_HEADER, size) == 0;
}

/* Returns false only if another process holds the lock. On a file system that has no locks, the
 * match goes on without one. */
static bool lock(ResultsFile *file) { return file_lock(file->output, LOCK_TRY) || errno != EAGAIN; }

bool results_file_open(ResultsFile *file, Results *results, Fault *fault) {
    const char *path = file->name;
    FileStatus status = {0};
    file->is_regular = !path_status(path, &status) || status.kind != KIND_OTHER;
    file->output = file->csv.input = file_open(path, file->is_regular ? OPEN_APPEND : OPEN_STREAM);
    if (file->output == NO_FILE) return fail_to_write(file, fault);
    if (!file->is_regular) return true;

    if (!lock(file))
        return FAIL(fault, FAULT_IO,
                    "another match is writing to %s; give each its own file, and join them with "
                    "'report'",
                    quote_path(path).string);
    if (has_truncated_header(file->output)) return true;
    if (!results_file_read(file, results, fault)) return false;
    return !file->has_header || file->places[ROW_PLAY] >= 0 ||
           REJECT(fault, "%s has no column 'play', so games cannot be added to it",
                  quote_path(path).string);
}

/* Checks that the path still names our open file, and that the file has the size that we left. This
 * is needed because editors ignore the lock. An editor that saves a new file under the same name
 * would leave us writing to a file that nobody can open. One that saves in place may drop the
 * latest rows. */
static bool is_untouched(const ResultsFile *file, Fault *fault) {
    FileStatus ours, named;
    if (!file->is_regular || (file_status(file->output, &ours) && path_status(file->name, &named) &&
                              file_is_same(&ours, &named) && ours.size == file->size))
        return true;
    return FAIL(fault, FAULT_IO,
                "%s was changed, replaced or removed during the match, so it may lack games; the "
                "same command resumes",
                quote_path(file->name).string);
}

static bool cut_to_size(const ResultsFile *file) {
    return !file->is_regular || file_truncate(file->output, file->size);
}

/* Writes `file->line` and a line ending, whole or not at all. */
static bool write_line(ResultsFile *file, Fault *fault) {
    const CsvDialect *dialect = &file->csv.dialect;
    buffer_add(&file->line, text_of(dialect->ending ? dialect->ending : "\n"));
    Text bytes = buffer_text(&file->line);
    file->line.size = 0;
    if (!io_append(file->output, file->size, bytes, false)) return fail_to_write(file, fault);
    file->size += bytes.size;
    return true;
}

/* Converts the file from UTF-16, and opens and locks it again. Cutting it to size drops any half of
 * a character at the end. */
static bool save_as_utf8(ResultsFile *file) {
    file_close(file->output);
    file->output = io_convert_to_utf8(file->name) ? file_open(file->name, OPEN_APPEND) : NO_FILE;
    return file->output != NO_FILE && lock(file) && cut_to_size(file);
}

bool results_file_prepare(ResultsFile *file, Fault *fault) {
    results_file_warn(file);
    if (encoding_is_utf16(&file->csv.dialect.encoding) && !save_as_utf8(file))
        return fail_to_write(file, fault);
    if ((file->truncated_line || !file->has_header) && !cut_to_size(file))
        return fail_to_write(file, fault);
    if (file->lacks_ending && !write_line(file, fault)) return false;
    if (file->has_header) return true;

    file->csv.dialect.separator = ',';
    for (file->width = 0; file->width < ROW_COLUMNS; file->width++)
        file->places[file->width] = file->width;
    buffer_add(&file->line, text_of(ROW_HEADER));
    return write_line(file, fault);
}

bool results_file_append(ResultsFile *file, Text bot, const Result *result, Text play,
                         Fault *fault) {
    Buffer *out = &file->line;
    const CoreRules rules = result->rules;
    for (int place = 0; place < file->width; place++) {
        RowColumn column = ROW_BOT;
        while (column < ROW_COLUMNS && file->places[column] != place)
            column++;
        if (place > 0) buffer_add(out, (Text){&file->csv.dialect.separator, 1});
        switch (column) {
        case ROW_BOT: csv_put_text(out, bot); break;
        case ROW_SEED: buffer_printf(out, "%" PRIu64, result->seed); break;
        case ROW_SIZE: buffer_printf(out, "%dx%d", rules.rows, rules.columns); break;
        case ROW_FOUR: buffer_printf(out, "%d", rules.four); break;
        case ROW_SCORE: buffer_printf(out, "%" PRIu64, result->score); break;
        case ROW_MAX: buffer_printf(out, "%" PRIu64, core_value(result->max)); break;
        case ROW_MOVES: buffer_printf(out, "%" PRIu32, result->moves); break;
        case ROW_END: buffer_add(out, text_of(ending_names[result->ending])); break;
        case ROW_PLAY: buffer_add(out, play.size > 0 ? play : text_of("-")); break;
        case ROW_COLUMNS: break; /* a column that a user added stays empty */
        }
    }
    return is_untouched(file, fault) && write_line(file, fault);
}

bool results_file_sync(ResultsFile *file, Fault *fault) {
    if (!file->is_regular) return true;
    if (!file_sync(file->output) && errno != EINVAL) return fail_to_write(file, fault);
    if (!file->has_header) path_sync(file->name);
    return is_untouched(file, fault);
}

void results_file_close(ResultsFile *file) {
    file_close(file->output);
    buffer_free(&file->line);
}

#include "arena/results_file.h"

#include "base/io.h"
#include "protocol/options.h"

#include <inttypes.h>

#define ROW_HEADER "bot,seed,size,four,score,max,moves,end,play"

typedef enum {
    ROW_BOT,
    ROW_SEED,
    ROW_SIZE,
    ROW_FOUR,
    ROW_SCORE,
    ROW_MAX,
    ROW_MOVES,
    ROW_END,
    ROW_PLAY,
    ROW_COLUMNS
} RowColumn;

_Static_assert((int)ROW_COLUMNS == RESULTS_COLUMNS, "the header counts the columns");

static const char *const column_names[ROW_COLUMNS] = {"bot", "seed",  "size", "four", "score",
                                                      "max", "moves", "end",  "play"};

enum { MAX_TITLE_LINES = 20, NAMES_IN_A_HEADER = 4 };

/* ---- Reading a row ---- */

typedef enum {
    ROW_SOUND,
    ROW_UNCONFIRMED, /* it can be read, but its moves do not lead to its figures */
    ROW_TORN,        /* the input ends before the row does */
    ROW_BAD,
} RowState;

typedef struct {
    const CsvRow *row;
    const int *places;
    Fault *fault;
    RowColumn column; /* the latest that was looked at */
    RowColumn doubt;  /* one that a spreadsheet may have rounded, or ROW_COLUMNS */
} Reading;

static Option cell(Reading *reading, RowColumn column) {
    reading->column = column;
    return (Option){column_names[column], csv_cell(reading->row, reading->places[column])};
}

static bool reject_rounded(Reading *reading, RowColumn column) {
    Option option = cell(reading, column);
    return REJECT(reading->fault,
                  "%s %s seems to have been rounded by a spreadsheet; use the original file, or "
                  "import that column as text",
                  option.name, quote(option.value).string);
}

static bool read_number(Reading *reading, RowColumn column, uint64_t max, uint64_t *number) {
    Option option = cell(reading, column);
    CsvNumber form = csv_number(option.value, number);
    bool long_seed = column == ROW_SEED &&
                     (form == CSV_TOO_LARGE || (form == CSV_DOUBTFUL && *number > UINT32_MAX));
    if (long_seed) return reject_rounded(reading, column);
    if (form == CSV_DOUBTFUL) reading->doubt = column;
    return (form <= CSV_DOUBTFUL && *number <= max) ||
           REJECT(reading->fault, "%s must be a whole number from 0 to %" PRIu64 ", not %s",
                  option.name, max, quote(option.value).string);
}

static bool read_max(Reading *reading, CoreTile *max) {
    uint64_t value;
    if (!read_number(reading, ROW_MAX, UINT64_MAX, &value)) return false;
    for (*max = 1; *max < 63; ++*max)
        if (value == core_value(*max)) return true;
    return REJECT(reading->fault, "max must be a tile, not %" PRIu64, value);
}

static bool read_bot(Reading *reading, Text *bot) {
    *bot = csv_unescape_formula(cell(reading, ROW_BOT).value);
    if (reading->row->cells[reading->places[ROW_BOT]].dropped > 0)
        return REJECT(reading->fault, "the bot's name is longer than %d bytes", CSV_KEPT_SIZE);
    return bot->size > 0 || REJECT(reading->fault, "the bot has no name");
}

static bool read_figures(Reading *reading, Result *result) {
    uint64_t four, moves;
    int ending = 0;
    *result = (Result){.rules = core_classic_rules()};
    Option size = cell(reading, ROW_SIZE);
    if (!options_rules(&size, &(Option){0}, &result->rules, reading->fault) ||
        !read_number(reading, ROW_SEED, UINT64_MAX, &result->seed) ||
        !read_number(reading, ROW_FOUR, 100, &four) ||
        !read_number(reading, ROW_SCORE, CSV_LONG_NUMBER, &result->score) ||
        !read_number(reading, ROW_MOVES, GAME_MAX_LIST_SIZE, &moves) ||
        !read_max(reading, &result->max))
        return false;
    Option end = cell(reading, ROW_END);
    if (!options_choice(&end, ending_names, &ending, reading->fault)) return false;
    result->rules.four = (uint8_t)four;
    result->moves = (uint32_t)moves;
    result->ending = (uint8_t)ending;
    return true;
}

/* Whether the moves lead to the result. If the CSV reader or a spreadsheet has cut a long list
 * short, only the moves that remain are checked. */
static bool replays(const Result *result, Text play) {
    CoreGame game = core_new(result->rules, result->seed);
    if (!game_replay(&game, play)) return false;
    if (game.moves < result->moves) return play.size >= CSV_LONG_CELL;
    return game.moves == result->moves && game.score == result->score &&
           core_max_tile(&game.board) == result->max &&
           (core_state(&game) == CORE_OVER) == (result->ending == ENDING_OVER);
}

/* Whether the input ends inside this column's cell, which may therefore be incomplete. */
static bool ends_in(const Reading *reading, RowColumn column) {
    return !reading->row->ended && reading->places[column] == reading->row->count - 1;
}

/* Replaying the moves shows whether a row is whole, and whether a doubtful number was rounded. */
static RowState confirm(Reading *reading, const Result *result) {
    const CsvRow *row = reading->row;
    Text play = cell(reading, ROW_PLAY).value;
    if (ends_in(reading, ROW_PLAY) && !text_is(play, "-") &&
        play.size + row->cells[row->count - 1].dropped < result->moves)
        return ROW_TORN;
    if (text_is(play, "-")) play.size = 0;
    bool has_moves = play.size > 0;
    if (has_moves && replays(result, play)) return ROW_SOUND;

    for (RowColumn column = ROW_SEED; has_moves && column < ROW_END; column++)
        if (ends_in(reading, column)) return ROW_TORN;
    if (has_moves && result->seed >= CSV_LONG_NUMBER) reading->doubt = ROW_SEED;
    if (reading->doubt == ROW_COLUMNS) return has_moves ? ROW_UNCONFIRMED : ROW_SOUND;
    reject_rounded(reading, reading->doubt);
    return ROW_BAD;
}

static bool has_wrong_width(const CsvRow *row, const ResultsFile *file) {
    for (int column = 0; column < ROW_COLUMNS; column++)
        if (file->places[column] >= row->count) return true;
    for (int place = file->width; place < row->count; place++)
        if (csv_cell(row, place).size > 0) return true;
    return false;
}

/* Fills in all of the result but its `bot`. The name lasts until the next row is read. */
static RowState read_row(const ResultsFile *file, Text *bot, Result *result, Fault *fault) {
    const CsvRow *row = &file->csv.row;
    if (row->open) return ROW_TORN;
    if (has_wrong_width(row, file)) {
        if (!row->ended && row->count < file->width) return ROW_TORN;
        fault_set(fault, FAULT_BAD_ARGUMENT, "the header has %d cells, but the row at %s has %d",
                  file->width, quote(csv_cell(row, 0)).string, row->count);
        return ROW_BAD;
    }
    Reading reading = {row, file->places, fault, .doubt = ROW_COLUMNS};
    if (read_bot(&reading, bot) && read_figures(&reading, result)) return confirm(&reading, result);
    return ends_in(&reading, reading.column) ? ROW_TORN : ROW_BAD;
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

/* The first header is split at commas, semicolons and tabs alike. The separator that follows one
 * of our column names is taken as the file's own. */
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

/* A quote that is never closed swallows all further lines. If they are the start of a known bot's
 * command, the row is merely torn. Otherwise they are other rows, which must not be dropped. */
static bool may_be_torn(const CsvRow *row, const Results *results) {
    Text last = csv_cell(row, row->count - 1);
    if (text_find(last, '\n') == last.size && text_find(last, '\r') == last.size) return true;
    last = csv_unescape_formula(last);
    for (int bot = 0; bot < results->bot_count; bot++) {
        Text name = buffer_text(&results->bots[bot].name);
        if (name.size >= last.size && text_equals(text_head(name, last.size), last)) return true;
    }
    return false;
}

static bool read_game(ResultsFile *file, Results *results, Fault *fault) {
    const CsvRow *row = &file->csv.row;
    Text bot;
    Result result;
    RowState state = read_row(file, &bot, &result, fault);
    if (state == ROW_BAD) return false;
    if (state == ROW_TORN) {
        file->torn_line = row->line;
        return may_be_torn(row, results) || REJECT(fault, "a quote is never closed");
    }
    if (state == ROW_UNCONFIRMED && file->unconfirmed++ == 0)
        file->first_unconfirmed_line = row->line;
    if (!results_add_bot(results, bot, &result.bot, fault)) return false;
    if (file->on_game && state == ROW_SOUND)
        file->on_game(file->context, &result, csv_cell(row, file->places[ROW_PLAY]));
    return results_add(results, &result, fault);
}

static bool read_rows(ResultsFile *file, Results *results, Fault *fault) {
    Csv *csv = &file->csv;
    const CsvRow *row = &csv->row;
    bool has_title = false;
    while (csv_next(csv) && (file->has_header || row->line <= MAX_TITLE_LINES || !has_title)) {
        Fault cause;
        bool sound = true;
        if (!row->open && is_header(row)) /* joined files have several */
            sound = read_header(file, &cause);
        else if (row->open || !is_blank(row))
            sound = file->has_header ? read_game(file, results, &cause) : (has_title = true);
        if (!sound)
            return FAIL(fault, cause.code, "line %" PRIu64 " of %s: %s", row->line,
                        quote_path(file->name).string, cause.message);
        if (file->torn_line) break;
        file->lacks_ending = !row->ended;
    }
    file->size = row->offset;
    if (csv->error == ENOMEM) return OUT_OF_MEMORY(fault);
    if (csv->error)
        return FAIL(fault, FAULT_IO, "cannot read %s: %s", quote_path(file->name).string,
                    strerror(csv->error));
    return file->has_header || !has_title ||
           REJECT(fault, "%s is not a results file: it does not start with the CSV header %s",
                  quote_path(file->name).string, ROW_HEADER);
}

bool results_file_read(ResultsFile *file, Results *results, Fault *fault) {
    bool read = read_rows(file, results, fault);
    csv_free(&file->csv);
    return read;
}

void results_file_warn(const ResultsFile *file) {
    if (file->torn_line)
        io_complain("line %" PRIu64 " of %s: the last row is cut short, and is left out",
                    file->torn_line, quote_path(file->name).string);
    if (file->unconfirmed)
        io_complain("line %" PRIu64 " of %s: the moves in 'play' do not lead to the row's figures, "
                    "which count as they stand (such rows: %" PRIu64 ")",
                    file->first_unconfirmed_line, quote_path(file->name).string, file->unconfirmed);
}

/* ---- Appending ---- */

static bool fail_to_write(const ResultsFile *file, Fault *fault) {
    return FAIL(fault, FAULT_IO, "cannot write to %s: %s", quote_path(file->name).string,
                strerror(errno));
}

/* Whether the file holds just the first bytes of a header, as it may after a kill. */
static bool has_torn_header(File file) {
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

bool results_file_open(ResultsFile *file, Results *results, Fault *fault) {
    const char *path = file->name;
    FileStatus status;
    file->is_regular = !path_status(path, &status) || status.kind != KIND_OTHER;
    file->output = file->csv.input = file_open(path, file->is_regular ? OPEN_APPEND : OPEN_STREAM);
    if (file->output == NO_FILE) return fail_to_write(file, fault);
    if (!file->is_regular) return true;

    /* On a file system that has no locks, the match goes on without one. */
    if (!file_lock(file->output, LOCK_TRY) && errno == EAGAIN)
        return FAIL(fault, FAULT_IO,
                    "another match is writing to %s; give each its own file, and join them with "
                    "'report'",
                    quote_path(path).string);
    if (has_torn_header(file->output)) return true;
    if (!results_file_read(file, results, fault)) return false;
    return !file->has_header || file->places[ROW_PLAY] >= 0 ||
           REJECT(fault, "%s has no column 'play', so games cannot be added to it",
                  quote_path(path).string);
}

/* Editors ignore the lock. One that saves a new file under the same name would leave us writing to
 * a file that nobody can open, and one that saves in place may drop the latest rows. */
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

/* Writes `line` and a line ending, whole or not at all. */
static bool write_line(ResultsFile *file, Fault *fault) {
    const CsvDialect *dialect = &file->csv.dialect;
    buffer_add(&file->line, text_of(dialect->ending ? dialect->ending : "\n"));
    encoding_encode(&dialect->encoding, buffer_text(&file->line), &file->encoded);
    Text bytes = buffer_text(&file->encoded);
    file->line.size = file->encoded.size = 0;
    if (file->line.failed || file->encoded.failed) return OUT_OF_MEMORY(fault);
    if (io_write(file->output, bytes)) {
        file->size += bytes.size;
        return true;
    }
    fail_to_write(file, fault);
    cut_to_size(file); /* if this fails too, the next match drops the torn row */
    return false;
}

bool results_file_prepare(ResultsFile *file, Fault *fault) {
    results_file_warn(file);
    if ((file->torn_line || !file->has_header) && !cut_to_size(file))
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
    buffer_free(&file->encoded);
}

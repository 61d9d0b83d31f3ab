#include "arena/results.h"

#include "arena/sheet.h"
#include "base/io.h"

#include <errno.h>
#include <inttypes.h>

enum { MAX_TITLE_LINES = 20, NAMES_IN_A_HEADER = 4 };

static RowColumn column_named(Text name) {
    RowColumn column = ROW_BOT;
    while (column < ROW_COLUMNS && !text_is(name, row_column_names[column]))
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

/* The first header is split at every kind of separator. The one after a name is the real one. */
static bool read_header(Results *results, Fault *fault) {
    const CsvRow *row = &results->csv.row;
    char *separator = &results->csv.dialect.separator;
    for (int i = 0; i < row->count && !*separator; i++)
        if (column_named(csv_cell(row, i)) < ROW_COLUMNS) *separator = row->cells[i].separator;

    RowLayout *layout = &results->layout;
    for (int column = 0; column < ROW_COLUMNS; column++)
        layout->places[column] = -1;
    if (row->count > CSV_MAX_CELLS)
        return REJECT(fault, "there are more than %d columns", CSV_MAX_CELLS);
    layout->width = 1;
    for (int i = 0; i < row->count; i++) {
        RowColumn column = column_named(csv_cell(row, i));
        if (column < ROW_COLUMNS && layout->places[column] >= 0)
            return REJECT(fault, "there are two columns '%s'", row_column_names[column]);
        if (column < ROW_COLUMNS) layout->places[column] = layout->width - 1;
        layout->width += row->cells[i].separator == *separator;
    }
    for (int column = 0; column < ROW_PLAY; column++)
        if (layout->places[column] < 0)
            return REJECT(fault, "there is no column '%s'", row_column_names[column]);
    results->has_header = true;
    return true;
}

/* A quote that never closes takes in all further lines. That is a torn row only if they are part
 * of a bot's command; else they are rows that must not be lost. */
static bool may_be_torn(const CsvRow *row, const Tally *tally) {
    Text last = csv_cell(row, row->count - 1);
    if (text_find(last, '\n') == last.size && text_find(last, '\r') == last.size) return true;
    last = sheet_unguard(last);
    for (int bot = 0; bot < tally->bot_count; bot++) {
        Text name = buffer_text(&tally->bots[bot].name);
        if (name.size >= last.size && text_equals(text_head(name, last.size), last)) return true;
    }
    return false;
}

static bool read_game(Results *results, Tally *tally, Fault *fault) {
    const CsvRow *row = &results->csv.row;
    Text bot;
    Result result;
    RowState state = row_read(row, &results->layout, &bot, &result, fault);
    if (state == ROW_BAD) return false;
    if (state == ROW_TORN) {
        results->torn_line = row->line;
        return may_be_torn(row, tally) || REJECT(fault, "a quote is never closed");
    }
    if (state == ROW_UNCONFIRMED && results->unconfirmed++ == 0)
        results->first_unconfirmed_line = row->line;
    return tally_bot(tally, bot, &result.bot, fault) && tally_add(tally, &result, fault);
}

static bool read_rows(Results *results, Tally *tally, Fault *fault) {
    Csv *csv = &results->csv;
    const CsvRow *row = &csv->row;
    bool has_title = false;
    while (csv_next(csv) && (results->has_header || row->line <= MAX_TITLE_LINES || !has_title)) {
        Fault cause;
        bool sound = true;
        if (!row->open && is_header(row)) /* joined files have several */
            sound = read_header(results, &cause);
        else if (row->open || !is_blank(row))
            sound = results->has_header ? read_game(results, tally, &cause) : (has_title = true);
        if (!sound)
            return FAIL(fault, cause.code, "line %" PRIu64 " of %s: %s", row->line,
                        quote_path(results->name).string, cause.message);
        if (results->torn_line) break;
        results->lacks_ending = !row->ended;
    }
    results->sound_size = row->offset;
    if (csv->error == ENOMEM) return OUT_OF_MEMORY(fault);
    if (csv->error)
        return FAIL(fault, FAULT_IO, "cannot read %s: %s", quote_path(results->name).string,
                    strerror(csv->error));
    return results->has_header || !has_title ||
           REJECT(fault, "%s is not a results file: it does not start with the CSV header %s",
                  quote_path(results->name).string, ROW_HEADER);
}

bool results_read(Results *results, Tally *tally, Fault *fault) {
    bool read = read_rows(results, tally, fault);
    csv_free(&results->csv);
    return read;
}

void results_warn(const Results *results) {
    if (results->torn_line)
        io_complain("line %" PRIu64 " of %s: the last row is cut short, and is left out",
                    results->torn_line, quote_path(results->name).string);
    if (results->unconfirmed)
        io_complain("line %" PRIu64 " of %s: the moves in 'play' do not lead to the row's figures, "
                    "which count as they stand (such rows: %" PRIu64 ")",
                    results->first_unconfirmed_line, quote_path(results->name).string,
                    results->unconfirmed);
}

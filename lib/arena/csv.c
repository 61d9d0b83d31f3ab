#include "arena/csv.h"

#include "base/unicode.h"

enum { END = -1 };

/* ---- Bytes ---- */

/* Decodes more of the input into UTF-8. Returns false at the end of input. */
static bool decode_more(Csv *csv) {
    if (csv->unread.size == 0 && csv->input != NO_FILE) {
        ptrdiff_t size = file_read(csv->input, csv->piece, sizeof csv->piece);
        if (size < 0) csv->error = errno;
        if (size <= 0) csv->input = NO_FILE;
        csv->unread = (Text){csv->piece, size > 0 ? (size_t)size : 0};
    }
    if (csv->unread.size == 0) return false;
    csv->decoded = encoding_decode(&csv->dialect.encoding, &csv->unread);
    return true;
}

static int read_byte(Csv *csv) {
    if (csv->offset - csv->row.offset > CSV_MAX_ROW_SIZE) csv->error = EFBIG;
    while (csv->decoded.size == 0 && decode_more(csv))
        continue;
    if (csv->decoded.size == 0 || csv->error) return END;
    char byte = csv->decoded.bytes[0];
    csv->decoded = text_from(csv->decoded, 1);
    return (uint8_t)byte;
}

/* Returns the next byte, and reads the one after it into `next`. */
static int take(Csv *csv) {
    int byte = csv->next;
    csv->offset += byte != END;
    csv->next = read_byte(csv);
    csv->line += byte == '\n' || (byte == '\r' && csv->next != '\n');
    return byte;
}

/* ---- Cells and rows ---- */

/* Adds a byte to the current cell. */
static void keep(CsvRow *row, CsvCell *cell, int byte) {
    if (row->bytes.size < row->bytes.capacity || buffer_reserve(&row->bytes, 1)) {
        row->bytes.bytes[row->bytes.size++] = (char)byte;
        cell->size++;
    }
}

/* Reads up to the closing quote. Two quotes in a row stand for one. */
static void read_quoted(Csv *csv, CsvCell *cell) {
    for (int byte; (byte = take(csv)) != END; keep(&csv->row, cell, byte)) {
        if (byte != '"') continue;
        if (csv->next != '"') return;
        take(csv);
    }
    csv->row.ends_in_quotes = true;
}

static bool separates(const CsvDialect *dialect, int byte) {
    if (dialect->separator) return byte == dialect->separator;
    return byte == ',' || byte == ';' || byte == '\t';
}

/* Reads one cell, and returns whether another follows in the same row. */
static bool read_cell(Csv *csv) {
    CsvRow *row = &csv->row;
    if (row->count <= CSV_MAX_CELLS) row->cells[row->count++] = (CsvCell){.at = row->bytes.size};
    CsvCell *cell = &row->cells[row->count - 1];
    for (bool seen_quote = false;;) {
        int byte = take(csv);
        if (byte == END) return false;
        if (separates(&csv->dialect, byte)) {
            cell->separator = (char)byte;
            return true;
        }
        if (byte == '\n' || byte == '\r') {
            bool both = byte == '\r' && csv->next == '\n';
            if (both) take(csv);
            csv->dialect.ending = both ? "\r\n" : byte == '\r' ? "\r" : "\n";
            row->has_line_ending = true;
            return false;
        }
        if (byte == '"' && !seen_quote && csv_cell(row, row->count - 1).size == 0)
            read_quoted(csv, cell);
        else
            keep(row, cell, byte);
        seen_quote |= byte == '"';
    }
}

bool csv_next(Csv *csv) {
    if (csv->line == 0) {
        csv->line = 1;
        csv->next = read_byte(csv);
    }
    CsvRow *row = &csv->row;
    row->count = 0;
    row->bytes.size = 0;
    row->line = csv->line;
    row->offset = csv->offset;
    if (csv->next == END) return false;
    row->has_line_ending = row->ends_in_quotes = false;
    while (read_cell(csv))
        continue;
    return !csv->error;
}

Text csv_cell(const CsvRow *row, int index) {
    if (index < 0 || index >= row->count) return text_of("");
    const CsvCell *cell = &row->cells[index];
    Text text = text_head(text_from(buffer_text(&row->bytes), cell->at), cell->size);
    if (index == 0) text_take(&text, UNICODE_BYTE_ORDER_MARK);
    return text_trim(text);
}

/* ---- Formulas ---- */

/* Whether a spreadsheet would run this text as a formula. Leading apostrophes are skipped, so text
 * that already looks escaped is escaped once more, and is read back unchanged. */
static bool is_formula(Text text) {
    while (text_take(&text, "'"))
        continue;
    return text.size > 0 && text.bytes[0] && strchr("=+-@\t\r\n", text.bytes[0]);
}

void csv_put_text(Buffer *out, Text text) {
    bool quoted = false;
    for (const char *special = ",;\t\r\n\""; *special; special++)
        quoted |= text_find(text, *special) < text.size;
    if (quoted) buffer_add(out, text_of("\""));
    if (is_formula(text)) buffer_add(out, text_of("'"));
    for (size_t i = 0; i < text.size; i++)
        buffer_add(out, text.bytes[i] == '"' ? text_of("\"\"") : (Text){text.bytes + i, 1});
    if (quoted) buffer_add(out, text_of("\""));
}

Text csv_unescape_formula(Text cell) {
    if (is_formula(cell)) text_take(&cell, "'");
    return cell;
}

/* ---- Numbers ---- */

/* Takes a thousands separator and a group of three digits. Takes nothing and returns false if an
 * exponent follows, as in 1.024E+3, because the digits are then a fraction. */
static bool take_thousands(Text *rest, uint64_t *group) {
    Text after = text_skip_blanks(*rest);
    if (after.size == rest->size && !text_take(&after, ".") && !text_take(&after, ",") &&
        !text_take(&after, "'"))
        return false;
    Text digits = text_take_digits(&after);
    if (digits.size != 3 || text_take(&after, "e")) return false;
    *rest = after;
    return text_take_number(&digits, group);
}

Decimal csv_number(Text cell, uint64_t *number) {
    text_take(&cell, "'"); /* how people keep a long number as text */
    Text whole = text_take_digits(&cell);
    if (whole.size == 0) return DECIMAL_NOT_WHOLE;
    if (!text_to_number(whole, 10, number)) return DECIMAL_TOO_LARGE;
    uint64_t group = 0, groups = 0;
    for (; whole.size <= 3 && take_thousands(&cell, &group); groups++) {
        if (*number > (UINT64_MAX - group) / 1000) return DECIMAL_TOO_LARGE;
        *number = *number * 1000 + group;
    }
    Decimal form = text_finish_decimal(cell, number);
    return form == DECIMAL_EXACT && groups == 1 && group == 0 ? DECIMAL_PADDED : form;
}

#include "arena/csv.h"

#include "base/unicode.h"

enum { END = -1 };

/* ---- Bytes ---- */

/* False at the end of input. */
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
    if (csv->consumed - csv->row.offset > CSV_MAX_ROW_SIZE) csv->error = EFBIG;
    while (csv->decoded.size == 0 && decode_more(csv))
        continue;
    if (csv->decoded.size == 0 || csv->error) return END;
    char byte = csv->decoded.bytes[0];
    csv->decoded = text_from(csv->decoded, 1);
    csv->consumed += encoding_input_size(&csv->dialect.encoding, byte);
    return (uint8_t)byte;
}

/* Returns the next byte, and reads the one after it into `next`. */
static int take(Csv *csv) {
    int byte = csv->next;
    csv->offset = csv->consumed;
    csv->next = read_byte(csv);
    csv->line += byte == '\n' || (byte == '\r' && csv->next != '\n');
    return byte;
}

/* ---- Cells and rows ---- */

static void keep(CsvRow *row, CsvCell *cell, int byte) {
    if (cell->size == CSV_KEPT_SIZE) {
        cell->dropped++;
    } else if (row->bytes.size < row->bytes.capacity || buffer_reserve(&row->bytes, 1)) {
        row->bytes.bytes[row->bytes.size++] = (char)byte;
        cell->size++;
    }
}

static void read_quoted(Csv *csv, CsvCell *cell) {
    for (int byte; (byte = take(csv)) != END; keep(&csv->row, cell, byte)) {
        if (byte != '"') continue;
        if (csv->next != '"') return;
        take(csv);
    }
    csv->row.open = true;
}

static bool separates(const CsvDialect *dialect, int byte) {
    if (dialect->separator) return byte == dialect->separator;
    return byte == ',' || byte == ';' || byte == '\t';
}

/* Returns whether another cell follows. */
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
            row->ended = true;
            return false;
        }
        if (byte == '"' && !seen_quote && csv_cell(row, row->count - 1).size == 0)
            read_quoted(csv, cell);
        else
            keep(row, cell, byte);
        seen_quote |= byte == '"';
    }
}

static bool ends_in_character(const Csv *csv) {
    return encoding_finish(&csv->dialect.encoding).size > 0;
}

bool csv_next(Csv *csv) {
    if (csv->line == 0) {
        csv->line = 1;
        take(csv);
    }
    CsvRow *row = &csv->row;
    row->count = 0;
    row->bytes.size = 0;
    row->line = csv->line;
    row->offset = csv->offset;
    /* Half a character after the last line is one more row, which is open. */
    if (csv->next == END && (!ends_in_character(csv) || row->open)) return false;
    row->ended = row->open = false;
    while (read_cell(csv))
        continue;
    row->open |= !row->ended && ends_in_character(csv);
    if (row->bytes.failed) csv->error = ENOMEM;
    return !csv->error;
}

Text csv_cell(const CsvRow *row, int index) {
    if (index < 0 || index >= row->count) return text_of("");
    const CsvCell *cell = &row->cells[index];
    Text text = text_head(text_from(buffer_text(&row->bytes), cell->at), cell->size);
    if (index == 0) text_take(&text, UNICODE_BYTE_ORDER_MARK);
    return text_trim(text);
}

void csv_free(Csv *csv) { buffer_free(&csv->row.bytes); }

/* ---- Formulas ---- */

/* Leading apostrophes are skipped, so text that only looks escaped is escaped once more, and is
 * read back unchanged. */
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

static bool take_point(Text *rest) { return text_take(rest, ".") || text_take(rest, ","); }

/* Takes a thousands separator and three digits. If an exponent follows, they are a fraction. */
static bool take_thousands(Text *rest, Text *digits) {
    Text after = text_skip_blanks(*rest);
    if (after.size == rest->size && !take_point(&after) && !text_take(&after, "'")) return false;
    *digits = text_take_digits(&after);
    if (digits->size != 3 || (after.size > 0 && text_lower(after.bytes[0]) == 'e')) return false;
    *rest = after;
    return true;
}

static bool append(uint64_t *number, Text digits) {
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.bytes[i] - '0');
        if (*number > (UINT64_MAX - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    return true;
}

CsvNumber csv_number(Text cell, uint64_t *number) {
    text_take(&cell, "'"); /* how people keep a long number as text */
    Text whole = text_take_digits(&cell), group, fraction = text_of("");
    *number = 0;
    bool fits = append(number, whole), doubtful = false;
    for (int groups = 0; whole.size <= 3 && take_thousands(&cell, &group); groups++) {
        fits = fits && append(number, group);
        doubtful = groups == 0 && text_is(group, "000");
    }
    if (take_point(&cell)) fraction = text_take_digits(&cell);
    uint64_t exponent = 0;
    bool scaled = text_take(&cell, "e+") || text_take(&cell, "e");
    if (whole.size == 0 || (scaled && !text_take_number(&cell, &exponent)) || cell.size > 0)
        return CSV_NO_NUMBER;

    if (exponent > 20) return CSV_TOO_LARGE;
    for (; exponent > 0; exponent--) {
        doubtful |= fraction.size == 0;
        fits = fits && append(number, fraction.size > 0 ? text_head(fraction, 1) : text_of("0"));
        if (fraction.size > 0) fraction = text_from(fraction, 1);
    }
    while (text_take(&fraction, "0"))
        continue;
    if (fraction.size > 0) return CSV_NO_NUMBER;
    return !fits ? CSV_TOO_LARGE : doubtful ? CSV_DOUBTFUL : CSV_EXACT;
}

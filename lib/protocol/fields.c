#include "protocol/fields.h"

/* ---- The schema ---- */

/* Most names differ in their first byte, so testing that first usually saves a strlen. */
static inline bool is_named(Text name, const char *string) {
    return name.size > 0 && name.bytes[0] == string[0] && text_equals(name, text_of(string));
}

const LineSchema *schema_find_line(const LineSchema *reply, Text kind) {
    for (const LineSchema *line = reply; line && line->kind; line++)
        if (is_named(kind, line->kind)) return line;
    return NULL;
}

const FieldSchema *schema_find_field(const LineSchema *line, Text name) {
    for (const FieldSchema *field = line ? line->fields : NULL; field && field->name; field++)
        if (is_named(name, field->name)) return field;
    return NULL;
}

const FieldSchema *schema_text_field(const LineSchema *line) {
    for (const FieldSchema *field = line ? line->fields : NULL; field && field->name; field++)
        if (field->kind == VALUE_TEXT) return field;
    return NULL;
}

/* ---- Lines and fields ---- */

Fields fields_of(const LineSchema *reply, Text line) {
    Words words = words_of(line);
    Text first = words_take(&words);
    return (Fields){line, schema_find_line(reply, words.json ? words_kind(line) : first), words};
}

static bool is_string(ValueKind kind) {
    return kind == VALUE_WORD || kind == VALUE_STRING || kind == VALUE_TEXT;
}

/* Makes a Field of the word that was just taken. In a text reply, a VALUE_TEXT may hold spaces, so
 * it takes the rest of the line too. */
static Field read_field(Fields *fields, Text word, Text name) {
    Words *words = &fields->words;
    const FieldSchema *schema = schema_find_field(fields->schema, name);
    if (schema && schema->kind == VALUE_TEXT && !words->json) {
        word.size += words->rest.size;
        words->rest = text_from(words->rest, words->rest.size);
    }
    Text value = words_value(word);
    if (words->json && schema && is_string(schema->kind)) value = words_unquoted(value);
    return (Field){word, name, value, schema, words->json};
}

bool fields_next(Fields *fields, Field *field) {
    Text word = words_take(&fields->words);
    *field = read_field(fields, word, words_name(word));
    return word.size > 0;
}

Field fields_find(Fields fields, Text name) {
    /* Stop at a VALUE_TEXT. The rest of the line is a user's text, even if it looks like fields. */
    const FieldSchema *text = fields.words.json ? NULL : schema_text_field(fields.schema);
    for (Text word; (word = words_take(&fields.words)).size > 0;) {
        if (words_is_named(word, name)) return read_field(&fields, word, name);
        if (text && words_is_named(word, text_of(text->name))) break;
    }
    return (Field){.value = text_of(""), .json = fields.words.json};
}

/* ---- Values ---- */

bool field_is_none(Field field) {
    if (!field.json) return text_is(field.value, "-");
    return field.word.size > 0 && (field.value.size == 0 || text_is(field.value, "null"));
}

bool field_to_number(Field field, uint64_t *number) {
    return text_to_number(field.value, 10, number);
}

uint64_t fields_number(Fields fields, const char *name) {
    uint64_t number;
    return field_to_number(fields_get(fields, name), &number) ? number : 0;
}

/* `at_most` is a number, the name of another field of the line, or NULL for no limit. */
static bool is_within_limit(uint64_t number, const char *at_most, Fields fields) {
    uint64_t limit;
    bool has_limit = at_most && (text_to_number(text_of(at_most), 10, &limit) ||
                                 field_to_number(fields_get(fields, at_most), &limit));
    return !has_limit || number <= limit;
}

bool field_is_valid(Field field, Fields fields) {
    const FieldSchema *schema = field.schema;
    if (!schema || schema->kind == VALUE_STRING || schema->kind == VALUE_TEXT) return true;
    if (field_is_none(field)) return schema_says(schema, MAY_BE_NONE | WAS_NONE);
    if (schema->kind == VALUE_SIGNED) text_take(&field.value, "-");
    uint64_t number;
    bool is_number = field_to_number(field, &number);
    switch (schema->kind) {
    case VALUE_NUMBER:
    case VALUE_SIGNED: return is_number && is_within_limit(number, schema->at_most, fields);
    case VALUE_WORD: /* if the field VARIES, a later release may add words */
        if (!schema->words || schema_says(schema, VARIES)) return !is_number;
        return words_have(text_of(schema->words), field.value);
    case VALUE_BOARD:
    case VALUE_GRID: return field_to_board_text(field, &(BoardText){0});
    default: return !is_number;
    }
}

/* ---- Boards ---- */

enum { WIDEST_CELL = 20 };

/* Skips blanks, and then takes this punctuation mark if it is next. */
static inline ALWAYS_INLINED bool take_mark(Text *rest, const char *mark) {
    *rest = text_skip_blanks(*rest);
    return text_take(rest, mark);
}

bool board_text_take_row(BoardText *board, Text *rest) {
    if (board->rows == CORE_MAX_SIDE) return false;
    int columns = 0;
    do {
        Text cell = *rest = text_skip_blanks(*rest);
        text_take(rest, "-"); /* a tile that has overflowed may be negative */
        if (text_take_digits(rest).size == 0 || columns == CORE_MAX_SIDE) return false;
        cell.size -= rest->size;
        if (cell.size > WIDEST_CELL) return false;
        board->cells[board->rows][columns++] = cell;
    } while (take_mark(rest, ",") || (rest->size > 0 && text_is_digit(rest->bytes[0])));
    if (board->rows++ == 0) board->columns = columns;
    return columns == board->columns && columns >= CORE_MIN_SIDE;
}

bool field_to_board_text(Field field, BoardText *board) {
    Text rest = field.value;
    board->rows = 0;
    if (field.json && !take_mark(&rest, "[")) return false;
    do {
        if ((field.json && !take_mark(&rest, "[")) || !board_text_take_row(board, &rest) ||
            (field.json && !take_mark(&rest, "]")))
            return false;
    } while (take_mark(&rest, field.json ? "," : "/"));
    return (!field.json || take_mark(&rest, "]")) && rest.size == 0 && board->rows >= CORE_MIN_SIDE;
}

/* The exponent of the number in a cell, or NOT_A_TILE. */
static CoreTile tile_of(Text cell) {
    uint64_t value;
    if (!text_to_number(cell, 10, &value)) return NOT_A_TILE;
    CoreTile tile = 0;
    while (tile < NOT_A_TILE && value >> tile > 1)
        tile++;
    return value == (tile ? UINT64_C(1) << tile : 0) ? tile : NOT_A_TILE;
}

bool field_to_board(Field field, CoreBoard *board) {
    BoardText text;
    if (!field_to_board_text(field, &text)) return false;
    *board = (CoreBoard){.rows = (uint8_t)text.rows, .columns = (uint8_t)text.columns};
    for (int row = 0; row < text.rows; row++)
        for (int column = 0; column < text.columns; column++)
            board->cells[row * text.columns + column] = tile_of(text.cells[row][column]);
    return true;
}

/* Boards as text. They are pasted from many languages, and one grammar reads them all:
 *
 *     list  = group { "/" group }
 *     group = item { [","] item } [","]
 *     item  = cell | "[" list "]" | "(" list ")" | name "(" item ["," keywords] ")"
 *
 * The cells are kept in the order written, and the nesting gives their shape. A call, such as
 * `array(...)` or `np.int64(2)`, stands for its first argument. */
#include "protocol/notation.h"

enum { DEEPEST = 16 };

typedef struct {
    enum { A_CELL, A_ROW, A_BOARD } rank;
    int rows, columns;
} Shape;

typedef struct {
    Text token,
        rest; /* a word or a punctuation mark, which is empty at the end; and what follows */
    int depth;
    bool exponents;
    CoreTile cells[CORE_MAX_CELLS];
    int count;
    size_t width;        /* of the last cell, as written */
    bool padded, uneven; /* some cell has a leading zero; two differ in width */
    Fault *fault;
} Reader;

CoreTile notation_tile(uint64_t value) {
    for (int tile = 1; tile <= NOTATION_MAX_TILE; tile++)
        if (value == UINT64_C(1) << tile) return (CoreTile)tile;
    return 0;
}

/* ---- Tokens ---- */

static bool starts_with(Text text, const char *set) {
    return text.size > 0 && text.bytes[0] && strchr(set, text.bytes[0]);
}

static void advance(Reader *reader) {
    Text text = text_skip_blanks(reader->rest), rest = text;
    while (rest.size > 0 && !text_blank_size(rest) && !starts_with(rest, "[]()/,"))
        rest = text_from(rest, 1);
    if (rest.size == text.size && rest.size > 0) rest = text_from(rest, 1);
    reader->token = text_head(text, text.size - rest.size);
    reader->rest = rest;
}

static bool take(Reader *reader, const char *mark) {
    bool found = text_is(reader->token, mark);
    if (found) advance(reader);
    return found;
}

static bool at_item(const Reader *reader) {
    return reader->token.size > 0 && !starts_with(reader->token, "])/,");
}

static bool is_name(Text word) {
    return word.size > 0 && text_lower(word.bytes[0]) >= 'a' && text_lower(word.bytes[0]) <= 'z';
}

/* ---- Cells ---- */

static bool is_nothing(Text word) {
    static const char *const words[] = {".",    "-",   "--",        "_",   "''",   "\"\"",   "none",
                                        "null", "nil", "undefined", "nan", "<na>", "nothing"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is(word, words[i])) return true;
    return false;
}

static bool read_number(Text word, uint64_t *value) {
    return is_nothing(word) ||
           (text_take_number(&word, value) && text_finish_decimal(word, value) <= DECIMAL_PADDED);
}

static bool add_cell(Reader *reader, Text word, bool digit) {
    uint64_t value = 0;
    bool whole = digit ? text_to_number(word, 36, &value) : read_number(word, &value);
    bool exponent = whole && value <= NOTATION_MAX_TILE;
    bool tile = whole && (!value || notation_tile(value));
    if (reader->exponents && !exponent)
        return REJECT(reader->fault, "%s is not an exponent: 0 to 30, or as one digit 0 to u%s",
                      quote(word).string, tile && !digit ? "; for tile values use board=" : "");
    if (!reader->exponents && !tile)
        return REJECT(reader->fault, "%s is not a tile: a power of two from 2 to 2^30, or 0%s",
                      quote(word).string, exponent ? "; for a board of exponents use cells=" : "");
    if (reader->count == CORE_MAX_CELLS)
        return REJECT(reader->fault, "the board has more than 64 cells");
    reader->padded |= word.size > 1 && word.bytes[0] == '0' && text_is_digit(word.bytes[1]);
    reader->uneven |= reader->count > 0 && word.size != reader->width;
    reader->width = word.size;
    reader->cells[reader->count++] = reader->exponents ? (CoreTile)value : notation_tile(value);
    return true;
}

/* ---- Shapes ---- */

/* Adds an item to a list, which has no rows while it is empty. */
static bool extend(Shape *list, Shape item, Fault *fault) {
    if (list->rows == 0) {
        *list = (Shape){item.rank == A_CELL ? A_ROW : A_BOARD, item.rows, item.columns};
        return true;
    }
    if (item.rank == A_BOARD)
        return REJECT(fault, "these are two boards or more; give one at a time");
    if ((item.rank == A_CELL) != (list->rank == A_ROW))
        return REJECT(fault, "the board has cells beside a row in brackets");
    if (item.rank == A_ROW && item.columns != list->columns)
        return REJECT(fault, "the board's rows differ in length: %d cells, then %d", list->columns,
                      item.columns);
    ++*(item.rank == A_CELL ? &list->columns : &list->rows);
    return true;
}

static bool read_item(Reader *reader, Shape *shape);

/* Without brackets of its own, a group of one item is that item. */
static bool read_group(Reader *reader, bool bracketed, Shape *shape) {
    Shape item, first;
    int count = 0;
    *shape = (Shape){0};
    do {
        if (!read_item(reader, &item)) return false;
        if (count++ == 0) first = item;
        if (count > 1 && first.rank == A_BOARD && item.rank != A_BOARD)
            return REJECT(reader->fault, "the board has more after its last row");
        if (!extend(shape, item, reader->fault)) return false;
    } while (take(reader, ",") ? !starts_with(reader->token, "])") : at_item(reader));
    if (count == 1 && first.rank != A_CELL && (!bracketed || text_is(reader->token, "/")))
        *shape = first;
    return true;
}

static bool read_list(Reader *reader, const char *closer, Shape *shape) {
    if (!read_group(reader, *closer, shape)) return false;
    if (text_is(reader->token, "/") && shape->rank == A_BOARD)
        return REJECT(reader->fault, "the board has more after its last row");
    for (Shape row; take(reader, "/");) {
        shape->rank = A_BOARD;
        if (!read_group(reader, false, &row) || !extend(shape, row, reader->fault)) return false;
    }
    return take(reader, closer) || REJECT(reader->fault, "the board's brackets do not pair up");
}

/* What follows the first argument, such as `shape=(4, 4), dtype=int8`, must not be more cells. */
static bool read_call(Reader *reader, Shape *shape) {
    if (!read_item(reader, shape)) return false;
    if (take(reader, ")")) return true;
    if (!take(reader, ",") || !is_name(reader->token) || is_nothing(reader->token) ||
        (starts_with(reader->rest, "(") && text_find(reader->token, '=') == reader->token.size))
        return REJECT(reader->fault, "a call in the board must have all its cells in one list");
    for (int open = 1; open > 0; advance(reader)) {
        if (reader->token.size == 0)
            return REJECT(reader->fault, "the board's brackets do not pair up");
        open += text_is(reader->token, "(") - text_is(reader->token, ")");
    }
    return true;
}

static bool read_item(Reader *reader, Shape *shape) {
    if (!at_item(reader)) return REJECT(reader->fault, "the board has a blank for a cell; write 0");
    if (++reader->depth > DEEPEST) return REJECT(reader->fault, "the board has too many brackets");
    Text word = reader->token;
    bool call = is_name(word) && text_take(&reader->rest, "(");
    advance(reader);
    *shape = (Shape){A_CELL, 1, 1};
    bool read = call                 ? read_call(reader, shape)
                : text_is(word, "[") ? read_list(reader, "]", shape)
                : text_is(word, "(") ? read_list(reader, ")", shape)
                                     : add_cell(reader, word, false);
    reader->depth--;
    return read;
}

/* ---- Boards ---- */

/* A flat list takes the size that was asked for, or else must be a square. */
static bool fold(const Reader *reader, const CoreBoard *asked, Shape *shape) {
    int rows = asked->rows, count = reader->count;
    if (rows == 0 && reader->padded && !reader->uneven && count <= CORE_MAX_SIDE)
        return REJECT(reader->fault,
                      "these %d numbers could be cells or rows of digits; for cells give size=RxC "
                      "too, and for digits write one word after cells=",
                      count);
    if (rows == 0) {
        while (rows * rows < count)
            rows++;
        if (rows < CORE_MIN_SIDE || rows * rows != count)
            return REJECT(reader->fault, "%d cells make no square board; give size=RxC too", count);
    }
    *shape = (Shape){A_BOARD, rows, count / rows};
    return true;
}

static bool to_board(const Reader *reader, Shape shape, CoreBoard *board) {
    Fault *fault = reader->fault;
    if (shape.rank != A_BOARD && !fold(reader, board, &shape)) return false;
    if (board->rows && (shape.rows != board->rows || reader->count != core_cell_count(board)))
        return REJECT(fault, "size is %dx%d, but the board has another shape (%d cells)",
                      board->rows, board->columns, reader->count);
    if (shape.rows < CORE_MIN_SIDE || shape.rows > CORE_MAX_SIDE || shape.columns < CORE_MIN_SIDE ||
        shape.columns > CORE_MAX_SIDE)
        return REJECT(fault, "the board is %dx%d, but each side must be from %d to %d", shape.rows,
                      shape.columns, CORE_MIN_SIDE, CORE_MAX_SIDE);
    *board = (CoreBoard){.rows = (uint8_t)shape.rows, .columns = (uint8_t)shape.columns};
    memcpy(board->cells, reader->cells, sizeof board->cells);
    return core_max_tile(board) > 0 || REJECT(fault, "the board needs at least one tile");
}

static bool read_board(Text text, bool exponents, CoreBoard *board, Fault *fault) {
    Reader reader = {.rest = text, .exponents = exponents, .fault = fault};
    Shape shape = {.rank = A_ROW};
    advance(&reader);
    if (reader.token.size == 0 || reader.rest.size > 0)
        return read_list(&reader, "", &shape) && to_board(&reader, shape, board);
    if (!exponents)
        return REJECT(fault,
                      "board takes tile values, as in 2,0/0,4; for a digit a cell use cells=");
    for (size_t i = 0; i < reader.token.size; i++)
        if (!add_cell(&reader, (Text){reader.token.bytes + i, 1}, true)) return false;
    return to_board(&reader, shape, board);
}

bool notation_read_board(Text text, CoreBoard *board, Fault *fault) {
    return read_board(text, false, board, fault);
}

bool notation_read_cells(Text text, CoreBoard *board, Fault *fault) {
    return read_board(text, true, board, fault);
}

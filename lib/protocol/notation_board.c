/* Reads boards. Users paste them from many programming languages, so this is a recursive-descent
 * parser for one forgiving grammar that covers them all:
 *
 *     list  = group { "/" group }
 *     group = item { [","] item } [","]
 *     item  = cell | "[" list "]" | "(" list ")" | name "(" item ["," keywords] ")"
 *
 * The last form of item is a call, such as `array(...)` or `np.int64(2)`. It stands for its first
 * argument.
 *
 * The parser builds no tree. It stores the cells in the order in which they are written, and each
 * rule reports only the shape of what it read: a cell, a row or a board. */
#include "protocol/notation.h"

enum { DEEPEST = 16 }; /* the limit on nesting, which bounds the recursion */

typedef struct {
    enum { A_CELL, A_ROW, A_BOARD } rank;
    int rows, columns;
} ItemShape;

typedef struct {
    Text token, /* the current word or punctuation mark; empty at the end */
        rest;   /* the text after the token */
    int depth;
    bool exponents; /* the cells are exponents, and not tile values */
    CoreTile cells[CORE_MAX_CELLS];
    int count;
    size_t width;        /* the number of characters in the last cell */
    bool padded, uneven; /* some cell has a leading zero; the cells differ in width */
    Fault *fault;
} BoardReader;

CoreTile notation_tile(uint64_t value) {
    for (int tile = 1; tile <= NOTATION_MAX_TILE; tile++)
        if (value == UINT64_C(1) << tile) return (CoreTile)tile;
    return 0;
}

/* ---- Tokens ---- */

static bool starts_with(Text text, const char *set) {
    return text.size > 0 && text.bytes[0] && strchr(set, text.bytes[0]);
}

/* Moves on to the next token. */
static void advance(BoardReader *reader) {
    Text text = text_skip_blanks(reader->rest), rest = text;
    while (rest.size > 0 && !text_blank_size(rest) && !starts_with(rest, "[]()/,"))
        rest = text_from(rest, 1);
    if (rest.size == text.size && rest.size > 0) rest = text_from(rest, 1);
    reader->token = text_head(text, text.size - rest.size);
    reader->rest = rest;
}

static bool take(BoardReader *reader, const char *mark) {
    bool found = text_is(reader->token, mark);
    if (found) advance(reader);
    return found;
}

static bool at_item(const BoardReader *reader) {
    return reader->token.size > 0 && !starts_with(reader->token, "])/,");
}

static bool is_name(Text word) {
    return word.size > 0 && text_lower(word.bytes[0]) >= 'a' && text_lower(word.bytes[0]) <= 'z';
}

/* ---- Cells ---- */

/* Whether the word is one of the ways in which programs print an empty cell. */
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

/* Checks a cell and stores it. With `digit`, the word is one base-36 digit. If the cell would suit
 * the other option, `board` or `cells`, the message says so. */
static bool add_cell(BoardReader *reader, Text word, bool digit) {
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

/* Adds an item to the shape of a list: cells make a row, and rows make a board. An empty list has 0
 * rows. */
static bool extend(ItemShape *list, ItemShape item, Fault *fault) {
    if (list->rows == 0) {
        *list = (ItemShape){item.rank == A_CELL ? A_ROW : A_BOARD, item.rows, item.columns};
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

static bool read_item(BoardReader *reader, ItemShape *shape);

/* Reads items that are separated by commas or blanks. A lone row or board with no further brackets
 * round it keeps its own shape, so `[2,0]/[0,4]` is two rows and not two boards. */
static bool read_group(BoardReader *reader, bool bracketed, ItemShape *shape) {
    ItemShape item, first;
    int count = 0;
    *shape = (ItemShape){0};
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

/* Reads groups that are separated by `/`, and then `closer`. That is the closing bracket, or "" for
 * the end of the text. */
static bool read_list(BoardReader *reader, const char *closer, ItemShape *shape) {
    if (!read_group(reader, *closer, shape)) return false;
    if (text_is(reader->token, "/") && shape->rank == A_BOARD)
        return REJECT(reader->fault, "the board has more after its last row");
    for (ItemShape row; take(reader, "/");) {
        shape->rank = A_BOARD;
        if (!read_group(reader, false, &row) || !extend(shape, row, reader->fault)) return false;
    }
    return take(reader, closer) || REJECT(reader->fault, "the board's brackets do not pair up");
}

/* Reads a call, from just after its opening bracket. Later arguments, such as `shape=(4, 4),
 * dtype=int8`, are skipped. The call is rejected if its second argument looks like more cells,
 * which would otherwise be lost without a word. */
static bool read_call(BoardReader *reader, ItemShape *shape) {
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

static bool read_item(BoardReader *reader, ItemShape *shape) {
    if (!at_item(reader)) return REJECT(reader->fault, "the board has a blank for a cell; write 0");
    if (++reader->depth > DEEPEST) return REJECT(reader->fault, "the board has too many brackets");
    Text word = reader->token;
    bool call = is_name(word) && text_take(&reader->rest, "(");
    advance(reader);
    *shape = (ItemShape){A_CELL, 1, 1};
    bool read = call                 ? read_call(reader, shape)
                : text_is(word, "[") ? read_list(reader, "]", shape)
                : text_is(word, "(") ? read_list(reader, ")", shape)
                                     : add_cell(reader, word, false);
    reader->depth--;
    return read;
}

/* ---- Boards ---- */

/* Chooses rows and columns for a flat list of cells. The list takes the size that the user asked
 * for. With no such size, it must make a square. A few zero-padded numbers of equal width, such as
 * `0012 0001 0000 0000`, could also be rows of digits, so they are rejected as ambiguous. */
static bool shape_flat_list(const BoardReader *reader, const CoreBoard *asked, ItemShape *shape) {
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
    *shape = (ItemShape){A_BOARD, rows, count / rows};
    return true;
}

/* Checks the shape and size of what was read, and stores it in `board`. */
static bool to_board(const BoardReader *reader, ItemShape shape, CoreBoard *board) {
    Fault *fault = reader->fault;
    if (shape.rank != A_BOARD && !shape_flat_list(reader, board, &shape)) return false;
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
    BoardReader reader = {.rest = text, .exponents = exponents, .fault = fault};
    ItemShape shape = {.rank = A_ROW};
    advance(&reader);
    if (reader.token.size == 0 || reader.rest.size > 0)
        return read_list(&reader, "", &shape) && to_board(&reader, shape, board);

    /* The text is a single word, which can only be a digit for each cell. */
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

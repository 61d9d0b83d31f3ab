#include "protocol/notation.h"

#include "protocol/values.h"

typedef struct {
    CoreTile cells[CORE_MAX_CELLS];
    int count;
    int rows; /* 0 for a flat list */
} Tiles;

static bool add_tile(Tiles *tiles, CoreTile tile, Fault *fault) {
    if (tiles->count == CORE_MAX_CELLS)
        return REJECT(fault, "the board has more than %d cells", CORE_MAX_CELLS);
    tiles->cells[tiles->count++] = tile;
    return true;
}

/* Gives the tiles their shape, which must agree with a size that was asked for. */
static bool to_board(const Tiles *tiles, CoreBoard *board, Fault *fault) {
    int rows = tiles->rows ? tiles->rows : board->rows;
    if (rows == 0) {
        while (rows * rows < tiles->count)
            rows++;
        if (rows < CORE_MIN_SIDE || rows * rows != tiles->count)
            return REJECT(fault, "%d cells make no square board; give size=RxC too", tiles->count);
    }
    int columns = tiles->count / rows;
    if (board->rows && (rows != board->rows || tiles->count != core_cell_count(board)))
        return REJECT(fault, "size is %dx%d, but the board has another shape (%d cells)",
                      board->rows, board->columns, tiles->count);
    if (rows < CORE_MIN_SIDE || rows > CORE_MAX_SIDE || columns < CORE_MIN_SIDE ||
        columns > CORE_MAX_SIDE)
        return REJECT(fault, "the board is %dx%d, but each side must be from %d to %d", rows,
                      columns, CORE_MIN_SIDE, CORE_MAX_SIDE);
    *board = (CoreBoard){.rows = (uint8_t)rows, .columns = (uint8_t)columns};
    memcpy(board->cells, tiles->cells, sizeof board->cells);
    return core_max_tile(board) > 0 || REJECT(fault, "the board needs at least one tile");
}

bool notation_read_exponents(Text text, CoreBoard *board, Fault *fault) {
    Tiles tiles = {0};
    for (; text.size > 0; text = text_from(text, 1)) {
        uint64_t tile;
        if (!text_to_number(text_head(text, 1), VALUES_MAX_TILE + 1, &tile))
            return REJECT(fault, "cells takes an exponent for each cell, 0 to 9 or a to u, not %s",
                          quote(text).string);
        if (!add_tile(&tiles, (CoreTile)tile, fault)) return false;
    }
    return to_board(&tiles, board, fault);
}

/* ---- Values ---- */

static bool read_value(Text word, Tiles *tiles, Fault *fault) {
    if (text_is(word, ".")) return add_tile(tiles, 0, fault);
    Text rest = word;
    if (text_take(&rest, "0x"))
        return REJECT(fault, "programs read a hex board in two opposite orders; use cells=, which "
                             "takes an exponent for each cell, top left first");
    uint64_t value = 0;
    bool number = text_take_number(&rest, &value);
    if (text_take(&rest, ".")) text_take(&rest, "0"); /* a float, from NumPy or Python */
    if (number && rest.size == 0 && (value == 0 || values_tile(value)))
        return add_tile(tiles, values_tile(value), fault);
    bool exponent = number && rest.size == 0 && value <= VALUES_MAX_TILE;
    return REJECT(fault, "%s is not a tile: a power of two from 2 to 2^%d, or 0%s",
                  quote(word).string, VALUES_MAX_TILE,
                  exponent ? "; for a board of exponents use cells=" : "");
}

/* Values with blanks or a comma between them. */
static bool read_list(Text text, Tiles *tiles, Fault *fault) {
    for (bool more = true; more;) {
        more = text_find(text, ',') < text.size;
        Text part = text_trim(text_take_until(&text, ','));
        if (part.size == 0) return REJECT(fault, "the board has a blank for a cell; write 0");
        while (part.size > 0)
            if (!read_value(text_take_word(&part), tiles, fault)) return false;
    }
    return true;
}

static bool read_row(Text text, Tiles *tiles, Fault *fault) {
    int before = tiles->count;
    if (!read_list(text, tiles, fault)) return false;
    if (tiles->rows > 0 && tiles->count - before != before / tiles->rows)
        return REJECT(fault, "the board's rows differ in length: %d cells, then %d",
                      before / tiles->rows, tiles->count - before);
    tiles->rows++;
    return true;
}

/* The bracket that closes the one that the text starts with, or 0. */
static char closing_bracket(Text text) {
    return (char)(text_take(&text, "[") ? ']' : text_take(&text, "(") ? ')' : 0);
}

static bool read_bracketed_rows(Text text, Tiles *tiles, Fault *fault) {
    do {
        text = text_skip_blanks(text);
        size_t end = closing_bracket(text) ? text_find(text, closing_bracket(text)) : text.size;
        if (end == text.size)
            return REJECT(fault, "the board needs a row in brackets at %s", quote(text).string);
        if (!read_row(text_from(text_head(text, end), 1), tiles, fault)) return false;
        text = text_skip_blanks(text_from(text, end + 1));
    } while (text_take(&text, ",") || text.size > 0);
    return true;
}

static bool read_slashed_rows(Text text, Tiles *tiles, Fault *fault) {
    while (text_find(text, '/') < text.size)
        if (!read_row(text_take_until(&text, '/'), tiles, fault)) return false;
    return (tiles->rows > 0 ? read_row : read_list)(text, tiles, fault);
}

/* Drops the outer brackets, and the `array(..., dtype=...)` that NumPy may put around them. */
static Text unwrap(Text text) {
    text = text_trim(text);
    if (text_take(&text, "array("))
        while (text.size > 0 && text.bytes[text.size - 1] != ']')
            text.size--;
    if (!closing_bracket(text) || text.bytes[text.size - 1] != closing_bracket(text)) return text;
    return text_trim(text_from(text_head(text, text.size - 1), 1));
}

bool notation_read_values(Text text, CoreBoard *board, Fault *fault) {
    Tiles tiles = {0};
    text = unwrap(text);
    return (closing_bracket(text) ? read_bracketed_rows : read_slashed_rows)(text, &tiles, fault) &&
           to_board(&tiles, board, fault);
}

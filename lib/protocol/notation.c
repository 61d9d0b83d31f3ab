/* Boards and move lists as text.
 *
 * Boards are pasted from many languages, and one scanner reads them all. It takes numbers, with
 * blanks or commas between them, and ends a row at each slash or bracket. The exception is a call,
 * such as `array(...)` or `np.int64(2)`: its name, its brackets and all but its first argument are
 * skipped. */
#include "protocol/notation.h"

CoreTile notation_tile(uint64_t value) {
    for (int tile = 1; tile <= NOTATION_MAX_TILE; tile++)
        if (value == UINT64_C(1) << tile) return (CoreTile)tile;
    return 0;
}

/* ---- Boards ---- */

typedef struct {
    bool exponents;
    CoreTile cells[CORE_MAX_CELLS];
    int count, rows, in_rows; /* `in_rows` of the cells are in rows that have ended */
    int depth, row_depth;     /* how many lists are open, now and around those rows */
} Grid;

/* Reads `2048`, `2048.0` or `2.048e+03`, if it is a small whole number. strtod would round. */
static bool read_whole_number(Text word, uint64_t *value) {
    uint64_t power = 0;
    if (!text_take_number(&word, value) || *value > UINT32_MAX) return false;
    Text fraction = text_take(&word, ".") ? text_take_digits(&word) : (Text){0};
    if ((text_take(&word, "e+") || text_take(&word, "e")) && !text_take_number(&word, &power))
        return false;
    while (fraction.size > 0 && fraction.bytes[fraction.size - 1] == '0')
        fraction.size--;
    if (word.size > 0 || power > 9 || fraction.size > power) return false;
    for (size_t i = 0; i < power; i++)
        *value = *value * 10 + (uint64_t)(i < fraction.size ? fraction.bytes[i] - '0' : 0);
    return true;
}

static bool add_cell(Grid *grid, Text word, bool digit, Fault *fault) {
    uint64_t value = 0;
    bool whole = digit ? text_to_number(word, 36, &value)
                       : text_is(word, ".") || read_whole_number(word, &value);
    bool exponent = whole && value <= NOTATION_MAX_TILE,
         tile = whole && (!value || notation_tile(value));
    if (grid->exponents && !exponent)
        return REJECT(fault, "%s is not an exponent: 0 to 30, or as one digit 0 to u%s",
                      quote(word).string, tile && !digit ? "; for tile values use board=" : "");
    if (!grid->exponents && !tile)
        return REJECT(fault, "%s is not a tile: a power of two from 2 to 2^30, or 0%s",
                      quote(word).string, exponent ? "; for a board of exponents use cells=" : "");
    if (grid->count == CORE_MAX_CELLS) return REJECT(fault, "the board has more than 64 cells");
    grid->cells[grid->count++] = grid->exponents ? (CoreTile)value : notation_tile(value);
    return true;
}

/* Makes a row of the cells that are in none yet, if there are any. */
static bool end_row(Grid *grid, Fault *fault) {
    int length = grid->count - grid->in_rows;
    if (length == 0) return true;
    if (grid->rows > 0 && grid->depth != grid->row_depth)
        return REJECT(fault, "the board has cells beside a row in brackets");
    if (grid->rows > 0 && length != grid->in_rows / grid->rows)
        return REJECT(fault, "the board's rows differ in length: %d cells, then %d",
                      grid->in_rows / grid->rows, length);
    grid->rows++;
    grid->in_rows = grid->count;
    grid->row_depth = grid->depth;
    return true;
}

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

/* Takes a word, or else one punctuation mark. It is empty at the end. */
static Text take_token(Text *rest) {
    Text token = text_head(*rest = text_skip_blanks(*rest), 0);
    for (; rest->size && !text_blank_size(*rest) && !is_one_of(*rest->bytes, "[]()/,");
         token.size++)
        *rest = text_from(*rest, 1);
    if (token.size == 0 && rest->size > 0) *rest = text_from(*rest, ++token.size);
    return token;
}

static bool read_grid(Grid *grid, Text rest, Fault *fault) {
    uint64_t calls = 0; /* a stack with a bit for each open bracket: 1 for a call, 0 for a list */
    char last = ',';    /* how the token before this one began */
    for (Text token; (token = take_token(&rest)).size > 0; last = token.bytes[0]) {
        char first = text_lower(token.bytes[0]);
        if (is_one_of(first, ",/") && is_one_of(last, ",/[(")) break;
        if (is_one_of(first, "[]()/")) {
            if (!(first == ')' && calls & 1) && !end_row(grid, fault)) return false;
            grid->depth += is_one_of(first, "[(") - (is_one_of(first, "])") && !(calls & 1));
            calls = is_one_of(first, "[(") ? calls << 1 : calls >> (first != '/');
        } else if (last == ',' && calls & 1) { /* the rest of a call: `shape=(4, 4), dtype=int8)` */
            for (int open = 1; open > 0 && rest.size > 0; rest = text_from(rest, 1))
                open += (rest.bytes[0] == '(') - (rest.bytes[0] == ')');
            calls >>= 1;
        } else if (first >= 'a' && first <= 'z' && text_take(&rest, "(")) {
            calls = calls << 1 | 1;
        } else if (first != ',' && !add_cell(grid, token, false, fault)) {
            return false;
        }
    }
    if (is_one_of(last, ",/[(")) return REJECT(fault, "the board has a blank for a cell; write 0");
    return grid->depth ? REJECT(fault, "the board's brackets do not pair up")
                       : end_row(grid, fault);
}

/* Gives the cells their shape, which must agree with a size that was asked for. */
static bool to_board(const Grid *grid, CoreBoard *board, Fault *fault) {
    int rows = grid->rows > 1 || grid->row_depth > 1 ? grid->rows : board->rows;
    if (rows == 0) {
        while (rows * rows < grid->count)
            rows++;
        if (rows < CORE_MIN_SIDE || rows * rows != grid->count)
            return REJECT(fault, "%d cells make no square board; give size=RxC too", grid->count);
    }
    int columns = grid->count / rows;
    if (board->rows && (rows != board->rows || grid->count != core_cell_count(board)))
        return REJECT(fault, "size is %dx%d, but the board has another shape (%d cells)",
                      board->rows, board->columns, grid->count);
    if (rows < CORE_MIN_SIDE || rows > CORE_MAX_SIDE || columns < CORE_MIN_SIDE ||
        columns > CORE_MAX_SIDE)
        return REJECT(fault, "the board is %dx%d, but each side must be from %d to %d", rows,
                      columns, CORE_MIN_SIDE, CORE_MAX_SIDE);
    *board = (CoreBoard){.rows = (uint8_t)rows, .columns = (uint8_t)columns};
    memcpy(board->cells, grid->cells, sizeof board->cells);
    return core_max_tile(board) > 0 || REJECT(fault, "the board needs at least one tile");
}

static bool is_one_word(Text text) { return take_token(&text).size > 0 && text.size == 0; }

bool notation_read_board(Text text, CoreBoard *board, Fault *fault) {
    if (is_one_word(text))
        return REJECT(fault,
                      "board takes tile values, as in 2,0/0,4; for a digit a cell use cells=");
    Grid grid = {0};
    return read_grid(&grid, text, fault) && to_board(&grid, board, fault);
}

bool notation_read_cells(Text text, CoreBoard *board, Fault *fault) {
    Grid grid = {.exponents = true};
    bool digits = is_one_word(text);
    for (size_t i = 0; digits && i < text.size; i++)
        if (!add_cell(&grid, (Text){text.bytes + i, 1}, true, fault)) return false;
    return (digits || read_grid(&grid, text, fault)) && to_board(&grid, board, fault);
}

/* ---- Moves ---- */

const uint8_t notation_letter_codes[256] = {
    ['L'] = 1 + CORE_LEFT, ['R'] = 1 + CORE_RIGHT, ['U'] = 1 + CORE_UP, ['D'] = 1 + CORE_DOWN,
    ['l'] = 1 + CORE_LEFT, ['r'] = 1 + CORE_RIGHT, ['u'] = 1 + CORE_UP, ['d'] = 1 + CORE_DOWN,
};

const char *notation_direction_name(CoreDirection direction) {
    static const char names[CORE_DIRECTIONS][sizeof "right"] = {"left", "right", "up", "down"};
    return names[direction];
}

static bool take_direction(Text *text, CoreDirection *direction) {
    unsigned code = text->size ? notation_letter_codes[(uint8_t)text->bytes[0]] : 0;
    if (code == 0) return false;
    *direction = (CoreDirection)(code - 1);
    if (!text_take(text, notation_direction_name(*direction))) *text = text_from(*text, 1);
    return true;
}

bool notation_read_direction(Text word, CoreDirection *direction) {
    return take_direction(&word, direction) && word.size == 0;
}

static bool reject_direction(Text rest, Fault *fault) {
    Text word = text_take_word(&rest);
    char first = text_lower(word.bytes[0]);
    bool other_convention = text_is_digit(first) || first == 'w' || first == 'a' || first == 's';
    return REJECT(
        fault, "%s is not a move; %suse L, R, U, D or left, right, up, down", quote(word).string,
        other_convention ? "digits and WASD mean different things in different programs, so " : "");
}

/* Takes `ROW,COLUMN:TILE`. The whole move starts at `move`, for messages. */
static bool take_spawn(Text *list, Text move, const CoreBoard *board, CoreSpawn *spawn,
                       Fault *fault) {
    uint64_t row, column, value;
    if (!text_take_number(list, &row) || !text_take(list, ",") ||
        !text_take_number(list, &column) || !text_take(list, ":") ||
        !text_take_number(list, &value))
        return REJECT(fault, "%s is not a forced spawn; write L@ROW,COLUMN:TILE, such as L@1,2:4",
                      quote(text_take_word(&move)).string);
    move.size -= list->size;
    if (row >= board->rows || column >= board->columns)
        return REJECT(fault, "%s spawns off the board, whose cells are 0,0 to %d,%d",
                      quote(move).string, board->rows - 1, board->columns - 1);
    if (value != 2 && value != 4)
        return REJECT(fault, "%s must spawn a 2 or a 4", quote(move).string);
    *spawn = (CoreSpawn){(CoreCell)(row * board->columns + column), (CoreTile)(value / 2)};
    return true;
}

ListEvent notation_take_any_move(Text *list, const CoreBoard *board, Move *move, Fault *fault) {
    do {
        Text word = text_skip_blanks(*list);
        bool comment = word.size < list->size && text_take(&word, "#");
        if (comment || word.size == 0) return LIST_END;
        *list = word;
    } while (text_take(list, ","));

    Text start = *list;
    *move = (Move){0};
    bool good = take_direction(list, &move->direction) || reject_direction(start, fault);
    if (good && text_take(list, "@")) good = take_spawn(list, start, board, &move->forced, fault);
    return good ? LIST_MOVE : LIST_BAD;
}

size_t notation_write_move(Move move, const CoreBoard *board, char out[NOTATION_MAX_MOVE_SIZE]) {
    out[0] = NOTATION_LETTERS[move.direction];
    if (!move.forced.tile) return 1;
    out[1] = '@';
    out[2] = (char)('0' + move.forced.cell / board->columns);
    out[3] = ',';
    out[4] = (char)('0' + move.forced.cell % board->columns);
    out[5] = ':';
    out[6] = (char)('0' + core_value(move.forced.tile));
    return NOTATION_MAX_MOVE_SIZE;
}

/* ---- Stored games ---- */

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint32_t notation_checksum(Text text) {
    uint64_t hash = text.size;
    size_t odd = text.size % 8;
    for (size_t at = 0; at < text.size - odd; at += 8)
        hash = stir(hash, bytes_load(text.bytes + at));
    /* The last word is the odd bytes, padded with zeros. */
    return (uint32_t)stir(hash, bytes_load(text.bytes + text.size - 8) >> 8 >> 8 * (7 - odd));
}

/* Reads and writes move lists. A move is a letter, a name or an arrow, and may be followed by a
 * forced spawn. Blanks and commas between moves are optional. */
#include "protocol/notation.h"

const uint8_t notation_letter_codes[256] = {
    ['L'] = 1 + CORE_LEFT, ['R'] = 1 + CORE_RIGHT, ['U'] = 1 + CORE_UP, ['D'] = 1 + CORE_DOWN,
    ['l'] = 1 + CORE_LEFT, ['r'] = 1 + CORE_RIGHT, ['u'] = 1 + CORE_UP, ['d'] = 1 + CORE_DOWN,
};

const char *notation_direction_name(CoreDirection direction) {
    static const char names[CORE_DIRECTIONS][sizeof "right"] = {"left", "right", "up", "down"};
    return names[direction];
}

/* Takes a Unicode arrow, plain or heavy. A phone may follow it with a variation selector (U+FE0F or
 * U+FE0E), which asks for the emoji or the text style. The selector is taken too. */
static bool take_arrow(Text *text, CoreDirection *direction) {
    static const uint32_t arrows[][CORE_DIRECTIONS] = {{0x2190, 0x2192, 0x2191, 0x2193},
                                                       {0x2B05, 0x27A1, 0x2B06, 0x2B07},
                                                       {0x2B05, 0x2B95, 0x2B06, 0x2B07}};
    uint32_t character = 0;
    size_t size = text->size ? unicode_decode(*text, &character) : 0;
    for (size_t kind = 0; kind < COUNT_OF(arrows) && size > 0; kind++)
        for (*direction = CORE_LEFT; *direction <= CORE_DOWN; ++*direction) {
            if (character != arrows[kind][*direction]) continue;
            *text = text_from(*text, size);
            if (!text_take(text, "\xEF\xB8\x8F")) text_take(text, "\xEF\xB8\x8E");
            return true;
        }
    return false;
}

static bool take_direction(Text *text, CoreDirection *direction) {
    unsigned code = text->size ? notation_letter_codes[(uint8_t)text->bytes[0]] : 0;
    if (code == 0) return take_arrow(text, direction);
    *direction = (CoreDirection)(code - 1);
    if (!text_take(text, notation_direction_name(*direction))) *text = text_from(*text, 1);
    return true;
}

bool notation_read_direction(Text word, CoreDirection *direction) {
    return take_direction(&word, direction) && word.size == 0;
}

static bool has_only(Text word, const char *bytes) {
    for (size_t i = 0; i < word.size; i++)
        if (!word.bytes[i] || !strchr(bytes, text_lower(word.bytes[i]))) return false;
    return true;
}

/* Reading failed somewhere inside a word, perhaps after it took the first letters for moves. The
 * message therefore quotes the whole word. If the mistake lies far into a long word, the quotation
 * may be cut off before it, so the message also says where the list goes wrong. */
bool notation_reject_move(Text list, Text rest, Fault *fault) {
    Text word;
    do
        word = text_take_word(&list);
    while (list.size >= rest.size);
    size_t good = (size_t)(rest.bytes - word.bytes);
    if (good >= QUOTE_SHOWN / 2)
        return REJECT(fault, "%s is not a list of moves: it goes wrong at %s", quote(word).string,
                      quote(text_take_word(&rest)).string);
    bool other_convention = has_only(word, "wasd,") || has_only(word, "0123456789,lrud");
    return REJECT(
        fault, "%s is not a move; %suse L, R, U, D or left, right, up, down", quote(word).string,
        other_convention ? "digits and WASD mean different things in different programs, so " : "");
}

/* Takes `ROW,COLUMN:TILE`. `move` is the list from the start of this move, for quoting in
 * messages. */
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
    /* Skip blanks and commas. A `#` after a blank starts a comment, which ends the list. */
    do {
        Text word = text_skip_blanks(*list);
        bool comment = word.size < list->size && text_take(&word, "#");
        if (comment || word.size == 0) return LIST_END;
        *list = word;
    } while (text_take(list, ","));

    Text start = *list;
    *move = (Move){0};
    if (!take_direction(list, &move->direction)) return LIST_NO_MOVE;
    bool good = !text_take(list, "@") || take_spawn(list, start, board, &move->forced, fault);
    return good ? LIST_MOVE : LIST_BAD_SPAWN;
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

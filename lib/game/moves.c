#include "game/moves.h"

#include "fast/move4.h"

const uint8_t moves_by_letter[256] = {
    ['L'] = 1 + CORE_LEFT, ['R'] = 1 + CORE_RIGHT, ['U'] = 1 + CORE_UP, ['D'] = 1 + CORE_DOWN,
    ['l'] = 1 + CORE_LEFT, ['r'] = 1 + CORE_RIGHT, ['u'] = 1 + CORE_UP, ['d'] = 1 + CORE_DOWN,
};

const char *moves_name(CoreDirection direction) {
    static const char names[CORE_DIRECTIONS][sizeof "right"] = {"left", "right", "up", "down"};
    return names[direction];
}

static bool take_direction(Text *text, CoreDirection *direction) {
    unsigned letter = text->size ? moves_by_letter[(uint8_t)text->bytes[0]] : 0;
    if (letter == 0) return false;
    *direction = (CoreDirection)(letter - 1);
    if (!text_take(text, moves_name(*direction))) *text = text_from(*text, 1);
    return true;
}

bool moves_direction(Text word, CoreDirection *direction) {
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

MovesEvent moves_take_spelled(Text *list, const CoreBoard *board, Move *move, Fault *fault) {
    do {
        Text word = text_skip_blanks(*list);
        bool comment = word.size < list->size && text_take(&word, "#");
        if (comment || word.size == 0) return MOVES_END;
        *list = word;
    } while (text_take(list, ","));

    Text start = *list;
    *move = (Move){0};
    bool good = take_direction(list, &move->direction) || reject_direction(start, fault);
    if (good && text_take(list, "@")) good = take_spawn(list, start, board, &move->forced, fault);
    return good ? MOVES_MOVE : MOVES_BAD;
}

bool moves_replay(CoreGame *game, Text letters) {
    for (size_t i = 0; i < letters.size; i++) {
        unsigned letter = moves_by_letter[(uint8_t)letters.bytes[i]];
        if (letter == 0 || !move4_play(game, (CoreDirection)(letter - 1))) return false;
    }
    return true;
}

size_t moves_write(Move move, const CoreBoard *board, char out[MOVES_FORCED_SIZE]) {
    out[0] = MOVES_LETTERS[move.direction];
    if (!move.forced.tile) return 1;
    out[1] = '@';
    out[2] = (char)('0' + move.forced.cell / board->columns);
    out[3] = ',';
    out[4] = (char)('0' + move.forced.cell % board->columns);
    out[5] = ':';
    out[6] = (char)('0' + core_value(move.forced.tile));
    return MOVES_FORCED_SIZE;
}

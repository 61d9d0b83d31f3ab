#include "replay/advice.h"

#include "replay/file.h"
#include "replay/picture.h"

#include <stdlib.h>

enum { DIGITS_A_VALUE = 6, MILLION = 1000000 };

bool advice_may_vary(const Advice *advice, Text name) {
    /* A depth is only a wish, but the games that were asked for are played. */
    if (text_is(name, "games") && words_find(words_before_comment(advice->line), name).size > 0)
        return false;
    return commands_let_vary(advice->command, name);
}

/* ---- Numbers and words ---- */

/* A number is at most that of another field of its line, or else a constant. */
static const struct {
    const char *name, *other;
    uint64_t most;
} bounds[] = {
    {"agreed", "moves", 0},   {"inaccuracies", "moves", 0}, {"mistakes", "moves", 0},
    {"blunders", "moves", 0}, {"games", "moves", 0},        {"reached", "games", 0},
    {"low", "chance", 0},     {"chance", "high", 0},        {"high", NULL, MILLION},
    {"accuracy", NULL, 1000}, {"unjudged", "moves", 0},
};

static bool is_count(Text line, Text name, Text value) {
    uint64_t number;
    if (text_is(name, "luck")) text_take(&value, "-");
    if (!text_to_number(value, 10, &number)) return false;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        uint64_t most = bounds[i].most;
        if (text_is(name, bounds[i].name) &&
            (!bounds[i].other || text_to_number(words_field(line, bounds[i].other), 10, &most)))
            return number <= most;
    }
    return true;
}

static bool is_made_of(Text text, const char *characters) {
    for (size_t i = 0; i < text.size; i++)
        if (text_find(text_of(characters), text.bytes[i]) == strlen(characters)) return false;
    return text.size > 0;
}

/* ---- Moves and boards ---- */

/* Whether the letter is one of the moves, or is `-` when there are none. */
static bool is_among(char letter, unsigned moves) {
    return moves ? moves >> text_find(text_of(NOTATION_LETTERS), letter) & 1 : letter == '-';
}

static bool is_move(Text value, unsigned moves) {
    return value.size == 0 ? moves == 0 : value.size == 1 && is_among(value.bytes[0], moves);
}

static bool has_board(Text line, const CoreBoard *board) {
    Picture picture = picture_of_field(line);
    bool same =
        !picture.invalid && picture.rows == board->rows && picture.columns == board->columns;
    uint64_t tile;
    for (int at = 0; same && at < core_cell_count(board); at++)
        same = text_to_number(picture.cells[at / board->columns][at % board->columns], 10, &tile) &&
               tile == core_value(board->cells[at]);
    return same;
}

/* A letter for each of the boards that the command gives, or else for each lane. */
static bool are_moves(const Advice *advice, Text letters) {
    Option cells = {.name = "cells"}, size = {.name = "size"};
    Option four = {.name = "four"}, depth = {.name = "depth"};
    Interpreter *engine = advice->engine;
    CoreRules rules = core_classic_rules();
    Text arguments = advice->line;
    Expansion boards;
    Fault fault;
    text_take_word(&arguments);
    if (!options_parse(arguments, (Option *[]){&cells, &size, &four, &depth, NULL}, 0, &fault) ||
        !options_rules(&size, &four, &rules, &fault) ||
        !(options_given(&cells)
              ? batch_expand_digits(cells.value, rules, interpreter_kernel(engine), &boards, &fault)
              : engine->batch && batch_expand(engine->batch, &boards, &fault)))
        return false;
    Text legal = boards.text.legal;
    bool sound = letters.size == legal.size;
    for (size_t i = 0; sound && i < legal.size; i++)
        sound = is_among(letters.bytes[i],
                         (unsigned)text_find(text_of("0123456789abcdef"), legal.bytes[i]));
    free(boards.memory);
    return sound;
}

/* ---- Lines ---- */

/* `turn` is the position that the line is about, and what was played there. */
static bool field_is_sound(const Advice *advice, Text line, Text word, const GameTurn *turn) {
    Text name = words_name(word), value = words_value(word), string = words_unquoted(value);
    bool closes = words_kind(line).size == 0, json = words_of(line).json;
    if (name.size == 0 || words_find(line, name).bytes != word.bytes) return false;
    if (closes && text_is(name, "move") && words_field(line, "value").size > 0)
        return are_moves(advice, string);
    if (closes && text_is(name, "value"))
        return is_made_of(string, "0123456789abcdef") &&
               string.size == CORE_DIRECTIONS * DIGITS_A_VALUE *
                                  words_unquoted(words_field(line, "move")).size;
    if (text_is(name, "unitless"))
        return is_made_of(string, "01") &&
               string.size == words_unquoted(words_field(line, "move")).size;

    const CoreBoard *board = &turn->before.board;
    CoreDirections legal = core_legal(board);
    CoreDirection direction;
    if (text_is(name, "best") || (closes && text_is(name, "move")))
        return value.size > 0 && is_move(string, legal);
    if (text_is(name, "played")) return is_move(string, 1U << turn->played);
    if (text_is(name, "board")) return has_board(line, board);
    if (text_is(name, "unit") || text_is(name, "grade"))
        return is_made_of(string, "abcdefghijklmnopqrstuvwxyz");
    bool is_none = text_is(value, json ? "null" : "-");
    if (is_none && (text_is(name, "accuracy") || text_is(name, "luck") ||
                    (!closes && (text_is(name, "value") || text_is(name, "loss")))))
        return true; /* where values have no unit */
    if (notation_read_direction(name, &direction) && !(legal >> direction & 1)) return is_none;
    bool is_number = commands_let_vary(advice->command, name) || text_is(name, "games");
    return !is_number || is_count(line, name, value);
}

bool advice_is_sound(const Advice *advice, Text line, Text *word) {
    Game *game = advice->engine->game;
    GameTurn turn = {.before = game ? game->now.core : core_new(core_classic_rules(), 0)};
    Words words = words_of(line);
    Text kind = words_kind(line), first = words_take(&words);
    Text move = words_find(line, text_of("move"));

    /* In a data line, `move` numbers an earlier move. One that may come and go needs it. */
    if (kind.size > 0 && (move.size > 0 || advice_may_vary(advice, kind))) {
        uint64_t number;
        *word = move.size > 0 ? move : first;
        if (!text_to_number(words_value(move), 10, &number) || number >= turn.before.moves)
            return false;
        turn = game_turn(game, number);
    }
    while ((*word = words_take(&words)).size > 0)
        if (!field_is_sound(advice, line, *word, &turn)) return false;
    return true;
}

/* ---- Fields that follow from others ---- */

/* 0 if the field is missing, or is no number. */
static uint64_t number_in(Text line, const char *name) {
    uint64_t number;
    return text_to_number(words_field(line, name), 10, &number) ? number : 0;
}

/* Each board's letter must have the highest of its values, which a hint has in fields and
 * `evaluate` in hex digits. */
static bool picks_best(Text line) {
    Text letters = words_unquoted(words_field(line, "move"));
    Text digits = words_unquoted(words_field(line, "value"));
    uint64_t fields[CORE_DIRECTIONS];
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++)
        fields[direction] = number_in(line, notation_direction_name(direction));
    for (size_t board = 0; board < letters.size; board++) {
        uint64_t best = 0, picked = 0;
        for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
            uint64_t value = fields[direction];
            if (digits.size >= DIGITS_A_VALUE) {
                text_to_number(text_head(digits, DIGITS_A_VALUE), 16, &value);
                digits = text_from(digits, DIGITS_A_VALUE);
            }
            if (value > best) best = value;
            if (letters.bytes[board] == NOTATION_LETTERS[direction]) picked = value;
        }
        if (picked < best) return false;
    }
    return true;
}

const char *advice_find_contradiction(Text line) {
    uint64_t games = number_in(line, "games"), chance = number_in(line, "chance");
    if (words_kind(line).size > 0)
        return text_equals(words_field(line, "played"), words_field(line, "best")) &&
                       number_in(line, "loss") > 0
                   ? "loss"
                   : NULL;
    if (games > 0 && chance != (number_in(line, "reached") * MILLION + games / 2) / games)
        return "chance";
    return picks_best(line) ? NULL : "move";
}

#include "arena/row.h"

#include "arena/sheet.h"
#include "game/game.h"
#include "game/moves.h"
#include "protocol/values.h"

#include <inttypes.h>

const char *const row_column_names[ROW_COLUMNS] = {"bot", "seed",  "size", "four", "score",
                                                   "max", "moves", "end",  "play"};

/* ---- Reading ---- */

typedef struct {
    const CsvRow *row;
    const RowLayout *layout;
    Fault *fault;
    RowColumn column; /* the latest that was looked at */
    RowColumn doubt;  /* one whose number only the moves can confirm, or ROW_COLUMNS */
} Reading;

static Option cell(Reading *reading, RowColumn column) {
    reading->column = column;
    return (Option){row_column_names[column],
                    csv_cell(reading->row, reading->layout->places[column])};
}

static bool reject_rounded(Reading *reading, RowColumn column) {
    Option option = cell(reading, column);
    return REJECT(reading->fault,
                  "%s %s seems to have been rounded by a spreadsheet; use the original file, or "
                  "import that column as text",
                  option.name, quote(option.value).string);
}

static bool read_number(Reading *reading, RowColumn column, uint64_t max, uint64_t *number) {
    Option option = cell(reading, column);
    SheetNumber form = sheet_number(option.value, number);
    bool long_seed = column == ROW_SEED &&
                     (form == SHEET_TOO_LARGE || (form == SHEET_DOUBTFUL && *number > UINT32_MAX));
    if (long_seed) return reject_rounded(reading, column);
    if (form == SHEET_DOUBTFUL) reading->doubt = column;
    return (form <= SHEET_DOUBTFUL && *number <= max) ||
           REJECT(reading->fault, "%s must be a whole number from 0 to %" PRIu64 ", not %s",
                  option.name, max, quote(option.value).string);
}

static bool read_max(Reading *reading, CoreTile *max) {
    uint64_t value;
    if (!read_number(reading, ROW_MAX, UINT64_MAX, &value)) return false;
    for (*max = 1; *max < 63; ++*max)
        if (value == core_value(*max)) return true;
    return REJECT(reading->fault, "max must be a tile, not %" PRIu64, value);
}

static bool read_bot(Reading *reading, Text *bot) {
    *bot = sheet_unguard(cell(reading, ROW_BOT).value);
    if (reading->row->cells[reading->layout->places[ROW_BOT]].dropped > 0)
        return REJECT(reading->fault, "the bot's name is longer than %d bytes", CSV_KEPT_SIZE);
    return bot->size > 0 || REJECT(reading->fault, "the bot has no name");
}

static bool read_figures(Reading *reading, Result *result) {
    uint64_t four, moves;
    int ending = 0;
    *result = (Result){.rules = core_classic_rules()};
    Option size = cell(reading, ROW_SIZE);
    if (!values_rules(&size, &(Option){0}, &result->rules, reading->fault) ||
        !read_number(reading, ROW_SEED, UINT64_MAX, &result->seed) ||
        !read_number(reading, ROW_FOUR, 100, &four) ||
        !read_number(reading, ROW_SCORE, SHEET_LONG_NUMBER, &result->score) ||
        !read_number(reading, ROW_MOVES, GAME_MAX_LIST_SIZE, &moves) ||
        !read_max(reading, &result->max))
        return false;
    Option end = cell(reading, ROW_END);
    if (!values_choice(&end, tally_endings, &ending, reading->fault)) return false;
    result->rules.four = (uint8_t)four;
    result->moves = (uint32_t)moves;
    result->ending = (uint8_t)ending;
    return true;
}

/* Of a list that was cut short, by the reader or by a spreadsheet, it checks what there is. */
static bool replays(const Result *result, Text play) {
    CoreGame game = core_new(result->rules, result->seed);
    if (!moves_replay(&game, play)) return false;
    if (game.moves < result->moves) return play.size >= SHEET_LONG_CELL;
    return game.moves == result->moves && game.score == result->score &&
           core_max_tile(&game.board) == result->max &&
           (core_state(&game) == CORE_OVER) == (result->ending == ENDING_OVER);
}

/* Whether the input ends in this column's cell, which may then be only a part of what it was. */
static bool ends_in(const Reading *reading, RowColumn column) {
    return !reading->row->ended && reading->layout->places[column] == reading->row->count - 1;
}

static RowState confirm(Reading *reading, const Result *result) {
    const CsvRow *row = reading->row;
    Text play = cell(reading, ROW_PLAY).value;
    if (ends_in(reading, ROW_PLAY) && !text_is(play, "-") &&
        play.size + row->cells[row->count - 1].dropped < result->moves)
        return ROW_TORN;
    if (text_is(play, "-")) play.size = 0;
    bool has_moves = play.size > 0;
    if (has_moves && replays(result, play)) return ROW_SOUND;

    for (RowColumn column = ROW_SEED; has_moves && column < ROW_END; column++)
        if (ends_in(reading, column)) return ROW_TORN;
    if (has_moves && result->seed >= SHEET_LONG_NUMBER) reading->doubt = ROW_SEED;
    if (reading->doubt == ROW_COLUMNS) return has_moves ? ROW_UNCONFIRMED : ROW_SOUND;
    reject_rounded(reading, reading->doubt);
    return ROW_BAD;
}

static bool has_wrong_width(const CsvRow *row, const RowLayout *layout) {
    for (int column = 0; column < ROW_COLUMNS; column++)
        if (layout->places[column] >= row->count) return true;
    for (int place = layout->width; place < row->count; place++)
        if (csv_cell(row, place).size > 0) return true;
    return false;
}

RowState row_read(const CsvRow *row, const RowLayout *layout, Text *bot, Result *result,
                  Fault *fault) {
    if (row->open) return ROW_TORN;
    if (has_wrong_width(row, layout)) {
        if (!row->ended && row->count < layout->width) return ROW_TORN;
        fault_set(fault, FAULT_BAD_ARGUMENT, "the header has %d cells, but the row at %s has %d",
                  layout->width, quote(csv_cell(row, 0)).string, row->count);
        return ROW_BAD;
    }
    Reading reading = {row, layout, fault, .doubt = ROW_COLUMNS};
    if (read_bot(&reading, bot) && read_figures(&reading, result)) return confirm(&reading, result);
    return ends_in(&reading, reading.column) ? ROW_TORN : ROW_BAD;
}

/* ---- Writing ---- */

static void put_bot(Text bot, Buffer *out) {
    Buffer guarded = {0};
    if (sheet_needs_guard(bot)) buffer_add(&guarded, text_of("'"));
    buffer_add(&guarded, bot);
    csv_put(out, buffer_text(&guarded));
    out->failed |= guarded.failed;
    buffer_free(&guarded);
}

void row_write(const RowLayout *layout, char separator, Text bot, const Result *result, Text play,
               Buffer *out) {
    const CoreRules rules = result->rules;
    for (int place = 0; place < layout->width; place++) {
        RowColumn column = ROW_BOT;
        while (column < ROW_COLUMNS && layout->places[column] != place)
            column++;
        if (place > 0) buffer_add(out, (Text){&separator, 1});
        switch (column) {
        case ROW_BOT: put_bot(bot, out); break;
        case ROW_SEED: buffer_printf(out, "%" PRIu64, result->seed); break;
        case ROW_SIZE: buffer_printf(out, "%dx%d", rules.rows, rules.columns); break;
        case ROW_FOUR: buffer_printf(out, "%d", rules.four); break;
        case ROW_SCORE: buffer_printf(out, "%" PRIu64, result->score); break;
        case ROW_MAX: buffer_printf(out, "%" PRIu64, core_value(result->max)); break;
        case ROW_MOVES: buffer_printf(out, "%" PRIu32, result->moves); break;
        case ROW_END: buffer_add(out, text_of(tally_endings[result->ending])); break;
        case ROW_PLAY: buffer_add(out, play.size > 0 ? play : text_of("-")); break;
        case ROW_COLUMNS: break; /* someone else's column stays empty */
        }
    }
}

/* A state file is the game's history (history.h), written out one page to a line:
 *
 *     # 2048-engine state, format 1
 *     seed=42 size=4x4 four=10 goal=2048                the arguments of `new`
 *     play=LDRU... cells=2173016502010001 score=980     128 moves, and the position after them
 *     play=LDR                                          the remaining moves
 *     undone=1                                          how many moves can be redone
 *     check=5f0c21d7                                    a checksum of all the lines above
 *
 * The positions are checkpoints, so loading replays at most one page. Replaying the whole of a long
 * game on a large board would take ten times as long as the engine takes to start.
 *
 * The price is that the checkpoints are trusted. Only the checksum finds damage to them. A file
 * that was forged with a correct checksum can give a game that was never played, but it can do no
 * other harm. */
#include "game/state.h"

#include "base/lines.h"
#include "game/setup.h"

#include <inttypes.h>

#define HEADER_START "# 2048-engine state, format "
#define HEADER HEADER_START "1"

_Static_assert(HISTORY_PAGE == 128, "the size of a page is part of the format");

/* ---- Writing ---- */

static void add_position(const CoreGame *position, Buffer *out) {
    char digits[CORE_MAX_CELLS];
    int count = core_cell_count(&position->board);
    for (int cell = 0; cell < count; cell++)
        digits[cell] = notation_digit(position->board.cells[cell]);
    buffer_add(out, text_of(" cells="));
    buffer_add(out, (Text){digits, (size_t)count});
    buffer_printf(out, " score=%" PRIu64, position->score);
}

/* Adds the arguments with which `new` starts the game. */
static void add_start(const Game *game, Buffer *out) {
    const CoreGame *start = &game->history.start;
    buffer_printf(out, "seed=%" PRIu64 " size=%dx%d four=%d goal=%" PRIu64, start->seed,
                  start->rules.rows, start->rules.columns, start->rules.four,
                  core_value(start->rules.goal));
    if (game_is_given(game)) add_position(start, out);
}

/* Adds the moves of the page that starts with move number `first`. */
static void add_moves(const Game *game, uint64_t first, Buffer *out) {
    char list[HISTORY_PAGE * NOTATION_MAX_MOVE_SIZE];
    uint64_t end = first + HISTORY_PAGE;
    if (end > game->history.length) end = game->history.length;
    buffer_add(out, (Text){list, game_write_moves(game, &first, end, list, sizeof list)});
}

void state_write(const Game *game, Buffer *out) {
    const History *history = &game->history;
    out->size = 0;
    buffer_add(out, text_of(HEADER "\n"));
    add_start(game, out);
    for (uint64_t first = 0; first < history->length; first += HISTORY_PAGE) {
        buffer_add(out, text_of("\nplay="));
        add_moves(game, first, out);
        if (first + HISTORY_PAGE > history->length) break;
        Position end = history_page_start(history, first + HISTORY_PAGE);
        add_position(&end.core, out);
    }
    buffer_printf(out, "\nundone=%" PRIu64 "\n", history->length - game->now.core.moves);
    if (!out->failed) buffer_printf(out, "check=%08" PRIx32 "\n", text_checksum(buffer_text(out)));
}

void state_write_commands(const Game *game, Buffer *out) {
    uint64_t length = game->history.length, undone = length - game->now.core.moves;
    buffer_add(out, text_of("new "));
    add_start(game, out);
    if (length > 0) buffer_add(out, text_of(" play="));
    for (uint64_t first = 0; first < length; first += HISTORY_PAGE)
        add_moves(game, first, out);
    if (undone > 0) buffer_printf(out, "\nundo %" PRIu64, undone);
    buffer_add(out, text_of("\n"));
}

/* ---- Reading ---- */

static bool damaged(const char *sign, Fault *fault) {
    return FAIL(fault, FAULT_IO, "it is damaged: %s", sign);
}

static bool check_header(Text text, Fault *fault) {
    Text line = text_take_until(&text, '\n');
    if (text_equals(line, text_of(HEADER))) return true;
    uint64_t format;
    if (text_take(&line, HEADER_START) && text_to_number(line, 10, &format) && format > 1)
        return FAIL(fault, FAULT_IO, "its format needs a newer 2048-engine");
    return FAIL(fault, FAULT_IO, "its first line is not '" HEADER "'");
}

/* Takes the last line off the text. Returns whether that line has the checksum of the rest. */
static bool take_checksum(Text *text) {
    size_t size = sizeof "check=01234567\n" - 1;
    if (text->size < sizeof HEADER + size) return false;
    text->size -= size;
    Text line = {text->bytes + text->size, size - 1};
    uint64_t check;
    return text_take(&line, "check=") && text_to_number(line, 16, &check) &&
           check == text_checksum(*text);
}

/* Reads a checkpoint's `cells` and `score`. */
static bool read_position(Text line, CoreGame *position) {
    /* No real game's tiles add up to more: 64 tiles of 2^30, and a 4 for every move. The limit
     * keeps a forged board from merging into a tile above 2^36, which replies cannot print. */
    const uint64_t largest_sum = (UINT64_C(1) << 36) + UINT64_C(4) * GAME_MAX_LIST_SIZE;
    size_t count = (size_t)core_cell_count(&position->board);
    if (!text_take(&line, "cells=") || line.size < count) return false;
    uint64_t sum = 0;
    for (size_t cell = 0; cell < count; cell++) {
        CoreTile tile = notation_digit_value(line.bytes[cell]);
        if (notation_digit(tile) != line.bytes[cell]) return false;
        position->board.cells[cell] = tile;
        sum += tile ? UINT64_C(1) << tile : 0;
    }
    line = text_from(line, count);
    return sum <= largest_sum && text_take(&line, " score=") &&
           text_to_number(line, 10, &position->score);
}

/* Adds one `play=` line to the history, without playing its moves. `end` keeps the count of the
 * moves so far, and receives the line's checkpoint. A line must have a checkpoint exactly if its
 * page is full, and only the last line may be shorter. */
static bool read_page(Text line, History *history, Position *end, Fault *fault) {
    Text list = text_take_until(&line, ' ');
    uint64_t first = end->core.moves, last = first + HISTORY_PAGE;
    bool full = line.size > 0;
    if (full && !read_position(line, &end->core)) return damaged("a position is wrong", fault);
    for (Move move; list.size > 0 && end->core.moves < last;) {
        if (notation_take_move(&list, &end->core.board, &move, fault) != LIST_MOVE) break;
        end->core.moves++;
        end->list_size += move.forced.tile ? NOTATION_MAX_MOVE_SIZE : 1;
        if (!history_add(history, move, end)) return OUT_OF_MEMORY(fault);
    }
    return (list.size == 0 && first % HISTORY_PAGE == 0 && full == (end->core.moves == last) &&
            end->list_size <= GAME_MAX_LIST_SIZE) ||
           damaged("a line of moves is wrong", fault);
}

bool state_read(Text text, Game *game, Fault *fault) {
    if (!check_header(text, fault)) return false;
    if (!take_checksum(&text)) return damaged("it was cut short or changed", fault);
    text_take_until(&text, '\n');

    Setup setup;
    if (!setup_read(text_take_until(&text, '\n'), &setup, fault) || setup.play.bytes)
        return damaged("its second line starts no game", fault);
    Position end = {.core = setup.start};
    game_start(game, &end.core);
    while (text_take(&text, "play="))
        if (!read_page(text_take_until(&text, '\n'), &game->history, &end, fault)) return false;

    uint64_t undone;
    if (!text_take(&text, "undone=") || !text_take_number(&text, &undone) || !text_is(text, "\n") ||
        undone > end.core.moves)
        return damaged("the count of undone moves is wrong", fault);
    game_seek(game, end.core.moves - undone);
    game->touched = false;
    return game->now.core.moves == end.core.moves - undone || damaged("a move is not legal", fault);
}

/* ---- Taking turns ---- */

static bool fail_with_errno(Fault *fault) {
    return FAIL(fault, FAULT_IO, "%s", errno == EINVAL ? "not an ordinary file" : strerror(errno));
}

/* Reads the file into `out` as UTF-8, with LF endings, no blank lines, and no blanks round a line.
 * That undoes what an editor or a version control system may have done to it. Reading stops at once
 * if the first line is wrong, since the path may name some other, huge, file. */
static bool read_lines(File file, Buffer *out, Fault *fault) {
    char piece[IO_CHUNK];
    Lines lines = {.limit = LINES_MAX_SIZE};
    bool read = true;
    Text line;
    out->size = 0;
    for (LinesEvent event; read && (event = lines_next(&lines, &line)) != LINES_END;) {
        if (event == LINES_NEED_INPUT) {
            ptrdiff_t size = file_read(file, piece, sizeof piece);
            read = size >= 0 || fail_with_errno(fault);
            if (read) lines_feed(&lines, (Text){piece, (size_t)size});
        } else if (event != LINES_LINE) {
            read = event == LINES_TOO_LONG ? damaged("a line is too long", fault)
                                           : OUT_OF_MEMORY(fault);
        } else if ((line = text_trim(line)).size > 0) {
            read = out->size > 0 || check_header(line, fault);
            buffer_add(out, line);
            buffer_add(out, text_of("\n"));
        }
    }
    lines_free(&lines);
    return read && (!out->failed || OUT_OF_MEMORY(fault));
}

/* Makes `fresh` the current text, by swapping the two buffers. Returns whether their texts
 * differ. */
static bool accept_fresh(StateFile *state) {
    Buffer old = state->text;
    state->text = state->fresh;
    state->fresh = old;
    return !text_equals(buffer_text(&state->text), buffer_text(&old));
}

StateEvent state_lock(StateFile *state, Game *game, Fault *fault) {
    state->locked = locked_open(&state->held, state->path) || fail_with_errno(fault);
    if (!state->locked || !read_lines(state->held.file, &state->fresh, fault)) return STATE_FAULT;
    if (!accept_fresh(state)) return STATE_SAME;
    if (state->text.size == 0) return STATE_EMPTIED;
    return state_read(buffer_text(&state->text), game, fault) ? STATE_LOADED : STATE_FAULT;
}

bool state_save(StateFile *state, Game *game, Fault *fault) {
    if (!game->touched) return true;
    game->touched = false;
    state_write(game, &state->fresh);
    if (state->fresh.failed) return OUT_OF_MEMORY(fault);
    return !accept_fresh(state) ||
           locked_replace(&state->held, state->text.bytes, state->text.size) ||
           fail_with_errno(fault);
}

void state_unlock(StateFile *state) {
    if (state->locked) locked_close(&state->held);
    state->locked = false;
}

void state_free(StateFile *state) {
    state_unlock(state);
    buffer_free(&state->text);
    buffer_free(&state->fresh);
}

#include "arena/bots.h"

#include "fast/move4.h"
#include "protocol/notation.h"
#include "protocol/options.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Built-in bots ---- */

bool bot_parse(const char *command, Bot *bot, Fault *fault) {
    Text name = text_trim(text_of(command));
    *bot = (Bot){BOT_PROGRAM, command, HINT_DEFAULT_DEPTH};
    if (name.size == 0) return REJECT(fault, "a bot's command is empty");
    if (!text_take(&name, "builtin:")) return true;

    bot->kind = text_is(name, "random")   ? BOT_RANDOM
                : text_is(name, "greedy") ? BOT_GREEDY
                                          : BOT_HINT;
    if (bot->kind != BOT_HINT || text_is(name, "hint")) return true;
    if (!text_take(&name, "hint:"))
        return REJECT(fault,
                      "%s is not a built-in bot; they are builtin:random, builtin:greedy, "
                      "builtin:hint and builtin:hint:DEPTH",
                      quote(text_of(command)).string);
    uint64_t depth = 0;
    if (!options_number(&(Option){"the depth of builtin:hint", name}, 1, HINT_MAX_DEPTH, &depth,
                        fault))
        return false;
    bot->depth = (int)depth;
    return true;
}

/* Any legal move. The random numbers follow from the seed, but are independent of the spawns. */
static CoreDirection bot_random(const CoreGame *game, CoreDirections legal) {
    CoreDirection choices[CORE_DIRECTIONS];
    uint64_t count = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        choices[count] = direction;
        count += legal >> direction & 1;
    }
    uint64_t draw = core_draw(core_draw(~game->seed, 1), game->moves + 1);
    return choices[(draw >> 32) * count >> 32];
}

/* The first of the legal moves that gain the most. */
static CoreDirection bot_greedy(const CoreGame *game) {
    CoreDirection best = CORE_LEFT;
    uint64_t to_beat = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        CoreGame after = *game;
        if (!move4_play(&after, direction) || after.score < to_beat) continue;
        best = direction;
        to_beat = after.score + 1;
    }
    return best;
}

/* ---- Programs ---- */

enum { ANSWER_LIMIT = 1 << 16 };

#define TIME_TO_START (5 * CLOCK_SECOND)
#define TIME_TO_START_IF_MUTE (CLOCK_SECOND / 2)
#define TIME_TO_EXIT CLOCK_SECOND

typedef struct Program {
    const char *command;
    Nanoseconds timeout;
    Subprocess child;
    bool has_answered, has_ended_a_game;               /* since it was last started */
    bool ever_answered, ever_timed_out, ever_lingered; /* in this job */
    bool was_terminated;                               /* in this game */
    Text sent;                                         /* the latest state */
    Ending ending;
    Failure failure;
    Reply state;
} Program;

/* STATE as a line of its own. Each field is written after a space or a comma, so the first byte is
 * dropped, or in JSON replaced by the opening brace. */
static Text state_line(Reply *state, const CoreGame *game, Move4Status position) {
    state->at = state->bytes;
    reply_state(state, game, position.legal, position.state);
    reply_end(state);
    Text line = {state->bytes, (size_t)(state->at - state->bytes)};
    state->bytes[0] = '{';
    return state->json ? line : text_from(line, 1);
}

/* Sends a game's last state, which says `over` even if the game was only cut short. */
static void program_end_game(Program *program, const CoreGame *game) {
    Text line = state_line(&program->state, game, (Move4Status){.legal = 0, .state = CORE_OVER});
    program->has_ended_a_game = true;
    program->child.time_left = program->timeout;
    if (subprocess_send(&program->child, line) == SUBPROCESS_TIMEOUT)
        subprocess_stop(&program->child, 0, NULL);
}

static PRINTF_LIKE(3) Turn fail(Program *program, Ending ending, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(program->failure.cause, sizeof program->failure.cause, format, arguments);
    va_end(arguments);
    snprintf(program->failure.sent, sizeof program->failure.sent, "%.*s", (int)program->sent.size,
             program->sent.bytes);
    program->ending = ending;
    subprocess_stop(&program->child, 0, NULL);
    return TURN_ENDED;
}

static void note_received(Program *program, Text text, const char *remark) {
    snprintf(program->failure.received, sizeof program->failure.received, "%s%s",
             text.bytes ? quote(text).string : "", remark);
}

static Turn fail_by_answer(Program *program, const CoreGame *game, Text answer, const char *cause) {
    enum { OPENING_MOVES = 10 }; /* a bot that is one line behind rarely lasts longer */
    bool maybe_behind = program->has_ended_a_game && game->moves < OPENING_MOVES;
    note_received(program, answer, "");
    return fail(program, ENDING_ILLEGAL, "%s%s", cause,
                maybe_behind ? "; did it answer the last game's state=over, which it must not?"
                             : "");
}

static Turn fail_by_silence(Program *program, const CoreGame *game, SubprocessEvent event,
                            Nanoseconds allowed, Fault *fault) {
    Subprocess *child = &program->child;
    bool partial = child->lines.partial.size > 0, unread = subprocess_has_unread_input(child);
    note_received(program, partial ? buffer_text(&child->lines.partial) : (Text){0},
                  partial ? " with no line ending" : "nothing");
    /* Its exit status comes just after its output closes, unless it closed that and lives on. */
    bool wait = event == SUBPROCESS_CLOSED && !program->ever_lingered;
    ProcessEnd end;
    bool exited = subprocess_stop(child, wait ? TIME_TO_EXIT : 0, &end);
    program->ever_lingered |= wait && !exited;
    if (subprocess_cancelled()) return TURN_INTERRUPTED;
    program->ever_timed_out |= event == SUBPROCESS_TIMEOUT;
    if (event == SUBPROCESS_TIMEOUT && !exited)
        return fail(program, ENDING_TIMEOUT,
                    "no answer in %" PRId64 " ms; if its output is unflushed, flush each line, as "
                    "with print(move, flush=True)",
                    allowed / CLOCK_MILLISECOND);

    /* Someone else stopped it. If that happens again in the same game, it is the bot's doing. */
    if (exited && end.terminated && !program->was_terminated) {
        program->was_terminated = true;
        return TURN_TERMINATED;
    }
    if (!exited) return fail(program, ENDING_CRASH, "it closed its output");
    if (end.signal) return fail(program, ENDING_CRASH, "it was killed by signal %d", end.signal);
    int status = end.code;
    bool not_run = status == PROCESS_CANNOT_RUN || status == PROCESS_CANNOT_FIND;
    if (!program->has_answered && (not_run || (status && unread && !program->ever_answered))) {
        fault_set(fault, FAULT_IO, "cannot start '%.300s': it exited at once with status %d%s",
                  program->command, status,
                  !not_run                       ? ""
                  : status == PROCESS_CANNOT_RUN ? " (not executable)"
                                                 : " (command not found)");
        return TURN_FAULT;
    }
    return fail(program, ENDING_CRASH, "it exited with status %d%s", status,
                program->has_ended_a_game && game->moves == 0
                    ? "; a bot must keep reading after state=over, for the next game"
                    : "");
}

static Nanoseconds time_allowed(const Program *program) {
    if (program->has_answered) return program->timeout;
    bool mute = program->ever_timed_out && !program->ever_answered;
    return program->timeout + (mute ? TIME_TO_START_IF_MUTE : TIME_TO_START);
}

static bool start(Program *program, Fault *fault) {
    program->has_answered = program->has_ended_a_game = false;
    return subprocess_start(&program->child, program->command, ANSWER_LIMIT, false) ||
           FAIL(fault, FAULT_IO, "cannot start '%.300s': %s", program->command, strerror(errno));
}

/* Asks for a legal move. TURN_ENDED means that the program failed. */
static Turn program_ask(Program *program, const CoreGame *game, Move4Status position,
                        CoreDirection *direction, Fault *fault) {
    Subprocess *child = &program->child;
    if (!child->running && !start(program, fault)) return TURN_FAULT;
    Text line = state_line(&program->state, game, position), answer = {0};
    program->sent = text_head(line, line.size - 1);

    /* A program that has closed its input may still have written an answer. */
    Nanoseconds allowed = child->time_left = time_allowed(program);
    SubprocessEvent event = subprocess_send(child, line);
    if (event == SUBPROCESS_OK || event == SUBPROCESS_CLOSED)
        event = subprocess_read_line(child, &answer);

    if (event == SUBPROCESS_CANCELLED) return TURN_INTERRUPTED;
    if (child->lines.partial.failed) {
        (void)OUT_OF_MEMORY(fault);
        return TURN_FAULT;
    }
    if (event == SUBPROCESS_TOO_LONG) {
        note_received(program, (Text){0}, "too much to keep");
        return fail(program, ENDING_ILLEGAL, "its line is longer than %d bytes", ANSWER_LIMIT);
    }
    if (event != SUBPROCESS_OK) return fail_by_silence(program, game, event, allowed, fault);

    program->has_answered = program->ever_answered = true;
    Text rest = answer;
    if (!notation_read_direction(text_take_word(&rest), direction))
        return fail_by_answer(program, game, answer,
                              "the first word is not L, R, U, D, left, right, up or down");
    if (position.legal >> *direction & 1) return TURN_PLAYED;
    return fail_by_answer(program, game, answer, "that move changes nothing");
}

/* ---- Playing a game ---- */

static Turn choose(Player *player, Move4Status position, CoreDirection *direction, Fault *fault) {
    const CoreGame *game = &player->game;
    switch (player->bot->kind) {
    case BOT_RANDOM: *direction = bot_random(game, position.legal); break;
    case BOT_GREEDY: *direction = bot_greedy(game); break;
    case BOT_HINT:
        *direction =
            hint_search(player->hinter, &game->board, game->rules.four, player->bot->depth).move;
        break;
    case BOT_PROGRAM: return program_ask(player->program, game, position, direction, fault);
    }
    return TURN_PLAYED;
}

static Turn run_out_of_memory(Fault *fault) {
    (void)OUT_OF_MEMORY(fault);
    return TURN_FAULT;
}

static Turn take_turn(Player *player, Fault *fault) {
    CoreGame *game = &player->game;
    Move4Status position = move4_status(game);
    if (!position.legal || game->moves == player->conditions->max_moves) {
        if (player->program) program_end_game(player->program, game);
        player->ending = position.legal ? ENDING_MAX_MOVES : ENDING_OVER;
        return TURN_ENDED;
    }
    if (subprocess_cancelled()) return TURN_INTERRUPTED;

    CoreDirection direction = CORE_LEFT;
    Turn turn = choose(player, position, &direction, fault);
    if (turn == TURN_ENDED) player->ending = player->program->ending;
    if (turn != TURN_PLAYED) return turn;
    move4_play(game, direction);
    if (player->conditions->keeps_moves)
        buffer_add(&player->play, (Text){&NOTATION_LETTERS[direction], 1});
    return player->play.failed ? run_out_of_memory(fault) : TURN_PLAYED;
}

static bool allocate(Player *player) {
    if (player->bot->kind == BOT_HINT && !player->hinter)
        return (player->hinter = hint_create()) != NULL;
    if (player->bot->kind != BOT_PROGRAM || player->program) return true;
    Program *program = player->program = calloc(1, sizeof *program);
    if (!program) return false;
    program->command = player->bot->command;
    program->timeout = player->conditions->timeout;
    program->state.json = player->conditions->json;
    return true;
}

static Turn take_first_turn(Player *player, uint64_t seed, Fault *fault) {
    player->game = core_new(player->conditions->rules, seed);
    player->play.size = 0;
    return allocate(player) ? take_turn(player, fault) : run_out_of_memory(fault);
}

void player_begin(Player *player, uint64_t seed, Fault *fault) {
    if (player->program) player->program->was_terminated = false;
    player->turn = take_first_turn(player, seed, fault);
}

void player_finish(Player *player, Fault *fault) {
    while (player->turn == TURN_PLAYED || player->turn == TURN_TERMINATED)
        player->turn = player->turn == TURN_PLAYED
                           ? take_turn(player, fault)
                           : take_first_turn(player, player->game.seed, fault);
}

Result player_result(const Player *player) {
    const CoreGame *game = &player->game;
    return (Result){.seed = game->seed,
                    .score = game->score,
                    .moves = (uint32_t)game->moves,
                    .rules = game->rules,
                    .max = core_max_tile(&game->board),
                    .ending = (uint8_t)player->ending};
}

const Failure *player_failure(const Player *player) { return &player->program->failure; }

void player_free(Player *player) {
    if (player->program) subprocess_stop(&player->program->child, TIME_TO_EXIT, NULL);
    free(player->program);
    hint_destroy(player->hinter);
    buffer_free(&player->play);
}

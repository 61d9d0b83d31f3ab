/* The game's values as fields of a reply: numbers, boards, cells, spawns, directions, STATE. */
#ifndef PROTOCOL_FIELDS_H
#define PROTOCOL_FIELDS_H

#include "fast/move4.h"
#include "protocol/reply.h"

/* These write a bare value at `at`, and return its end. */
char *fields_put_long_number(char *at, uint64_t number);
char *fields_put_spawn(char *at, bool json, const CoreBoard *board, CoreSpawn spawn);

/* The numbers below 1000, ready to copy: a branch on the count of digits would be mispredicted. */
typedef struct {
    char digits[4];
    uint32_t size;
} SmallNumber;

extern const SmallNumber fields_small_numbers[1000];

static inline char *fields_put_number(char *at, uint64_t number) {
    if (number >= COUNT_OF(fields_small_numbers)) return fields_put_long_number(at, number);
    memcpy(at, fields_small_numbers[number].digits, sizeof fields_small_numbers->digits);
    return at + fields_small_numbers[number].size;
}

static inline void fields_number(Reply *reply, const char *key, uint64_t number) {
    reply_key(reply, key);
    reply->at = fields_put_number(reply->at, number);
}

static inline void fields_spawn(Reply *reply, const CoreBoard *board, CoreSpawn spawn) {
    reply_key(reply, "spawn");
    reply->at = fields_put_spawn(reply->at, reply->json, board, spawn);
}

/* A number that may be missing: `-`, or null. */
void fields_number_or_none(Reply *reply, const char *key, uint64_t number, bool present);

void fields_cell(Reply *reply, const char *key, const CoreBoard *board, CoreCell cell);
void fields_directions(Reply *reply, const char *key, CoreDirections directions);
void fields_board(Reply *reply, const CoreBoard *board);

/* A string in JSON, where a number past 2^53 would lose digits. */
void fields_seed(Reply *reply, uint64_t seed);

/* `size` and `four`. */
void fields_rules(Reply *reply, CoreRules rules);

/* `seed`, `size`, `four` and `goal`: what `new` needs to start the same game. */
void fields_setup(Reply *reply, const CoreGame *game);

/* STATE: `board`, `score`, `moves`, `state` and `legal`. */
void fields_state(Reply *reply, const CoreGame *game, Outlook outlook);

static inline void fields_ok_state(Reply *reply, const CoreGame *game) {
    reply_ok(reply);
    fields_state(reply, game, move4_outlook(game));
}

/* The grid and `ok`; in JSON, `ok` and the board. */
void fields_ok_grid(Reply *reply, const CoreBoard *board);

#endif

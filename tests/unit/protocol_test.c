/* Property tests of the protocol, over random sizes, odds and commands from a fixed seed. Like any
 * client, they know a game only from its replies. Every command also goes to a second engine that
 * answers in JSON, and the two replies must say the same. */
#include "commands/interpreter.h"
#include "json.h"

#include <stdarg.h>

enum { LONGEST = 1 << 14 };

typedef struct {
    char string[LONGEST];
} String;

typedef struct {
    Interpreter *text, *json;
} Client;

static Buffer heard;

static Client connect_client(void) {
    return (Client){interpreter_create((Settings){0}, reply_sink_to(&heard)),
                    interpreter_create((Settings){.json = true}, reply_sink_to(&heard))};
}

static void disconnect(Client client) {
    interpreter_destroy(client.text);
    interpreter_destroy(client.json);
}

static Text reply_of(Interpreter *engine, const char *line) {
    heard.size = 0;
    CHECK(interpreter_run(engine, text_of(line), 1) == ANSWER_OK);
    reply_flush(&engine->reply);
    return buffer_text(&heard);
}

static String string_of(Text text) {
    String copy;
    CHECK(snprintf(copy.string, LONGEST, "%.*s", (int)text.size, text.bytes) < LONGEST);
    return copy;
}

PRINTF_LIKE(2) static String ask(Client client, const char *format, ...) {
    String line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.string, LONGEST, format, arguments);
    va_end(arguments);
    Buffer respelled = {0};
    json_to_text(reply_of(client.json, line.string), &respelled);
    Text reply = reply_of(client.text, line.string);
    CHECK(text_equals(reply, buffer_text(&respelled)));
    buffer_free(&respelled);
    return string_of(text_head(reply, reply.size - 1));
}

static bool same(String a, String b) { return strcmp(a.string, b.string) == 0; }

/* ---- Reading replies ---- */

typedef struct {
    unsigned long long at[CORE_MAX_SIDE][CORE_MAX_SIDE];
} Grid;

static bool same_grid(Grid a, Grid b) { return memcmp(&a, &b, sizeof a) == 0; }

static char *value_of(const char *reply, const char *key) {
    char *found = strstr(reply, key);
    CHECK(found != NULL);
    return found + strlen(key);
}

static unsigned long long number_of(const char *reply, const char *key) {
    return strtoull(value_of(reply, key), NULL, 10);
}

static unsigned long long *cell_of(Grid *grid, const char *reply, const char *key) {
    const char *cell = value_of(reply, key);
    return &grid->at[cell[0] - '0'][cell[2] - '0'];
}

static Grid grid_of(const char *reply) {
    Grid grid = {0};
    char *at = value_of(reply, " board=") - 1;
    for (int row = 0, column = 0; *at != ' '; column++) {
        if (*at == '/') {
            row++;
            column = 0;
        }
        grid.at[row][column] = strtoull(at + 1, &at, 10);
    }
    return grid;
}

/* ---- The properties ---- */

static Grid apply_events(Grid before, const char *events) {
    Grid after = before;
    for (const char *line = events; strcmp(line, "ok") != 0; line = strchr(line, '\n') + 1) {
        unsigned long long tile = number_of(line, " tile=");
        if (strncmp(line, "slide ", 6) == 0) {
            CHECK(*cell_of(&before, line, " from=") == tile);
            *cell_of(&after, line, " from=") -= tile;
            *cell_of(&after, line, " to=") += tile;
        } else if (strncmp(line, "merge ", 6) == 0) {
            CHECK(*cell_of(&after, line, " at=") == tile);
        } else {
            CHECK(*cell_of(&after, line, " at=") == 0);
            *cell_of(&after, line, " at=") = tile;
        }
    }
    return after;
}

static unsigned long long merged_in(const char *events) {
    unsigned long long sum = 0;
    for (const char *line = events; (line = strstr(line, "merge ")); line++)
        sum += number_of(line, " tile=");
    return sum;
}

/* Picks a random cell. If it is empty, returns a forced spawn there, `@ROW,COLUMN:TILE`, half of
 * the time. Otherwise returns an empty string. */
static String random_spawn(Grid grid, CoreRules rules) {
    String spawn = {""};
    int row = random_below(rules.rows), column = random_below(rules.columns);
    if (grid.at[row][column] == 0 && random_below(2))
        snprintf(spawn.string, LONGEST, "@%d,%d:%d", row, column, 2 << random_below(2));
    return spawn;
}

static void move_agrees_with_peek_and_with_events(Client client, CoreRules rules) {
    char heading[] = "after dir=?", letter = heading[10] = "LRUD"[random_below(4)];
    String before = ask(client, "status"), peek = ask(client, "peek");
    const char *peeked = strstr(peek.string, heading);
    if (!peeked) {
        CHECK(number_of(ask(client, "move %c", letter).string, " moved=") == 0);
        CHECK(same(ask(client, "status"), before));
        return;
    }
    Grid expected = grid_of(peeked);
    String move = ask(client, "move %c%s", letter, random_spawn(expected, rules).string);
    CHECK(*cell_of(&expected, move.string, " spawn=") == 0);
    *cell_of(&expected, move.string, " spawn=") = number_of(move.string, ":");
    CHECK(same_grid(grid_of(move.string), expected));
    CHECK(number_of(move.string, " gain=") == number_of(peeked, " gain="));

    String events = ask(client, "events");
    CHECK(same_grid(apply_events(grid_of(before.string), events.string), expected));
    CHECK(merged_in(events.string) == number_of(move.string, " gain="));
}

static void undo_then_redo_changes_nothing(Client client) {
    String status = ask(client, "status"), events = ask(client, "events");
    unsigned long long undone =
        number_of(ask(client, "undo %d", random_below(200)).string, " undone=");
    CHECK(number_of(ask(client, "redo %llu", undone).string, " redone=") == undone);
    CHECK(same(ask(client, "status"), status) && same(ask(client, "events"), events));
}

static void an_exported_game_undoes_and_plays_on_alike(Client client, Client other) {
    static const char *const probes[] = {"status", "events", "export", "move LDRULDRU", "undo 11"};
    ask(other, "new %s", ask(client, "export").string + strlen("ok "));
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        CHECK(same(ask(client, "%s", probes[i]), ask(other, "%s", probes[i])));
}

static void start_game(Client client, CoreRules rules) {
    char given[CORE_MAX_CELLS + 32] = "";
    if (random_below(3) == 0) {
        CoreBoard board = random_board(rules);
        int size = sprintf(given, "score=%d cells=", random_below(99999));
        for (int cell = 0; cell < core_cell_count(&board); cell++)
            given[size++] = "0123456789abcdefghijklmnopqrstu"[board.cells[cell]];
    }
    String start =
        ask(client, "new %llu size=%dx%d four=%d goal=%d %s", (unsigned long long)random_bits(),
            rules.rows, rules.columns, rules.four, 1 << rules.goal, given);
    Grid opening = apply_events((Grid){0}, ask(client, "events").string);
    CHECK(same_grid(opening, given[0] ? (Grid){0} : grid_of(start.string)));
}

int main(void) {
    static const char *const others[] = {"undo 3",
                                         "redo 2",
                                         "move left,up,right,down",
                                         "hint depth=1",
                                         "playout 2 length=9",
                                         "batch 2 7 size=3"};
    Client client = connect_client(), other = connect_client();
    for (int game = 0; game < 150; game++) {
        CoreRules rules = random_rules();
        start_game(client, rules);
        for (int turn = 0; turn < 200; turn++) {
            move_agrees_with_peek_and_with_events(client, rules);
            int choice = random_below(60);
            if (choice == 0) an_exported_game_undoes_and_plays_on_alike(client, other);
            if (choice == 1) ask(client, "%s", others[random_below(COUNT_OF(others))]);
            if (choice > 55) undo_then_redo_changes_nothing(client);
        }
    }
    disconnect(client);
    disconnect(other);
    buffer_free(&heard);
    return 0;
}

/* The commands that are about the conversation itself: `format`, `help`, `version`, `stop` and
 * `quit`. The error message for an unknown command is here too. */
#include "commands/commands.h"

#include "version.h"

/* ---- Unknown words ---- */

/* Words that people try first, each with the command that does what they mean. A suggestion by
 * spelling alone would answer `save` with `move`. */
static const char *const synonyms[][2] = {
    {"save", "export"},     {"load", "new"},      {"import", "new"},   {"play", "new"},
    {"start", "new"},       {"restart", "new"},   {"reset", "new"},    {"print", "board"},
    {"show", "board"},      {"display", "board"}, {"score", "status"}, {"state", "status"},
    {"leaderboard", "top"}, {"scores", "top"},    {"back", "undo"},    {"exit", "quit"},
    {"q", "quit"},          {"?", "help"},
};

static bool is_move_list(Text word) {
    const CoreBoard widest = {.rows = CORE_MAX_SIDE, .columns = CORE_MAX_SIDE};
    Move move;
    Fault ignored;
    ListEvent event = notation_take_move(&word, &widest, &move, &ignored);
    if (event != LIST_MOVE) return false;
    while (event == LIST_MOVE)
        event = notation_take_move(&word, &widest, &move, &ignored);
    return event == LIST_END;
}

bool commands_reject_name(Text name, FaultCode code, Fault *fault) {
    Quoted quoted = quote(name);

    /* The second %s drops the name's opening quote, and its closing quote ends the example. */
    if (is_move_list(name))
        return FAIL(fault, code, "%s is not a command; to play it, write 'move %s", quoted.string,
                    quoted.string + 1);

    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_is(name, synonyms[i][0])) suggestion.typed = text_of(synonyms[i][1]);
    for (const Command *command = commands; command->run; command++)
        suggest_consider(&suggestion, command->name);
    const char *advice = suggestion.phrase[0] ? suggestion.phrase : "; 'help' lists them";
    if (text_find(name, '\0') < name.size)
        advice = "; the input is binary, or UTF-16 with no byte-order mark";
    else if (text_take(&name, ">"))
        advice = "; a replay file is run with '" ENGINE_NAME " verify FILE'";
    else if (text_take(&name, "[") || text_take(&name, "(") || text_take_digits(&name).size > 0)
        advice = "; a board goes on one line, as in 'new board=[[2, 0], [0, 4]]'";
    return FAIL(fault, code, "%s is not a command%s", quoted.string, advice);
}

/* ---- The commands ---- */

enum { PROTOCOL_VERSION = 1, SUMMARY_COLUMN = 24 };

bool command_format(Interpreter *engine, Text arguments) {
    int json = -1;
    const Option options[] = {
        {"FORMAT", .bare = true, .choice = &json, .words = (const char *[]){"text", "json", NULL}},
        {0},
    };
    if (!options_parse(arguments, options, &engine->fault)) return false;
    if (json < 0) return REJECT(&engine->fault, "format needs 'text' or 'json'");
    engine->reply.json = json;
    reply_ok(&engine->reply);
    return true;
}

/* Writes a command's line of `help`, with the summaries lined up in one column. */
static void describe(Reply *reply, const Command *command) {
    Text arguments = text_of(command->arguments);
    size_t column = strlen(command->name) + (arguments.size ? 1 + arguments.size : 0);
    reply_line(reply, command->name);
    reply_prose(reply, "arguments", 1, arguments);
    reply_prose(reply, "summary", column < SUMMARY_COLUMN ? SUMMARY_COLUMN - column : 1,
                text_of(command->summary));
}

bool command_help(Interpreter *engine, Text arguments) {
    Text name = {0};
    const Option options[] = {{"COMMAND", .bare = true, .text = &name}, {0}};
    if (!options_parse(arguments, options, &engine->fault)) return false;
    const Command *asked = name.bytes ? commands_find(name) : NULL;
    if (name.bytes && !asked) return commands_reject_name(name, FAULT_BAD_ARGUMENT, &engine->fault);

    Reply *reply = &engine->reply;
    reply_lines(reply);
    for (const Command *command = commands; command->run; command++)
        if (!asked || command == asked) describe(reply, command);
    for (Text details = text_of(asked ? asked->details : ""); details.size > 0;)
        reply_note(reply, text_take_until(&details, '\n'));
    reply_ok(reply);
    return true;
}

bool command_version(Interpreter *engine, Text arguments) {
    (void)arguments;
    reply_ok(&engine->reply);
    reply_word(&engine->reply, "name", text_of(ENGINE_NAME));
    reply_word(&engine->reply, "version", text_of(ENGINE_VERSION));
    reply_number(&engine->reply, "protocol", PROTOCOL_VERSION);
    return true;
}

/* There is nothing left to do here. While a long command runs, the main loop looks ahead for a
 * `stop` line, so the line has had its effect before its own turn comes. */
bool command_stop(Interpreter *engine, Text arguments) {
    (void)arguments;
    reply_ok(&engine->reply);
    return true;
}

bool command_quit(Interpreter *engine, Text arguments) {
    (void)arguments;
    engine->quit = true;
    reply_ok(&engine->reply);
    return true;
}

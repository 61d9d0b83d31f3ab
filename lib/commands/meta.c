/* The commands about the conversation itself: `format`, `help`, `version` and `quit`. */
#include "commands/commands.h"

enum { PROTOCOL_VERSION = 1, SUMMARY_COLUMN = 24 };

bool command_format(Interpreter *engine, Text arguments) {
    Option format = {.name = "FORMAT"};
    int json = 0;
    if (!options_parse(arguments, (Option *[]){&format, NULL}, 1, &engine->fault)) return false;
    if (!options_given(&format)) return REJECT(&engine->fault, "format needs 'text' or 'json'");
    if (!values_choice(&format, (const char *[]){"text", "json", NULL}, &json, &engine->fault))
        return false;
    engine->reply.json = json;
    reply_ok(&engine->reply);
    return true;
}

static void describe(Reply *reply, const Command *command) {
    Text arguments = text_of(command->arguments);
    size_t column = strlen(command->name) + (arguments.size ? 1 + arguments.size : 0);
    reply_line(reply, command->name);
    reply_prose(reply, "arguments", 1, arguments);
    reply_prose(reply, "summary", column < SUMMARY_COLUMN ? SUMMARY_COLUMN - column : 1,
                text_of(command->summary));
}

bool command_help(Interpreter *engine, Text arguments) {
    Option name = {.name = "COMMAND"};
    if (!options_parse(arguments, (Option *[]){&name, NULL}, 1, &engine->fault)) return false;
    const Command *asked = options_given(&name) ? commands_find(name.value) : NULL;
    if (options_given(&name) && !asked)
        return commands_reject_name(name.value, FAULT_BAD_ARGUMENT, &engine->fault);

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
    fields_number(&engine->reply, "protocol", PROTOCOL_VERSION);
    return true;
}

bool command_quit(Interpreter *engine, Text arguments) {
    (void)arguments;
    engine->quit = true;
    reply_ok(&engine->reply);
    return true;
}

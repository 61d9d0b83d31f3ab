/* Prints every reply's schema as JSON, for the tests that hold the manual and the packages to it:
 * {"move": {"ok": [{"name": "board", "kind": "board", "optional": false, ...}, ...]}, ...} */
#include "commands/commands.h"

#include <stdio.h>

static const char *const kinds[] = {
    [VALUE_NUMBER] = "number", [VALUE_SIGNED] = "number", [VALUE_WORD] = "string",
    [VALUE_STRING] = "string", [VALUE_TEXT] = "string",   [VALUE_BOARD] = "board",
    [VALUE_GRID] = "grid",     [VALUE_CELL] = "cell",     [VALUE_SPAWN] = "spawn",
};

static const char *truth(bool value) { return value ? "true" : "false"; }

static void print_line(const LineSchema *line) {
    printf("\"%s\": [", line->kind);
    for (const FieldSchema *field = line->fields; field->name; field++)
        printf("%s{\"name\": \"%s\", \"kind\": \"%s\", \"optional\": %s, \"nullable\": %s, "
               "\"words\": \"%s\"}",
               field == line->fields ? "" : ", ", field->name, kinds[field->kind],
               truth(schema_says(field, IF_ANY | IF_RANDOM)),
               truth(schema_says(field, MAY_BE_NONE)), field->words ? field->words : "");
    printf("]");
}

int main(void) {
    for (const Command *command = commands; command->run; command++) {
        printf("%s\"%s\": {", command == commands ? "{" : ",\n", command->name);
        for (const LineSchema *line = command->reply; line->kind; line++) {
            if (line != command->reply) printf(", ");
            print_line(line);
        }
        printf("}");
    }
    puts("}");
    return 0;
}

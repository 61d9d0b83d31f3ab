#include "cli/picker.h"

#include "base/io.h"

static Text take_name(Text *names) { return text_trim(text_take_until(names, ',')); }

/* Returns whether some line of the command's text reply can have all the named fields. A grid does
 * not count, because in a text reply it is not written as name=value. */
static bool can_have_all(const Command *command, Text all) {
    for (const LineSchema *line = command->reply; line->kind; line++) {
        bool has_all = true;
        for (Text names = all; has_all && names.size > 0;) {
            const FieldSchema *field = schema_find_field(line, take_name(&names));
            has_all = field && field->kind != VALUE_GRID;
        }
        if (has_all) return true;
    }
    return false;
}

/* Prints an error about an unknown field, with the nearest known name, and returns false. */
static bool complain_of_name(Text name) {
    Suggestion suggestion = {.typed = name};
    for (const Command *command = commands; command->run; command++)
        for (const LineSchema *line = command->reply; line->kind; line++)
            for (const FieldSchema *field = line->fields; field->name; field++)
                suggest_consider(&suggestion, field->name);
    return !io_complain("no reply has the field %s%s", quote(name).string, suggestion.phrase);
}

bool picker_check(const Picker *picker) {
    Text all = text_of(picker->names);
    for (Text names = all; names.size > 0;) {
        Text name = take_name(&names);
        if (name.size == 0 || all.bytes[all.size - 1] == ',')
            return !io_complain("--fields takes names with commas between them, as in score,moves");
        if (!commands_have_field(name)) return complain_of_name(name);
    }
    for (const Command *command = commands; command->run; command++)
        if (can_have_all(command, all)) return true;
    return !io_complain("no line of any reply has all of the fields %s", quote(all).string);
}

static void pick_line(const Picker *picker, Fields line, Buffer *out) {
    size_t start = out->size;
    for (Text names = text_of(picker->names); names.size > 0;) {
        Field field = fields_find(line, take_name(&names));
        if (!field.schema) {
            out->size = start;
            return;
        }
        buffer_add(out, field.value);
        buffer_add(out, text_of(names.size > 0 ? " " : "\n"));
    }
}

void picker_pick(Picker *picker, const Command *command, Text reply, Buffer *out) {
    if (!picker->was_asked) picker->was_asked = can_have_all(command, text_of(picker->names));
    while (reply.size > 0)
        pick_line(picker, fields_of(command->reply, text_take_until(&reply, '\n')), out);
}

bool picker_end(const Picker *picker) {
    return picker->was_asked ||
           !io_complain("no line of the replies had %s '%s'",
                        strchr(picker->names, ',') ? "all of the fields" : "the field",
                        picker->names);
}

/* Holds one of our own replies to its command's schema. */
#ifndef TESTS_CONFORMS_H
#define TESTS_CONFORMS_H

#include "check.h"
#include "commands/commands.h"

static inline bool may_be_missing(const FieldSchema *field, bool json) {
    return schema_says(field, IF_ANY | IF_RANDOM) || (field->kind == VALUE_GRID && !json);
}

/* The line has the schema's fields in their order, each with a value of its kind, and no others. */
static inline void check_line_conforms(const Command *command, Text line) {
    const Fields whole = fields_of(command->reply, line);
    CHECK(whole.schema != NULL);
    const FieldSchema *next = whole.schema->fields;
    Fields rest = whole;
    for (Field field; fields_next(&rest, &field);) {
        if (words_hold_lines(field.word, &(Words){0})) continue;
        while (next->name && next != field.schema && may_be_missing(next, field.json))
            next++;
        CHECK(next++ == field.schema && field_is_valid(field, whole));
        bool is_number = field.schema->kind == VALUE_NUMBER || field.schema->kind == VALUE_SIGNED;
        CHECK(!is_number || !field_is_none(field) || schema_says(field.schema, MAY_BE_NONE));
        if (field.schema->words) CHECK(words_have(text_of(field.schema->words), field.value));
    }
    for (; next->name; next++)
        CHECK(may_be_missing(next, whole.words.json));
}

static inline void check_conforms(const Command *command, Text reply) {
    Words lines = words_data_lines(reply);
    for (Text line; command->stability != REPLY_PROSE && (line = words_take_line(&lines)).bytes;)
        if (words_are_row(line))
            CHECK(command->reply->fields->kind == VALUE_GRID);
        else
            check_line_conforms(command, line);
    check_line_conforms(command, words_closing_line(reply));
}

#endif

/* Picks fields out of the text of replies. It works on the finished text so that a recording still
 * gets whole replies, and so that the writers pay nothing for it. */
#include "tools/filter.h"

bool filter_start(Filter *filter, const char *names) {
    *filter = (Filter){.names = text_of(names), .lines = {.limit = SIZE_MAX}};
    for (Text rest = filter->names; rest.size > 0;)
        if (text_trim(text_take_until(&rest, ',')).size == 0) return false;
    return names[filter->names.size - 1] != ',';
}

/* A line's fields are the words after its first, up to one with no `=`, which is prose. */
static bool find_field(Text line, Text name, Text *value) {
    bool entry = text_is(text_take_until(&line, ' '), "entry");
    while (line.size > 0) {
        /* A player's name is the rest of its line, whatever is in it. */
        *value = line;
        if (entry && text_take(value, "name=")) return text_equals(name, text_of("name"));
        *value = text_take_until(&line, ' ');
        if (text_find(*value, '=') == value->size) break;
        if (text_equals(text_take_until(value, '='), name)) return true;
    }
    return false;
}

static void add_values(Filter *filter, Text line) {
    size_t start = filter->values.size;
    for (Text names = filter->names, value; names.size > 0;) {
        if (!find_field(line, text_trim(text_take_until(&names, ',')), &value)) {
            filter->values.size = start;
            return;
        }
        buffer_add(&filter->values, value);
        buffer_add(&filter->values, text_of(names.size > 0 ? " " : "\n"));
    }
    filter->matched = true;
}

static bool print_values(Filter *filter) {
    Text values = buffer_text(&filter->values);
    filter->values.size = 0;
    if (!filter->values.failed) return io_print(values);
    io_complain("out of memory");
    return false;
}

/* The input may have asked for JSON, whose replies have no such fields but whose errors matter. */
static bool is_error(Text line) {
    return text_take(&line, "err ") || text_take(&line, "{\"ok\":false");
}

bool filter_print(Filter *filter, Text replies) {
    if (replies.size == 0) return true; /* which `lines` would take for the end */
    lines_feed(&filter->lines, replies);
    Text line;
    for (LinesEvent event; (event = lines_next(&filter->lines, &line)) != LINES_HUNGRY;) {
        if (event != LINES_LINE) {
            filter->values.failed = true;
        } else if (!is_error(line)) {
            add_values(filter, line);
        } else {
            if (!print_values(filter)) return false;
            io_write(STANDARD_ERROR, line);
            io_write(STANDARD_ERROR, text_of("\n"));
        }
    }
    return print_values(filter);
}

void filter_free(Filter *filter) {
    lines_free(&filter->lines);
    buffer_free(&filter->values);
}

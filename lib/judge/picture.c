#include "judge/picture.h"

enum { BETWEEN = 3 }; /* spaces between two boards */

/* ---- Finding a board ---- */

Picture picture_of_line(Text line) {
    Fields fields = fields_of(NULL, line);
    for (Field field; fields_next(&fields, &field);) {
        Picture picture = {.name = field.name};
        if (field_to_board_text(field, &picture.board)) return picture;
    }
    return (Picture){0};
}

Picture picture_of_grid(Text reply) {
    Picture picture = {0};
    while (reply.size > 0) {
        Text line = text_take_line(&reply), row = text_trim(text_take_until(&line, '#'));
        if (words_close_reply(row)) break;
        if (row.size > 0 && (!board_text_take_row(&picture.board, &row) || row.size > 0))
            return (Picture){0};
    }
    return picture;
}

/* ---- Drawing ---- */

/* One of the boards in a drawing. */
typedef struct {
    const char *title;
    const BoardText *board, *other; /* cells of `board` that differ from `other` are marked */
    const char *colour;
} Panel;

/* Ends a line, without trailing spaces. */
static void end_line(Buffer *out) {
    while (out->size > 0 && out->bytes[out->size - 1] == ' ')
        out->size--;
    buffer_add(out, text_of("\n"));
}

/* Draws one cell, in exactly `width` + 2 columns of the terminal. */
static void draw_cell(const Panel *panel, int row, int column, int width, Buffer *out) {
    Text cell = panel->board->cells[row][column];
    bool marked = cell.size > 0 && !text_equals(cell, panel->other->cells[row][column]);
    bool coloured = marked && panel->colour;
    if (text_is(cell, "0")) cell = text_of(".");
    buffer_printf(out, "%*s%s%c%.*s%c%s", width - (int)cell.size, "", coloured ? panel->colour : "",
                  marked ? '[' : ' ', (int)cell.size, cell.size ? cell.bytes : "",
                  marked ? ']' : ' ', coloured ? COLOUR_PLAIN : "");
}

static void draw_panels(const Panel *panels, size_t count, Buffer *out) {
    int rows = 0, columns = 0, width = 1;
    for (const Panel *panel = panels; panel < panels + count; panel++) {
        if (panel->board->rows > rows) rows = panel->board->rows;
        if (panel->board->columns > columns) columns = panel->board->columns;
        for (int cell = 0; cell < CORE_MAX_CELLS; cell++) {
            int size = (int)panel->board->cells[cell / CORE_MAX_SIDE][cell % CORE_MAX_SIDE].size;
            if (size > width) width = size;
        }
    }
    if (columns < 3) columns = 3; /* room for the titles */

    buffer_add(out, text_of("\n   "));
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%-*s", columns * (width + 2) + BETWEEN, panels[i].title);
    end_line(out);
    for (int row = 0; row < rows; row++) {
        for (size_t i = 0; i < count; i++) {
            buffer_printf(out, "%*s", i == 0 ? 2 : BETWEEN, "");
            for (int column = 0; column < columns; column++)
                draw_cell(&panels[i], row, column, width, out);
        }
        end_line(out);
    }
}

static bool differ(const BoardText *a, const BoardText *b) {
    for (int row = 0; row < CORE_MAX_SIDE; row++)
        for (int column = 0; column < CORE_MAX_SIDE; column++)
            if (!text_equals(a->cells[row][column], b->cells[row][column])) return true;
    return false;
}

bool picture_draw(const BoardText *before, const BoardText *expected, const BoardText *actual,
                  bool colour, Buffer *out) {
    if (expected->rows == 0 || actual->rows == 0 || !differ(expected, actual)) return false;
    const Panel panels[] = {
        {"before", before, before, NULL},
        {"expected", expected, actual, colour ? COLOUR_EXPECTED : NULL},
        {"actual", actual, expected, colour ? COLOUR_ACTUAL : NULL},
    };
    size_t first = before->rows > 0 ? 0 : 1;
    draw_panels(panels + first, COUNT_OF(panels) - first, out);
    return true;
}

#include "replay/picture.h"

#include "replay/file.h"

enum { WIDEST_CELL = 20, BETWEEN = 3 };

static void add_cell(Picture *picture, int column, Text cell) {
    if (column == 0) picture->rows++;
    picture->invalid |=
        picture->rows > CORE_MAX_SIDE || column >= CORE_MAX_SIDE || cell.size > WIDEST_CELL;
    if (picture->invalid) return;
    picture->cells[picture->rows - 1][column] = cell;
    if (column >= picture->columns) picture->columns = column + 1;
}

/* Adds rows written as `2,0/0,4` or `[[2,0],[0,4]]`, or one row written as `2 0`. */
static void add_rows(Picture *picture, Text rows) {
    int column = 0;
    while ((rows = text_skip_blanks(rows)).size > 0 && !picture->invalid) {
        Text digits = text_take_digits(&rows);
        if (digits.size > 0) add_cell(picture, column++, digits);
        if (text_take(&rows, "/") || text_take(&rows, "]"))
            column = 0;
        else if (digits.size == 0 && !text_take(&rows, ",") && !text_take(&rows, "["))
            picture->invalid = true;
    }
}

static bool is_board(const Picture *picture) { return picture->rows > 0 && !picture->invalid; }

typedef struct {
    const char *title;
    const Picture *picture, *other; /* cells that differ from the other's are marked */
    const char *colour;
} Panel;

static void end_line(Buffer *out) {
    while (out->size > 0 && out->bytes[out->size - 1] == ' ')
        out->size--;
    buffer_add(out, text_of("\n"));
}

/* Takes exactly `width` + 2 columns of the terminal. */
static void draw_cell(const Panel *panel, int row, int column, int width, Buffer *out) {
    Text cell = panel->picture->cells[row][column];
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
        if (panel->picture->rows > rows) rows = panel->picture->rows;
        if (panel->picture->columns > columns) columns = panel->picture->columns;
        for (int cell = 0; cell < CORE_MAX_CELLS; cell++) {
            int size = (int)panel->picture->cells[cell / CORE_MAX_SIDE][cell % CORE_MAX_SIDE].size;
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

static bool differ(const Picture *a, const Picture *b) {
    for (int row = 0; row < CORE_MAX_SIDE; row++)
        for (int column = 0; column < CORE_MAX_SIDE; column++)
            if (!text_equals(a->cells[row][column], b->cells[row][column])) return true;
    return false;
}

bool picture_draw(const Picture *before, const Picture *expected, const Picture *actual,
                  bool colour, Buffer *out) {
    if (!is_board(expected) || !is_board(actual) || !differ(expected, actual)) return false;
    const Panel panels[] = {
        {"before", before, before, NULL},
        {"expected", expected, actual, colour ? COLOUR_EXPECTED : NULL},
        {"actual", actual, expected, colour ? COLOUR_ACTUAL : NULL},
    };
    size_t first = is_board(before) ? 0 : 1;
    draw_panels(panels + first, COUNT_OF(panels) - first, out);
    return true;
}

Picture picture_of_field(Text line) {
    Picture picture = {0};
    add_rows(&picture, words_field(line, "board"));
    return picture;
}

Picture picture_of_grid(Text reply) {
    Picture picture = {0};
    for (Text row; (row = replay_take_expected(&reply)).size > 0 && !words_close_reply(row);)
        add_rows(&picture, row);
    return picture;
}

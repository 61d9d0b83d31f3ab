#include "arena/sheet.h"

/* It looks past apostrophes, so that text which only seems guarded comes back whole too. */
bool sheet_needs_guard(Text text) {
    while (text_take(&text, "'"))
        continue;
    return text.size > 0 && text.bytes[0] && strchr("=+-@\t\r\n", text.bytes[0]);
}

Text sheet_unguard(Text cell) {
    if (sheet_needs_guard(cell)) text_take(&cell, "'");
    return cell;
}

static bool take_point(Text *rest) { return text_take(rest, ".") || text_take(rest, ","); }

/* Takes a mark and three digits, if no exponent shows them to be a fraction. */
static bool take_thousands(Text *rest, Text *digits) {
    Text after = text_skip_blanks(*rest);
    if (after.size == rest->size && !take_point(&after) && !text_take(&after, "'")) return false;
    *digits = text_take_digits(&after);
    if (digits->size != 3 || (after.size > 0 && text_lower(after.bytes[0]) == 'e')) return false;
    *rest = after;
    return true;
}

static bool append(uint64_t *number, Text digits) {
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.bytes[i] - '0');
        if (*number > (UINT64_MAX - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    return true;
}

SheetNumber sheet_number(Text cell, uint64_t *number) {
    text_take(&cell, "'"); /* how people keep a long number as text */
    Text whole = text_take_digits(&cell), group, fraction = text_of("");
    *number = 0;
    bool fits = append(number, whole), doubtful = false;
    for (int groups = 0; whole.size <= 3 && take_thousands(&cell, &group); groups++) {
        fits = fits && append(number, group);
        doubtful = groups == 0 && text_is(group, "000");
    }
    if (take_point(&cell)) fraction = text_take_digits(&cell);
    uint64_t exponent = 0;
    bool scaled = text_take(&cell, "e+") || text_take(&cell, "e");
    if (whole.size == 0 || (scaled && !text_take_number(&cell, &exponent)) || cell.size > 0)
        return SHEET_NO_NUMBER;

    if (exponent > 20) return SHEET_TOO_LARGE;
    for (; exponent > 0; exponent--) {
        doubtful |= fraction.size == 0;
        fits = fits && append(number, fraction.size > 0 ? text_head(fraction, 1) : text_of("0"));
        if (fraction.size > 0) fraction = text_from(fraction, 1);
    }
    while (text_take(&fraction, "0"))
        continue;
    if (fraction.size > 0) return SHEET_NO_NUMBER;
    return !fits ? SHEET_TOO_LARGE : doubtful ? SHEET_DOUBTFUL : SHEET_EXACT;
}

#include "replay/findings.h"

#include "replay/picture.h"

#include <inttypes.h>
#include <stdio.h>

enum { WINNING_TILE = 2048, LONGEST_TITLE = 120, CAUSE_SIZE = LONGEST_TITLE + sizeof(Quoted) };

static const char stops[] = "The game stops at the win, so later moves are unchecked";

/* ---- Keeping the simplest case of each cause ---- */

typedef struct {
    const char *cause;
    Verdict verdict;
    uint64_t line;
    bool after_win; /* it would be no finding of its own in a game that stops at the win */
    Text title;     /* empty for the cause itself */
    uint64_t rank;  /* lower is simpler */
} Case;

/* Counts a case. Only if it is the simplest so far does the result have an `out` to explain it in.
 */
static Explainer count(Findings *findings, Case new) {
    Finding *finding = findings->list, *last = findings->list + COUNT_OF(findings->list) - 1;
    while (finding < last && finding->cases > 0 && strcmp(finding->cause, new.cause) != 0)
        finding++;
    if (finding == last) new = (Case){"Other differences", VERDICT_BROKEN, .line = new.line};
    bool first = finding->cases == 0;
    findings->count += first;
    finding->cases += first || finding->last_game != findings->games;
    finding->last_game = findings->games;
    finding->stands_alone |= !new.after_win;
    if (!first && new.rank >= finding->rank) return (Explainer){0};

    snprintf(finding->cause, sizeof finding->cause, "%s", new.cause);
    finding->verdict = new.verdict;
    finding->rank = new.rank;
    finding->title.size = finding->place.size = finding->explanation.size = 0;
    Text title = new.title.size > 0 ? new.title : text_of(new.cause);
    if (title.size > LONGEST_TITLE) title.size = LONGEST_TITLE;
    buffer_add_escaped(&finding->title, title, QUOTE_TERMINAL);
    buffer_printf(&finding->title, "%s", "");
    buffer_add_escaped(&finding->place, text_of(findings->explainer.file), QUOTE_TERMINAL);
    buffer_printf(&finding->place, ":%" PRIu64, new.line);
    return (Explainer){&finding->explanation, findings->explainer.file, findings->explainer.colour};
}

/* Counts a harmless difference. It is false, as that is no fault. */
static bool excuse(Findings *findings, const char *cause, uint64_t line, bool after_win) {
    count(findings, (Case){cause, VERDICT_DIFFERS, line, .after_win = after_win});
    return false;
}

static uint64_t count_tiles(Text line, uint64_t least) {
    Picture picture = picture_of_field(line);
    uint64_t tiles = 0, tile;
    for (int row = 0; row < CORE_MAX_SIDE; row++)
        for (int column = 0; column < CORE_MAX_SIDE; column++)
            tiles += text_to_number(picture.cells[row][column], 10, &tile) && tile >= least;
    return tiles;
}

static bool has_won(Text line) { return count_tiles(line, WINNING_TILE) > 0; }

/* ---- Missing replies, and lines of the program's own ---- */

void findings_add_no_reply(Findings *findings, const Exchange *exchange, const char *why,
                           Text lines) {
    Text rule = text_of("Each command gets a reply, or the rest of its file is unchecked");
    findings->games++;
    Explainer own = count(findings, (Case){why, VERDICT_BROKEN, exchange->number, .title = rule});
    if (own.out) explain_no_reply(&own, exchange, why, lines);
}

bool findings_excuse_exit(Findings *findings, const Exchange *exchange) {
    static const char exits[] =
        "The program exits when a game is over, so later moves are unchecked";
    Text expected = exchange->reply;
    bool won =
        findings->won || (!exchange->starts_game && has_won(replay_take_expected(&expected)));
    if (!won && !findings->over) return false;
    excuse(findings, findings->over ? exits : stops, exchange->number, findings->over && won);
    findings->won = findings->over = false;
    return true;
}

/* Where data lines are expected, one of a known kind is the engine's answer, right or wrong. */
static bool belongs(Text line, Text expected) {
    for (Text want; (want = replay_take_expected(&expected)).size > 0 && !words_close_reply(want);)
        if (words_are_gap(want) || words_are_kind(words_first(line)) ||
            text_equals(words_first(want), words_first(line)))
            return true;
    return false;
}

void findings_skip_other_lines(Findings *findings, const Exchange *exchange, Buffer *reply) {
    Text rest = buffer_text(reply);
    size_t kept = 0;
    while (rest.size > 0) {
        Text line = text_take_until(&rest, '\n');
        if (rest.size == 0 || belongs(line, exchange->reply)) {
            memmove(reply->bytes + kept, line.bytes, line.size + 1);
            kept += line.size + 1;
            continue;
        }
        char title[CAUSE_SIZE];
        snprintf(title, sizeof title, "The program prints other lines, such as %s",
                 quote(line).string);
        count(findings,
              (Case){"lines", VERDICT_DIFFERS, exchange->number, .title = text_of(title)});
    }
    reply->size = kept;
}

/* ---- Naming the cause ---- */

/* The first line of a comment, without its `#`, its full stop, or what follows a colon. */
static Text rule_of(Text comment) {
    if (comment.size == 0) return comment;
    Text rule = replay_take_comment(&comment);
    text_take(&rule, "#");
    rule = text_trim(text_take_until(&rule, ':'));
    return text_head(rule, rule.size - (rule.size > 0 && rule.bytes[rule.size - 1] == '.'));
}

/* Every case checks every field, but its rule speaks of one. */
static const char *subject_of(Text rule) {
    static const char *const subjects[][2] = {
        {"a move ", "moved"}, {"score", "score"}, {"add up", "score"},
        {" over", "state"},   {" end", "state"},
    };
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        for (Text rest = rule; rest.size > 0; rest = text_from(rest, 1))
            if (text_take(&rest, subjects[i][0])) return subjects[i][1];
    return "board";
}

/* Whether the command forces a spawn, and that cell holds something else. */
static bool misses_spawn(const Difference *difference) {
    Text spawn = difference->exchange->command;
    uint64_t row, column;
    text_take_until(&spawn, '@');
    return text_take_number(&spawn, &row) && text_take(&spawn, ",") &&
           text_take_number(&spawn, &column) && row < CORE_MAX_SIDE && column < CORE_MAX_SIDE &&
           !text_equals(picture_of_field(difference->expected).cells[row][column],
                        picture_of_field(difference->actual).cells[row][column]);
}

/* Whether a field has a value that it never could, such as `moved=true` or `state=lost`. */
static bool is_misspelt(Text name, Text expected, Text actual) {
    if (text_is(name, "state"))
        return !words_have(text_of("playing won over"), words_unquoted(actual));
    text_take(&actual, "-"); /* an overflow is a wrong value */
    return text_to_number(expected, 10, &(uint64_t){0}) &&
           (text_take_digits(&actual).size == 0 || actual.size > 0);
}

/* Counts a fault, and is true. With no `cause`, it lies in the difference's field, and the rule in
 * the comment is blamed if that field is its subject. */
static bool blame(Findings *findings, Difference difference, const char *cause) {
    Text field = difference.field, rule = rule_of(difference.comment);
    char name[CAUSE_SIZE];
    snprintf(name, sizeof name, "The field %s is wrong", quote(field).string);
    bool fits = !cause && text_is(field, subject_of(rule));
    if (field.size > 0 && (cause || !(fits || text_is(field, "board"))))
        difference.comment.size = 0;
    Text start = difference.before.size > 0 ? difference.before : difference.expected;
    uint64_t effort = findings->replies * (CORE_MAX_CELLS + 1) + count_tiles(start, 1);
    Explainer own =
        count(findings,
              (Case){cause ? cause : name, VERDICT_BROKEN, explain_line(&difference),
                     .after_win = !cause && text_is(field, "state") && has_won(difference.expected),
                     .title = text_head(rule, fits ? rule.size : 0),
                     .rank = effort + (fits ? 0 : UINT32_MAX)});
    if (!own.out) return true;
    explain_difference(&own, &difference);
    buffer_add(own.out, text_of("\n"));
    return true;
}

/* Returns whether the difference in its field is a fault. */
static bool judge_field(Findings *findings, Difference difference, bool moved) {
    Text name = difference.field, found = words_find(difference.actual, name);
    Text expected = words_value(words_find(difference.expected, name)), actual = words_value(found);
    char cause[CAUSE_SIZE];
    if (found.size == 0) {
        snprintf(cause, sizeof cause, "The replies have no %.*s, so it is unchecked",
                 name.size < 40 ? (int)name.size : 40, name.bytes);
        return excuse(findings, cause, explain_line(&difference), false);
    }
    if (is_misspelt(name, expected, actual)) {
        snprintf(cause, sizeof cause, "The value of %s is written as in the protocol",
                 quote(name).string);
        return blame(findings, difference, cause);
    }
    if (findings->lost && !text_is(name, "board")) return false; /* it follows from the board */
    if (findings->won && text_is(expected, "over") && text_is(actual, "won"))
        return excuse(findings, "A game that was won stays won when no move is left",
                      explain_line(&difference), true);
    if (findings->lost && difference.exchange->starts_game)
        return blame(findings, difference, "A new game has the board that was asked for");
    if (findings->lost && moved && misses_spawn(&difference))
        return blame(findings, difference, "A forced spawn goes to its row and column");
    return blame(findings, difference, NULL);
}

bool findings_add(Findings *findings, const Difference *difference, bool holds) {
    Text closing = replay_last_line(difference->reply);
    Text board = words_field(closing, "board"), score = words_field(closing, "score");
    findings->scores |= score.size > 0 && !text_is(score, "0");
    findings->won = has_won(closing);
    findings->over = text_is(words_unquoted(words_field(closing, "state")), "over");
    if (difference->exchange->starts_game) {
        findings->games++;
        findings->replies = findings->lost = 0;
        findings->given_win = findings->won;
    }
    findings->replies++;
    if (findings->lost) return false;

    bool won = has_won(difference->before);
    bool moved = board.size > 0 && !text_equals(board, words_field(difference->before, "board"));
    bool *plays_on = &findings->plays_on[findings->given_win];
    *plays_on |= won && moved;
    if (holds) return false;

    if (words_are_error(closing, &(Text){0}) &&
        text_is(words_field(difference->expected, "moved"), "0"))
        return excuse(findings, "A null move is answered with err", explain_line(difference), won);
    Differing fields = explain_fields(difference);
    Text wanted = words_field(difference->expected, "board");
    findings->lost = words_close_reply(difference->expected) && wanted.size > 0 &&
                     (board.size > 0 ? !text_equals(board, wanted) : fields.count == 0);
    if (findings->lost && won && !moved && !*plays_on)
        return excuse(findings, stops, explain_line(difference), false);
    if (fields.count == 0) return blame(findings, *difference, fields.summary);
    bool faulty = false;
    Difference one = *difference;
    for (size_t i = 0; i < fields.count; i++) {
        one.field = fields.names[i];
        faulty |= judge_field(findings, one, moved);
    }
    return faulty;
}

/* ---- The report ---- */

/* Some findings can be told apart only once all the replies are in. */
static void settle(Findings *findings, Finding *finding) {
    for (size_t i = 0; i < findings->count && !finding->stands_alone; i++)
        if (strcmp(findings->list[i].cause, stops) == 0)
            finding->cases = finding->explanation.size = 0;
    if (strstr(finding->cause, "field 'score'") && !findings->scores) {
        finding->title.size = 0;
        buffer_printf(&finding->title,
                      "The score is always 0; if the game keeps none, leave the field out");
    }
}

void findings_report(Findings *findings, bool brief, Buffer *out) {
    Finding *end = findings->list + findings->count;
    for (Finding *finding = findings->list; finding < end; finding++) {
        settle(findings, finding);
        if (!brief) buffer_add(out, buffer_text(&finding->explanation));
        out->failed |=
            finding->title.failed || finding->place.failed || finding->explanation.failed;
    }
    for (Finding *finding = findings->list; finding < end; finding++) {
        if (finding->cases > 0 && !out->failed) {
            explain_rule(out, findings->explainer.colour, finding->verdict, finding->title.bytes);
            buffer_printf(out, "%" PRIu64 " %s %s\n", finding->cases,
                          finding->cases == 1 ? "case, at" : "cases, as at", finding->place.bytes);
        }
        buffer_free(&finding->title);
        buffer_free(&finding->place);
        buffer_free(&finding->explanation);
    }
    if (findings->count > 0) buffer_add(out, text_of("\n"));
}

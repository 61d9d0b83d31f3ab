/* Tests the diagnosis of a program that does not reply: late, unflushed, hanging or endless. The
 * diagnosis depends on when the program's lines come. To keep real time out of the test,
 * other_engine.c is compiled here against a fake program, which follows a timetable on a fake
 * clock. */
#include "check.h"

#include "base/subprocess.h"

enum { TIMEOUT_MS = 1000, NEVER = 1 << 30 };

typedef struct {
    const char *line;
    int first_ms, every_ms; /* when the line is first printed, and how often after that */
    bool buffered;          /* the line comes out only once the program's input is closed */
} Timetable;

static Timetable timetable;
static Nanoseconds now, next_line;
static bool input_closed;

/* Stands in for subprocess_read_line. It advances the fake clock instead of waiting. */
static SubprocessEvent read_on_time(Subprocess *child, Text *line) {
    if (timetable.buffered && input_closed) next_line = now;
    bool in_time = next_line - now <= child->time_left;
    Nanoseconds waited = in_time ? next_line - now : child->time_left;
    now += waited;
    child->time_left -= waited;
    if (!in_time) return SUBPROCESS_TIMEOUT;
    next_line += timetable.every_ms * CLOCK_MILLISECOND;
    *line = text_of(timetable.line);
    return SUBPROCESS_OK;
}

#define subprocess_read_line read_on_time
#define subprocess_send(child, text) ((void)0)
#define process_close_input(process) (input_closed = true)
#define other_start stand_in_start
#define other_ask stand_in_ask
#define other_stop stand_in_stop
#include "judge/other_engine.c" // NOLINT(bugprone-suspicious-include)

/* Checks that the diagnosis of this program contains `words`. If `words` is NULL, the program's
 * reply must be accepted. */
static void check_verdict(Timetable program, const char *words) {
    static OtherEngine other = {.timeout = TIMEOUT_MS * CLOCK_MILLISECOND};
    Buffer reply = {0};
    timetable = program;
    next_line = now + program.first_ms * CLOCK_MILLISECOND;
    input_closed = false;
    CHECK(other_ask(&other, text_of("move L"), &reply) == (words ? EXIT_FAILED : EXIT_FINE));
    CHECK(!words || strstr(other.why, words));
    buffer_free(&reply);
}

int main(void) {
    check_verdict((Timetable){"ok", 999, NEVER, false}, NULL);
    check_verdict((Timetable){"ok", 1001, NEVER, false}, "late, after more than 1000 ms");
    check_verdict((Timetable){"ok", 1499, NEVER, false}, "late");
    check_verdict((Timetable){"ok", NEVER, NEVER, true}, "never flushed");
    check_verdict((Timetable){"ok", NEVER, NEVER, false}, "hangs: no reply in 1000 ms");
    check_verdict((Timetable){"board=1", 0, NEVER, false}, "no last line");
    check_verdict((Timetable){"more", 0, 200, false}, "endless: it was still coming");
    check_verdict((Timetable){"more", 0, 0, false}, "endless: it passed 65536 lines");
    return 0;
}

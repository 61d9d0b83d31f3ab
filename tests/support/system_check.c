/* system_check FOLDER: checks the promises of system.h in an empty folder, on whichever system it
 * is built for. It plays the other programs itself, started with a role and a path. */
#include "base/io.h"
#include "base/subprocess.h"
#include "tests/unit/check.h"

#define PATIENCE (60 * CLOCK_SECOND)

enum { TAKERS = 4, TURNS = 5 };

static const char *self, *folder;

typedef struct {
    char string[2048];
} Path;

static Path in_folder(const char *name) {
    Path path;
    snprintf(path.string, sizeof path.string, "%s/%s", folder, name);
    return path;
}

static bool holds(const char *path, const char *expected) {
    Buffer bytes = {0};
    File file = file_open(path, OPEN_READ);
    bool same = io_read_all(file, &bytes) && text_equals(buffer_text(&bytes), text_of(expected));
    file_close(file);
    buffer_free(&bytes);
    return same;
}

/* ---- The other programs ---- */

/* Adds two to the count in a file, in two steps of one turn. */
static void take_turn(const char *path) {
    LockedFile held;
    char count[32] = "";
    CHECK(locked_open(&held, path) && file_read(held.file, count, sizeof count - 1) >= 0);
    long before = strtol(count, NULL, 10);
    CHECK(before % 2 == 0);
    for (long step = 1; step <= 2; step++)
        CHECK(locked_replace(&held, count, (size_t)sprintf(count, "%ld", before + step)));
    locked_close(&held);
}

static int play_role(const char *role, const char *path) {
    char bytes[4096];
    if (strcmp(role, "count") == 0) {
        for (int turn = 0; turn < TURNS; turn++)
            take_turn(path);
    } else if (strcmp(role, "lock") == 0) {
        return file_lock(file_open(path, OPEN_APPEND), LOCK_TRY) ? 0 : errno == EAGAIN ? 3 : 4;
    } else if (strcmp(role, "echo") == 0) {
        for (ptrdiff_t size; (size = file_read(STANDARD_INPUT, bytes, sizeof bytes)) > 0;)
            CHECK(output_write(bytes, (size_t)size));
    } else if (strcmp(role, "hold") == 0) {
        CHECK(locked_open(&(LockedFile){0}, path) && io_print(text_of("held\n")));
        clock_sleep(10 * PATIENCE);
    } else if (strcmp(role, "compute") == 0) {
        output_watch();
        CHECK(io_print(text_of("busy\n")));
        for (volatile unsigned work = 0;; work++)
            continue;
    }
    return 0;
}

static void start(Subprocess *child, const char *role, const char *name) {
    char command[4096];
    snprintf(command, sizeof command, "\"%s\" %s \"%s\"", self, role, in_folder(name).string);
    child->time_left = PATIENCE;
    CHECK(subprocess_start(child, command, 1 << 20, false));
}

static int exit_status(Subprocess *child) {
    ProcessEnd end;
    CHECK(subprocess_stop(child, PATIENCE, &end));
    return end.code;
}

/* ---- The tests ---- */

static void count_name(void *count, const char *name) {
    *(int *)count += strcmp(name, "игра 語🎲") == 0 ? 1 : 100;
}

static void files(void) {
    Path path = in_folder("a/b/игра 語🎲");
    FileStatus opened, named;
    CHECK(file_open(path.string, OPEN_READ) == NO_FILE && errno == ENOENT);
    path_make_folders(path.string);
    File file = file_open(path.string, OPEN_APPEND);
    CHECK(io_write(file, text_of("a\nb\r\ncut")) && file_truncate(file, 5) && file_rewind(file));
    CHECK(io_write(file, text_of("\x1A!")) && file_sync(file));
    CHECK(holds(path.string, "a\nb\r\n\x1A!"));
    CHECK(file_status(file, &opened) && opened.kind == KIND_ORDINARY && opened.size == 7);
    CHECK(path_status(path.string, &named) && file_is_same(&opened, &named));
    file_close(file);
    CHECK(file_open(path.string, OPEN_NEW) == NO_FILE && errno == EEXIST);
    CHECK(io_replace(path.string, text_of("new")) && holds(path.string, "new"));
    CHECK(path_status(path.string, &named) && !file_is_same(&opened, &named));

    Path above = in_folder("a/b");
    int count = 0;
    CHECK(folder_list(above.string, count_name, &count) && count == 1);
    CHECK(file_open(above.string, OPEN_READ) == NO_FILE && errno == EISDIR);
    CHECK(!locked_open(&(LockedFile){0}, above.string) && errno == EISDIR);
}

static void locks(void) {
    static Subprocess other;
    File file = file_open(in_folder("locked").string, OPEN_APPEND);
    CHECK(file_lock(file, LOCK_SHARED) && file_lock(file, LOCK_EXCLUSIVE));
    start(&other, "lock", "locked");
    CHECK(exit_status(&other) == 3);
    file_close(file);
    start(&other, "lock", "locked");
    CHECK(exit_status(&other) == 0);
}

static void turns(void) {
    static Subprocess takers[TAKERS];
    Path path = in_folder("счёт");
    LockedFile held;
    CHECK(locked_open(&held, path.string) && file_read(held.file, &(char){0}, 1) == 0);
    locked_close(&held);
    CHECK(!path_status(path.string, &(FileStatus){0}));

    /* The others wait behind one that is killed during its turn. */
    Text line;
    start(&takers[0], "hold", "счёт");
    CHECK(subprocess_read_line(&takers[0], &line) == SUBPROCESS_OK);
    for (int i = 1; i < TAKERS; i++)
        start(&takers[i], "count", i % 2 ? "счёт" : "a/../счёт");
    CHECK(!subprocess_stop(&takers[0], 0, NULL));
    for (int i = 1; i < TAKERS; i++)
        CHECK(exit_status(&takers[i]) == 0);
    CHECK(holds(path.string, "30"));
}

static void conversation(void) {
    static Subprocess child;
    Text line;
    start(&child, "echo", "");
    for (int round = 0; round < 100; round++) {
        CHECK(subprocess_send(&child, text_of("語\n")) == SUBPROCESS_OK);
        CHECK(subprocess_read_line(&child, &line) == SUBPROCESS_OK && text_is(line, "語"));
    }
    child.time_left = CLOCK_MILLISECOND;
    CHECK(subprocess_read_line(&child, &line) == SUBPROCESS_TIMEOUT);
    CHECK(exit_status(&child) == 0);

    start(&child, "nothing", "");
    subprocess_send(&child, text_of("unheard\n"));
    CHECK(subprocess_read_line(&child, &line) == SUBPROCESS_CLOSED);
    CHECK(subprocess_has_unread_input(&child) && exit_status(&child) == 0);

    start(&child, "compute", "");
    CHECK(subprocess_read_line(&child, &line) == SUBPROCESS_OK);
    file_close(child.process.output);
    child.process.output = NO_FILE;
    CHECK(subprocess_stop(&child, PATIENCE, NULL));
}

/* Noon in UTC is on the same date in all zones but a few. */
static void dates(void) {
    LocalDate date = clock_local_date(INT64_C(2466590400)); /* Saturday, 29 February 2048 */
    CHECK(date.year == 2048 && date.month == 2 && date.day == 29);
    CHECK(date.weekday == 5 && date.day_of_year == 59);
}

int main(int argc, char **argv) {
    char **arguments = system_start(argv);
    if (argc == 3) return play_role(arguments[0], arguments[1]);
    self = argv[0];
    folder = arguments[0];
    CHECK(folder && signals_catch());
    files();
    locks();
    turns();
    conversation();
    dates();
    return 0;
}

/* The command line of `2048-engine verify`. It finds the replay files, has lib/replay/ check or
 * update each one, and prints a report. With `--tap`, the report is in the Test Anything Protocol
 * (TAP), which test harnesses read. */
#include "base/flags.h"
#include "cli/tools.h"
#include "replay/replay.h"
#include "system/process.h"

#include <inttypes.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: 2048-engine verify [OPTION...] PATH...\n"
    "\n"
    "Runs each replay file on a fresh engine, and explains the replies that differ.\n"
    "A folder stands for every *.replay below it, and - for standard input.\n"
    "In a replay file, '> ' marks a command, and the lines under it are its reply.\n"
    "\n"
    "Options:\n"
    "  --update          fill in missing replies and rewrite wrong ones, with --engine too\n"
    "  --exact           also compare values that may change between releases, such as a hint's\n"
    "  --engine COMMAND  check another program, which a shell starts for each file\n"
    "  --timeout MS      how long that program may take for each reply (5000)\n"
    "  --all             explain every difference, not only the first of a game or a cause\n"
    "  --tap             report in the Test Anything Protocol\n"
    "\n"
    "Exit status: 0; 1 if a reply differs; 2 for wrong usage or a file that is no replay.\n";

typedef struct {
    ReplayOptions options;
    bool tap, output_failed;
    size_t passed, failed, updated;
    ExitStatus status;
} Verify;

/* ---- Reporting ---- */

static size_t files_done(const Verify *verify) {
    return verify->passed + verify->failed + verify->updated;
}

static void print(Verify *verify, const Buffer *lines) {
    verify->output_failed = verify->output_failed || !io_print(buffer_text(lines));
}

/* Appends each of the lines as a TAP comment, which starts with `#`. */
static void add_tap_comments(Buffer *out, const Buffer *lines) {
    for (Text rest = buffer_text(lines); rest.size > 0;) {
        Text line = text_take_until(&rest, '\n');
        buffer_printf(out, "#%s%.*s\n", line.size > 0 ? " " : "", (int)line.size, line.bytes);
    }
}

static void print_tap(Verify *verify, const char *path, const ReplayResult *result) {
    Buffer name = {0}, lines = {0};
    buffer_add_escaped(&name, text_of(path), QUOTE_TERMINAL);
    buffer_printf(&lines, "%s %zu - ", result->status == EXIT_FINE ? "ok" : "not ok",
                  files_done(verify));
    /* Escape `#`. TAP would take `# TODO` in a file's name for a directive to ignore a failure. */
    for (size_t i = 0; i < name.size; i++)
        buffer_printf(&lines, "%s%c", strchr("#\\", name.bytes[i]) ? "\\" : "", name.bytes[i]);
    buffer_add(&lines, text_of("\n"));
    add_tap_comments(&lines, &result->report);
    if (result->status == EXIT_TROUBLE) buffer_printf(&lines, "# %s\n", result->trouble.message);
    print(verify, &lines);
    buffer_free(&name);
    buffer_free(&lines);
}

static void report(Verify *verify, const char *path, const ReplayResult *result) {
    if (result->status != EXIT_FINE)
        verify->failed++;
    else if (result->updated.size > 0)
        verify->updated++;
    else
        verify->passed++;
    if (result->status > verify->status) verify->status = result->status;

    if (verify->tap)
        print_tap(verify, path, result);
    else
        print(verify, &result->report);
    if (result->status == EXIT_TROUBLE && result->line > 0)
        io_complain("%s:%" PRIu64 ": %s", path, result->line, result->trouble.message);
    else if (result->status == EXIT_TROUBLE)
        io_complain("%s: %s", path, result->trouble.message);
}

/* Summarises how the other engine of `--engine` differed, over all the files. With `--all` the
 * example cases are left out, because each file's report has explained every case already. */
static void write_findings(const ReplayOptions *options, Buffer *out) {
    Findings *findings = &options->judge->findings;
    findings_settle(findings);
    if (!options->all) findings_write_cases(findings, out);
    findings_write_verdicts(findings, false, &(Explainer){out, options->colour});
    if (out->size > 0) buffer_add(out, text_of("\n"));
}

static void print_summary(Verify *verify) {
    const ReplayOptions *options = &verify->options;
    Buffer lines = {0}, tap = {0};
    if (options->judge) write_findings(options, &lines);
    if (options->update) buffer_printf(&lines, "%zu updated, ", verify->updated);
    buffer_printf(&lines, "%zu passed, %zu failed\n", verify->passed, verify->failed);
    if (verify->tap) {
        buffer_printf(&tap, "1..%zu\n", files_done(verify));
        add_tap_comments(&tap, &lines);
    }
    print(verify, verify->tap ? &tap : &lines);
    buffer_free(&lines);
    buffer_free(&tap);
}

/* ---- Files ---- */

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0; }

static ReplayResult trouble(const char *doing, const char *problem) {
    ReplayResult result = {.status = EXIT_TROUBLE};
    fault_set(&result.trouble, FAULT_IO, "%s%s", doing, problem);
    return result;
}

/* Reads and runs one replay file. With `--update`, it also writes the corrected file back. */
static ReplayResult run_file(const char *path, const ReplayOptions *options) {
    if (options->update && is_standard_input(path))
        return trouble("cannot update: ", "not an ordinary file");
    Buffer bytes = {0};
    File file = is_standard_input(path) ? STANDARD_INPUT : file_open(path, OPEN_READ);
    bool read = file != NO_FILE && io_read_all(file, &bytes);
    if (!is_standard_input(path)) file_close(file);
    ReplayResult result = read ? replay_run(path, buffer_text(&bytes), options)
                               : trouble("cannot read: ", strerror(errno));
    buffer_free(&bytes);

    if (result.updated.size == 0 || io_replace(path, buffer_text(&result.updated))) return result;
    const char *problem = errno == EINVAL ? "not an ordinary file" : strerror(errno);
    replay_free(&result);
    return trouble("cannot update: ", problem);
}

/* Runs the replay file at `path`, and reports the result. If the caller already knows why the path
 * cannot be read, it passes that as `problem`, which is reported instead. */
static void check_path(Verify *verify, const char *path, const char *problem) {
    if (verify->output_failed) return;
    ReplayResult result = problem ? trouble("", problem) : run_file(path, &verify->options);
    signals_pass_on();
    report(verify, path, &result);
    replay_free(&result);
}

/* ---- Folders ---- */

/* A folder that is being walked, with a link to the one above it. */
typedef struct Folder {
    const char *path;
    FileStatus status;
    const struct Folder *parent;
} Folder;

/* Detects a cycle, which arises when a symbolic link leads back to a folder above. */
static bool is_inside_itself(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (file_is_same(&above->status, &folder->status)) return true;
    return false;
}

typedef struct {
    const char *folder;
    Buffer paths; /* an array of Buffers, each of which holds one path */
} Listing;

/* The callback for folder_list. It skips hidden files and folders. */
static void add_path(void *context, const char *name) {
    Listing *listing = context;
    if (name[0] == '.') return;
    Buffer path = {0};
    bool has_slash = listing->folder[strlen(listing->folder) - 1] == '/';
    buffer_printf(&path, "%s%s%s", listing->folder, has_slash ? "" : "/", name);
    buffer_add(&listing->paths, (Text){(char *)&path, sizeof path});
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const Buffer *)a)->bytes, ((const Buffer *)b)->bytes);
}

static void walk_folder(Verify *verify, const Folder *folder);

static void walk_entry(Verify *verify, const char *path, const Folder *parent) {
    const char *extension = strrchr(path, '.');
    bool is_replay = extension && text_is(text_of(extension), ".replay");
    Folder entry = {.path = path, .parent = parent};
    if (!path_status(path, &entry.status)) {
        bool broken_link = errno == ENOENT || errno == ELOOP;
        if (is_replay || !broken_link) check_path(verify, path, strerror(errno));
    } else if (entry.status.kind == KIND_FOLDER) {
        if (!is_inside_itself(&entry)) walk_folder(verify, &entry);
    } else if (is_replay) {
        check_path(verify, path,
                   entry.status.kind == KIND_ORDINARY ? NULL : "not an ordinary file");
    }
}

static void walk_folder(Verify *verify, const Folder *folder) {
    /* Sort the paths, so that the report has the same order on every system. */
    Listing listing = {.folder = folder->path};
    if (!folder_list(folder->path, add_path, &listing))
        check_path(verify, folder->path, strerror(errno));
    Buffer *paths = (void *)listing.paths.bytes;
    size_t count = listing.paths.size / sizeof *paths;
    if (count > 0) qsort(paths, count, sizeof *paths, compare_paths);
    for (size_t i = 0; i < count; i++) {
        walk_entry(verify, paths[i].bytes, folder);
        buffer_free(&paths[i]);
    }
    buffer_free(&listing.paths);
}

/* Checks one operand: a file, or every *.replay file below a folder. A folder without any is
 * reported as an error. */
static void walk(Verify *verify, const char *path) {
    Folder top = {.path = path};
    size_t done = files_done(verify);
    bool is_folder = !is_standard_input(path) && path_status(path, &top.status) &&
                     top.status.kind == KIND_FOLDER;
    if (is_folder) walk_folder(verify, &top);
    if (files_done(verify) == done)
        check_path(verify, path, is_folder ? "no *.replay file in this folder" : NULL);
}

/* ---- The command line ---- */

ExitStatus verify_main(char **arguments, Settings settings) {
    Verify verify = {.options = {.settings = settings}};
    ReplayOptions *options = &verify.options;
    uint64_t timeout = 0;
    const Flag known[] = {
        {"--update", .present = &options->update},
        {"--exact", .present = &options->exact},
        {"--engine", .string = &options->engine},
        {"--timeout", .number = &timeout, .min = 1, .max = OTHER_MAX_TIMEOUT_MS},
        {"--all", .present = &options->all},
        {"--tap", .present = &verify.tap},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;
    if (flags.count == 0) return io_complain("verify needs a replay file, or a folder of them");
    if (timeout && !options->engine) return io_complain("--timeout goes only with --engine");
    if (options->engine && !signals_catch())
        return io_complain("cannot start an engine: %s", strerror(errno));
    options->timeout = (Nanoseconds)(timeout ? timeout : OTHER_TIMEOUT_MS) * CLOCK_MILLISECOND;
    options->colour = !verify.tap && explain_in_colour();
    if (options->engine)
        options->judge =
            judge_create((JudgeOptions){core_classic_rules(), .colour = options->colour});

    for (char **path = flags.operands; *path; path++)
        walk(&verify, *path);
    print_summary(&verify);
    judge_destroy(options->judge);
    return verify.output_failed ? EXIT_TROUBLE : verify.status;
}

/* `verify`: finds replay files, checks or updates each one, and reports for a person or as TAP. */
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

static void add_comments(Buffer *out, const Buffer *lines) {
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
    /* Unescaped, a name with `# TODO` in it would turn a failure into a pass. */
    for (size_t i = 0; i < name.size; i++)
        buffer_printf(&lines, "%s%c", strchr("#\\", name.bytes[i]) ? "\\" : "", name.bytes[i]);
    buffer_add(&lines, text_of("\n"));
    add_comments(&lines, &result->report);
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

/* With --all, each file's report has explained every case already. */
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
        add_comments(&tap, &lines);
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

/* `problem` is NULL, or says why there is nothing to read at the path. */
static void visit(Verify *verify, const char *path, const char *problem) {
    if (verify->output_failed) return;
    ReplayResult result = problem ? trouble("", problem) : run_file(path, &verify->options);
    signals_pass_on();
    report(verify, path, &result);
    replay_free(&result);
}

/* ---- Folders ---- */

typedef struct Folder {
    const char *path;
    FileStatus status;
    const struct Folder *parent;
} Folder;

/* A symbolic link can lead back to a folder above. */
static bool is_inside_itself(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (file_is_same(&above->status, &folder->status)) return true;
    return false;
}

typedef struct {
    const char *folder;
    Buffer paths; /* an array of Buffers */
} Listing;

static void add_path(void *context, const char *name) {
    Listing *listing = context;
    if (name[0] == '.') return;
    Buffer path = {0};
    bool has_slash = listing->folder[strlen(listing->folder) - 1] == '/';
    buffer_printf(&path, "%s%s%s", listing->folder, has_slash ? "" : "/", name);
    buffer_add(&listing->paths, (Text){(char *)&path, sizeof path});
}

static int order_paths(const void *a, const void *b) {
    return strcmp(((const Buffer *)a)->bytes, ((const Buffer *)b)->bytes);
}

static void walk_folder(Verify *verify, const Folder *folder);

static void walk_entry(Verify *verify, const char *path, const Folder *parent) {
    const char *extension = strrchr(path, '.');
    bool is_replay = extension && text_is(text_of(extension), ".replay");
    Folder entry = {.path = path, .parent = parent};
    if (!path_status(path, &entry.status)) {
        bool broken_link = errno == ENOENT || errno == ELOOP;
        if (is_replay || !broken_link) visit(verify, path, strerror(errno));
    } else if (entry.status.kind == KIND_FOLDER) {
        if (!is_inside_itself(&entry)) walk_folder(verify, &entry);
    } else if (is_replay) {
        visit(verify, path, entry.status.kind == KIND_ORDINARY ? NULL : "not an ordinary file");
    }
}

static void walk_folder(Verify *verify, const Folder *folder) {
    Listing listing = {.folder = folder->path};
    if (!folder_list(folder->path, add_path, &listing))
        visit(verify, folder->path, strerror(errno));
    Buffer *paths = (void *)listing.paths.bytes;
    size_t count = listing.paths.size / sizeof *paths;
    if (count > 0) qsort(paths, count, sizeof *paths, order_paths);
    for (size_t i = 0; i < count; i++) {
        walk_entry(verify, paths[i].bytes, folder);
        buffer_free(&paths[i]);
    }
    buffer_free(&listing.paths);
}

/* Visits the path itself or, if it is a folder, each *.replay below it. */
static void walk(Verify *verify, const char *path) {
    Folder top = {.path = path};
    size_t done = files_done(verify);
    bool is_folder = !is_standard_input(path) && path_status(path, &top.status) &&
                     top.status.kind == KIND_FOLDER;
    if (is_folder) walk_folder(verify, &top);
    if (files_done(verify) == done)
        visit(verify, path, is_folder ? "no *.replay file in this folder" : NULL);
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

/* The command line of `2048-engine report`, which reads the results files that `match --out` wrote,
 * and prints the comparison of their bots. The report itself is made in lib/arena/. */
#include "arena/report.h"
#include "arena/results_file.h"
#include "base/flags.h"
#include "cli/tools.h"

static const char usage[] =
    "Usage: 2048-engine report [OPTION...] FILE...\n"
    "\n"
    "Joins files that 'match --out' wrote, and compares each bot with the first that they name.\n"
    "A repeated game counts once, and games under different rules are kept apart.\n"
    "The FILE - is standard input.\n"
    "\n"
    "Options:\n"
    "  --accuracy   review every move, and add each bot's accuracy, luck and worst moves\n"
    "  --threads N  spread that review over N threads (1)\n"
    "  --json       print the report as JSON\n"
    "\n"
    "Exit status: 0; 1 if any game failed or was left out; 2 for wrong usage or a file that\n"
    "cannot be read.\n";

static bool read_file(const char *path, Results *results, Fault *fault) {
    bool standard = strcmp(path, "-") == 0;
    File input = standard ? STANDARD_INPUT : file_open(path, OPEN_READ);
    if (input == NO_FILE)
        return FAIL(fault, FAULT_IO, "cannot read %s: %s", quote_path(path).string,
                    strerror(errno));
    ResultsFile file = {.name = standard ? "standard input" : path, .csv = {.input = input}};
    bool read = results_file_read(&file, results, fault);
    if (!standard) file_close(input);
    if (read) results_file_warn(&file);
    if (read && !file.has_header) io_complain("%s is empty", quote_path(file.name).string);
    return read;
}

static bool read_files(char **paths, Results *results, Fault *fault) {
    if (!*paths) return REJECT(fault, "report needs a file that 'match --out FILE' wrote");
    for (; *paths; paths++)
        if (!read_file(*paths, results, fault)) return false;
    return results->bot_count > 0 || REJECT(fault, "there are no games to report");
}

ExitStatus report_main(char **arguments, Settings settings) {
    bool accuracy = false;
    uint64_t threads = 1;
    const Flag known[] = {
        {"--accuracy", .present = &accuracy},
        {"--threads", .number = &threads, .min = 1, .max = PARALLEL_MAX_THREADS},
        {"--json", .present = &settings.json},
        {0},
    };
    Flags flags = flags_parse(arguments, known, usage);
    if (flags.done) return flags.status;

    Results results = {.moves_wanted = accuracy ? UINT32_MAX : 0};
    Analyst analyst = {.effort.threads = (int)threads};
    Fault fault;
    ExitStatus status = read_files(flags.operands, &results, &fault)
                            ? report_print(&results, settings.json, accuracy ? &analyst : NULL)
                            : io_complain("%s", fault.message);
    analyst_free(&analyst);
    results_free(&results);
    return status;
}

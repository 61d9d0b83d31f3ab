#include "arena/report.h"

#include <stdlib.h>

bool report_write(Tally *tally, bool json, Buffer *out, Fault *fault) {
    if (!tally_settle(tally, fault)) return false;
    Summaries summaries = {.tally = tally, .scratch = calloc(tally->count + 1, sizeof(double))};
    if (!summaries.scratch) return OUT_OF_MEMORY(fault);

    if (json) buffer_printf(out, "{\"bots\":[");
    Summary summary;
    for (bool first = true; summary_next(&summaries, &summary); first = false) {
        if (!first) buffer_add(out, text_of(json ? "," : "\n"));
        (json ? report_json : report_text)(&summary, out);
    }
    if (json) buffer_printf(out, "]}\n");
    if (!json && tally->count == 0) buffer_printf(out, "No game was finished.\n");

    free(summaries.scratch);
    return !out->failed || OUT_OF_MEMORY(fault);
}

ExitStatus report_print(Tally *tally, bool json) {
    Buffer report = {0};
    Fault fault;
    ExitStatus status = !report_write(tally, json, &report, &fault)
                            ? io_complain("%s", fault.message)
                        : !io_print(buffer_text(&report)) ? EXIT_TROUBLE
                        : tally_has_failures(tally)       ? EXIT_FAILED
                                                          : EXIT_FINE;
    buffer_free(&report);
    return status;
}

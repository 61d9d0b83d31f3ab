/* The tools that a first argument can name. */
#include "tools/tools.h"

const Tool tools[] = {
    {"verify", verify_main}, {"audit", audit_main},   {"bench", bench_main},
    {"match", match_main},   {"report", report_main}, {0},
};

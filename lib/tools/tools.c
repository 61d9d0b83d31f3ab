#include "tools/tools.h"

const Tool tools[] = {
    {"verify", verify_main},
    {"bench", bench_main},
    {0},
};

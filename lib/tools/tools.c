#include "tools/tools.h"

const Tool tools[] = {
    {"bench", bench_main},
    {0},
};

/* The kernel for SSE2 or NEON: 128 games at once. */
#include "fast/cpu.h"

#ifdef CPU_BASELINE
#define PLANE_WORDS 2
#include "fast/batch.h"
#include "fast/crews.h"

const Kernel kernel_baseline = {CPU_BASELINE, 0, PLANE_WORDS, crews_play, batch_step};
#endif

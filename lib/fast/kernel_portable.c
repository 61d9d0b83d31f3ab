/* The kernel in plain C: 64 games at once. */
#include "fast/batch.h"
#include "fast/crews.h"

const Kernel kernel_portable = {"portable", 0, PLANE_WORDS, crews_play, batch_step};

/* The kernel in plain C: 64 games at once. */
#include "fast/batch.h"
#include "fast/playouts.h"

const Kernel kernel_portable = {"portable", PLANE_WORDS, playouts_play, batch_step, batch_expand};

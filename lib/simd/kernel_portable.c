/* The kernel in plain C: 64 games at once. */
#include "simd/playouts.h"
#include "simd/steps.h"

const Kernel kernel_portable = {"portable",   PLANE_WORDS, playouts_play, steps_play,
                                steps_expand, steps_draws, steps_place};

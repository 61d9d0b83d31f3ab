/* Random planes. Games need the stream of core_draw; playouts need only fair odds, from far more
 * bits, and take them from a lagged Fibonacci generator that costs one addition a plane. */
#ifndef FAST_DICE_H
#define FAST_DICE_H

#include "fast/number.h"

#define DICE_GAMMA UINT64_C(0x9E3779B97F4A7C15)

/* core_draw in each word, where `position` is seed + index * DICE_GAMMA. */
PLANE_INLINE Plane dice_draw(Plane position) {
    Plane z = (position ^ position >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* A roll is three fractions and a coin. The choice of a cell takes DICE_SPARE_BITS more than a
 * cell's index has. Fewer bits would show as bias in the largest playouts. */
enum { DICE_PRECISION = 18, DICE_SPARE_BITS = 12, DICE_LONG_LAG = 55, DICE_SHORT_LAG = 24 };

typedef struct {
    Plane planes[DICE_LONG_LAG];
} Dice;

PLANE_INLINE void dice_seed(Dice *dice, Plane seeds) {
    for (int i = 0; i < DICE_LONG_LAG; i++)
        dice->planes[i] = dice_draw(seeds += DICE_GAMMA);
}

/* The rotation hands each sum to another game, so that no game sees the recurrence. */
PLANE_INLINE Plane dice_mix(Plane a, Plane b) { return (a + b) << 23 | (a + b) >> 41; }

PLANE_INLINE void dice_roll(Dice *dice) {
    Plane *planes = dice->planes;
    UNROLLED
    for (int i = 0; i < DICE_SHORT_LAG; i++)
        planes[i] = dice_mix(planes[i], planes[i + DICE_LONG_LAG - DICE_SHORT_LAG]);
    UNROLLED
    for (int i = DICE_SHORT_LAG; i < DICE_LONG_LAG; i++)
        planes[i] = dice_mix(planes[i], planes[i - DICE_SHORT_LAG]);
}

PLANE_INLINE const Plane *dice_fraction(const Dice *dice) { return dice->planes; }

PLANE_INLINE Plane dice_percent(const Dice *dice, int percent) {
    uint32_t bound = (((uint32_t)percent << DICE_PRECISION) + 50) / 100;
    return number_below(dice->planes + DICE_PRECISION, DICE_PRECISION, bound);
}

PLANE_INLINE Plane dice_third(const Dice *dice) {
    return number_below(dice->planes + 2 * DICE_PRECISION, DICE_PRECISION,
                        (1 << DICE_PRECISION) / 3);
}

/* Coin 0 is a bit of dice_third: a game may use one or the other. */
PLANE_INLINE Plane dice_coin(const Dice *dice, int coin) {
    return dice->planes[3 * DICE_PRECISION - 1 + coin];
}

#endif

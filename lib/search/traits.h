/* What the evaluation sees in a line or a square. Each trait of each shape has a tuned weight. */
#ifndef SEARCH_TRAITS_H
#define SEARCH_TRAITS_H

#include "search/shapes.h"

enum { TRAITS = 1992, TRAITS_OF_LINE = 4, TRAITS_OF_SQUARE = 2 };

/* Indexes of weights, each below TRAITS. Mirror images of a quad have the same ones. */
typedef struct {
    uint16_t count, index[TRAITS_OF_LINE];
} TraitList;

typedef void TraitVisitor(void *context, Quad quad, const TraitList by_shape[SHAPES]);

/* Calls `visit` for every quad. */
void traits_visit_all(TraitVisitor *visit, void *context);

#endif

/* An evaluation that can learn: a sum of weights, over the traits of a board's 17 quads. */
#ifndef TUNE_MODEL_H
#define TUNE_MODEL_H

#include "search/traits.h"

enum { MODEL_TERMS_OF_QUAD = TRAITS_OF_LINE + 1 };

typedef struct {
    uint32_t count, index[MODEL_TERMS_OF_QUAD];
} QuadTerms;

typedef struct {
    bool knows_quads; /* each quad is also a trait of its own, with a weight after the others */
    QuadTerms terms[SHAPES][PACKED_QUADS];
    float weights[TRAITS + SHAPES * PACKED_QUADS];
} Model;

/* The least of a quad's images under its shape's symmetries. */
static inline Quad least_image(Shape shape, Quad quad) {
    Quad least = quad;
    for (int image = 0; image < 8; image++) {
        quad = shape_next_image(shape, quad, image);
        if (quad < least) least = quad;
    }
    return least;
}

static inline void model_keep_traits(void *context, Quad quad, const TraitList by_shape[SHAPES]) {
    Model *model = context;
    for (Shape shape = SHAPE_OUTER_LINE; shape <= SHAPE_CENTRE_SQUARE; shape++) {
        QuadTerms *terms = &model->terms[shape][quad];
        for (int i = 0; i < by_shape[shape].count; i++)
            terms->index[terms->count++] = by_shape[shape].index[i];
        if (model->knows_quads)
            terms->index[terms->count++] = TRAITS + shape * PACKED_QUADS + least_image(shape, quad);
    }
}

/* The model starts zeroed. */
static inline void model_start(Model *model, bool knows_quads) {
    model->knows_quads = knows_quads;
    traits_visit_all(model_keep_traits, model);
}

static inline float model_value(const Model *model, Packed board) {
    ShapeQuads quads = shape_quads(board);
    float value = 0;
    for (int place = 0; place < SHAPE_PLACES; place++) {
        const QuadTerms *terms = &model->terms[shape_at(place)][quads.at[place]];
        float worth = 0;
        for (uint32_t i = 0; i < terms->count; i++)
            worth += model->weights[terms->index[i]];
        value += worth;
    }
    return value;
}

/* Adds to each weight of a board. */
static inline void model_nudge(Model *model, Packed board, float change) {
    ShapeQuads quads = shape_quads(board);
    for (int place = 0; place < SHAPE_PLACES; place++) {
        const QuadTerms *terms = &model->terms[shape_at(place)][quads.at[place]];
        for (uint32_t i = 0; i < terms->count; i++)
            model->weights[terms->index[i]] += change;
    }
}

#endif

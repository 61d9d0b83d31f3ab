/* Searches one level deeper at a time, and decides when to stop. */
#include "search/hint.h"

#include "search/search.h"

#include <stdlib.h>
#include <string.h>

/* Up to this depth nothing is left out, and no board reaches the limit on work. */
enum { FULL_DEPTH = 2 };

/* By default, no further level is begun after this much work. */
enum { DEFAULT_WORK = 4000 };

struct Hinter {
    Search search;
    bool has_tables;
};

typedef struct {
    const CoreBoard *board;
    CoreDirections legal;
    bool is_packed;
    Packed after[CORE_DIRECTIONS]; /* the legal moves, if it is */
} Root;

Hinter *hint_create(void) { return calloc(1, sizeof(Hinter)); }

void hint_destroy(Hinter *hinter) { free(hinter); }

static void pack_root(Hinter *hinter, Root *root) {
    Packed packed;
    root->is_packed = packed_from_board(root->board, &packed);
    if (!root->is_packed) return;
    if (!hinter->has_tables) {
        packed_build_slides(&hinter->search.slides);
        evaluation_build(&hinter->search.evaluation);
        hinter->has_tables = true;
    }
    packed_moves(&hinter->search.slides, packed, root->after);
}

static void forget_cache(Search *search) {
    enum { STAMPS = HINT_MAX_DEPTH + 1 };
    if (search->stamp > UINT32_MAX - 2 * STAMPS) {
        memset(search->cache, 0, sizeof search->cache);
        search->stamp = 0;
    }
    search->stamp += STAMPS;
}

static Hint search_to(Search *search, const Root *root, int depth) {
    forget_cache(search);
    search->selective = depth > FULL_DEPTH;
    search->cache_bits = root->is_packed && depth <= 3 ? 4 * depth : SEARCH_CACHE_BITS;
    Hint hint = {.legal = root->legal, .depth = depth};
    int tried = 0;
    for (CoreDirection direction = CORE_LEFT; direction <= CORE_DOWN; direction++) {
        if (!(root->legal >> direction & 1)) continue;
        if (root->is_packed) {
            hint.values[direction] = search_packed(search, root->after[tried], depth);
        } else {
            CoreSlide slide = core_slide(root->board, direction);
            hint.values[direction] = search_board(search, &slide.board, depth);
        }
        if (tried++ == 0 || hint.values[direction] > hint.values[hint.move]) hint.move = direction;
    }
    return hint;
}

/* A crowded board has few spawns, so the same work sees further just where the danger is. */
static bool deserves_more(const Search *search, const Hint *hint) {
    bool has_choice = (hint->legal & (hint->legal - 1)) != 0;
    return has_choice && search->work < DEFAULT_WORK && hint->depth < HINT_MAX_DEPTH;
}

Hint hint_search(Hinter *hinter, const CoreBoard *board, int four, int depth) {
    Root root = {.board = board, .legal = core_legal(board)};
    if (root.legal == 0) return (Hint){0};
    pack_root(hinter, &root);
    Search *search = &hinter->search;
    search->odds[0] = (uint32_t)(100 - four);
    search->odds[1] = (uint32_t)four;
    search->work = 0;

    Hint hint = search_to(search, &root, depth >= FULL_DEPTH ? FULL_DEPTH : 1);
    while (depth == HINT_DEFAULT_DEPTH ? deserves_more(search, &hint) : hint.depth < depth) {
        Hint deeper = search_to(search, &root, hint.depth + 1);
        if (search->work > SEARCH_WORK_LIMIT) break;
        /* When every move loses, the level before still knows which one lasts longest. */
        if (depth == HINT_DEFAULT_DEPTH && deeper.values[deeper.move] == 0) break;
        hint = deeper;
    }
    return hint;
}

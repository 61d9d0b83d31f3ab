/* Fills a table by retrograde analysis, in two passes over its layers:
 *
 * 1. The forward pass goes up the levels, and lists every afterstate that can follow the given
 *    ones. Each layer comes from spawning a 2 on the layer below it, or a 4 on the layer below
 *    that, and then making each move.
 * 2. The backward pass goes down the levels, and values each layer from the two above it.
 *
 * The links between afterstates are not stored, so both passes generate them with successors.h.
 * Each pass works in only three layers at a time, and only those need a hash table.
 *
 * A spawn's exponent, `tile`, is 1 or 2. That is also the number of levels that it climbs. */
#include "solve/table.h"

#include "base/parallel.h"
#include "solve/index.h"
#include "solve/successors.h"

#include <stdlib.h>
#include <string.h>

/* Threads take a layer in tasks of this many afterstates. */
enum { TASK_SIZE = 1024 };

/* The state of one call of table_add. */
typedef struct {
    Table *table;
    TableRoom room;
    Effort effort;
    uint32_t bottom;        /* the level of the afterstates that were asked for */
    uint32_t level;         /* the level being worked on */
    uint64_t found, solved; /* counts of afterstates, for the progress meter */

    /* For the forward pass: the keys that each worker has found for this layer. */
    KeySet *sets;

    /* For the backward pass. */
    Index indexes[2];         /* of the two layers above, by level modulo 2 */
    uint32_t indexed[2];      /* the level that each index holds */
    uint64_t *values;         /* of this layer's unsolved afterstates, until they are stored */
    uint64_t potentials[256]; /* of the two tiles in one byte of a key */
} TablePass;

static uint32_t spawn_percent(const Table *table, CoreTile tile) {
    return tile == 2 ? table->geometry.layout.four : 100U - table->geometry.layout.four;
}

static uint32_t unsolved(const Layer *layer) { return layer->count - layer->solved; }

static size_t task_count(size_t afterstates) { return (afterstates + TASK_SIZE - 1) / TASK_SIZE; }

static uint64_t value_at(const Layer *layer, size_t i) {
    return (layer->high_values ? (uint64_t)layer->high_values[i] << 32 : 0) | layer->values[i];
}

static bool resize(uint32_t **array, size_t count) {
    uint32_t *resized = realloc(*array, count * sizeof **array);
    if (resized) *array = resized;
    return resized != NULL;
}

static void show_progress(const TablePass *pass) {
    meter_show(pass->effort.meter, pass->solved, pass->found, METER_POSITIONS);
}

/* ---- The forward pass ---- */

/* The number of tasks needed to spawn this tile on the layer from which it leads to the current
 * one. Afterstates that were already followed need none. */
static size_t spawn_tasks(const TablePass *pass, CoreTile tile) {
    if (pass->level < pass->bottom + tile || spawn_percent(pass->table, tile) == 0) return 0;
    const Layer *layer = &pass->table->layers[pass->level - tile];
    return task_count(layer->count - layer->followed[tile - 1]);
}

/* Lists the successors of one task's afterstates in the worker's own set, so that no lock is
 * needed. The tasks that spawn a 2 are numbered first, and then those that spawn a 4. */
static bool find_task(void *context, int worker, size_t task) {
    TablePass *pass = context;
    CoreTile tile = task < spawn_tasks(pass, 1) ? 1 : 2;
    if (tile == 2) task -= spawn_tasks(pass, 1);
    const Geometry *geometry = &pass->table->geometry;
    const Layer *layer = &pass->table->layers[pass->level - tile];
    size_t first = layer->followed[tile - 1] + task * TASK_SIZE;
    size_t end = first + TASK_SIZE < layer->count ? first + TASK_SIZE : layer->count;
    for (SpawnLanes spawns; first < end; first += (size_t)spawns.afterstates) {
        _Alignas(32) Key next[CORE_DIRECTIONS][SUCCESSOR_LANES];
        successors_prepare(&spawns, geometry, layer->keys + first, end - first,
                           2 * (pass->level - tile));
        successors_find(&spawns, geometry, tile, next);
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            if (!keyset_add(&pass->sets[worker], next[direction], (size_t)spawns.lanes))
                return false;
    }
    return !stop_requested(pass->effort.stop);
}

/* Makes sure that this level has a layer, and the two above it too, since the backward pass reads
 * them even if they are empty. */
static bool reserve_layers(Table *table, uint32_t level) {
    if (level + 2 < table->layer_count) return true;
    uint32_t count = level + 64;
    Layer *layers = realloc(table->layers, count * sizeof *layers);
    if (!layers) return false;
    memset(layers + table->layer_count, 0, (count - table->layer_count) * sizeof *layers);
    table->layers = layers;
    table->layer_count = count;
    return true;
}

/* Adds to the current layer the given keys, and all that follow from the two layers below it. */
static TableOutcome find_layer(TablePass *pass, const Key *keys, size_t count) {
    Table *table = pass->table;
    if (!reserve_layers(table, pass->level)) return TABLE_NO_MEMORY;
    Layer *layer = &table->layers[pass->level];
    size_t tasks = spawn_tasks(pass, 1) + spawn_tasks(pass, 2);
    if (tasks + count == 0) return TABLE_DONE;

    /* 1. Gather the keys in one set, which drops duplicates. The layer's own keys go in first, so
     * they keep their places and the new ones come after them. */
    int threads = tasks > 2 ? pass->effort.threads : 1;
    KeySet *all = &pass->sets[0];
    bool done = keyset_add(all, layer->keys, layer->count) && keyset_add(all, keys, count) &&
                parallel_for(threads, tasks, find_task, pass);
    for (int i = 1; done && i < threads; i++) {
        done = keyset_add(all, pass->sets[i].keys, pass->sets[i].count);
        keyset_empty(&pass->sets[i]);
    }
    if (!done) return stop_requested(pass->effort.stop) ? TABLE_STOPPED : TABLE_NO_MEMORY;

    /* 2. Append the new keys to the layer. */
    size_t added = all->count - layer->count;
    if (added > 0) {
        if (!pass->room.allows(pass->room.context, table->afterstates + added)) return TABLE_FULL;
        if (!resize(&layer->keys, all->count)) return TABLE_NO_MEMORY;
        memcpy(layer->keys + layer->count, all->keys + layer->count, added * sizeof(Key));
        layer->count = (uint32_t)all->count;
        table->afterstates += added;
        pass->found += added;
        if (pass->level > table->top_unsolved) table->top_unsolved = pass->level;
    }

    /* 3. Record that the two layers below have been followed into this one. */
    for (CoreTile tile = 1; tile <= 2 && pass->level >= pass->bottom + tile; tile++)
        layer[-tile].followed[tile - 1] = layer[-tile].count;
    keyset_empty(all);
    return TABLE_DONE;
}

/* Climbs until two layers in a row have nothing unsolved, since no spawn can jump over both. */
static TableOutcome forward_pass(TablePass *pass, const Key *keys, size_t count) {
    pass->sets = calloc((size_t)pass->effort.threads, sizeof *pass->sets);
    if (!pass->sets) return TABLE_NO_MEMORY;
    TableOutcome outcome = find_layer(pass, keys, count);
    while (outcome == TABLE_DONE && pass->level < pass->table->top_unsolved + 2) {
        pass->level++;
        outcome = find_layer(pass, NULL, 0);
        show_progress(pass);
    }
    for (int i = 0; i < pass->effort.threads; i++)
        keyset_free(&pass->sets[i]);
    free(pass->sets);
    return outcome;
}

/* ---- The backward pass ----
 *
 * When the question is about the score, a move is worth its points plus the value of its
 * afterstate. Counting the points of every move would be slow, and potentials make it needless.
 *
 * A tile's *potential* is the score for building it from 2s: (k - 1) * 2^k for the tile 2^k. A move
 * scores exactly what it adds to the board's potential. Call an afterstate's value plus its
 * potential its *worth*. Then:
 *
 *     a position's value = the highest worth among its afterstates - its own potential
 *
 * When the question has a goal, all potentials are 0, and a worth is simply a chance. */

static void find_potentials(TablePass *pass) {
    const Layout *layout = &pass->table->geometry.layout;
    for (int pair = 0; pair < 256 && !layout->goal; pair++)
        for (int shift = 0; shift < 8; shift += 4) {
            CoreTile tile = layout->tiles[pair >> shift & 15];
            pass->potentials[pair] += core_value(tile) * (tile - 1U) * 1000 * TABLE_MILLIPOINT;
        }
}

static uint64_t potential(const TablePass *pass, Key key, uint8_t ninth) {
    const uint64_t *of = pass->potentials;
    return of[key & 255] + of[key >> 8 & 255] + of[key >> 16 & 255] + of[key >> 24] + of[ninth];
}

/* Builds the hash table from a solved layer's keys to their worths. Each layer is needed for the
 * two levels below it, and is indexed only once for both. */
static bool index_layer(TablePass *pass, uint32_t level) {
    const Layer *layer = &pass->table->layers[level];
    Index *index = &pass->indexes[level % 2];
    if (pass->indexed[level % 2] == level) return true;
    if (!index_reset(index, layer->count)) return false;
    pass->indexed[level % 2] = level;
    index_put(index, KEY_LOST, 0);
    index_put(index, KEY_WON, (uint64_t)SOLVER_CERTAIN * TABLE_PPM);

    for (size_t i = 0; i < layer->count; i++) {
        Key key = layer->keys[i];
        uint8_t ninth = layout_ninth(&pass->table->geometry, key, 2 * level);
        index_put(index, key, value_at(layer, i) + potential(pass, key, ninth));
    }
    return true;
}

/* Values the afterstates in `spawns`, whose keys start at `keys`. Each value is the mean, over the
 * empty cells and the two tiles, of the value of the position after that spawn. */
static void value_afterstates(const TablePass *pass, const SpawnLanes *spawns, const Key *keys,
                              uint64_t *values) {
    uint64_t potentials[SUCCESSOR_LANES];
    for (int i = 0; i < spawns->afterstates; i++) {
        potentials[i] = potential(pass, keys[i], spawns->ninth[i]);
        values[i] = 0;
    }

    /* 1. Add up the positions' values, each weighted by its tile's percentage. A position with no
     * legal move has a best worth of 0, and its value is held at 0 too. */
    for (CoreTile tile = 1; tile <= 2; tile++) {
        uint64_t odds = spawn_percent(pass->table, tile), best[SUCCESSOR_LANES];
        if (odds == 0) continue;
        _Alignas(32) Key next[CORE_DIRECTIONS][SUCCESSOR_LANES];
        successors_find(spawns, &pass->table->geometry, tile, next);
        index_best(&pass->indexes[(pass->level + tile) % 2], next, spawns->lanes, best);
        for (int lane = 0; lane < spawns->lanes; lane++) {
            uint64_t now = potentials[spawns->owner[lane]] + pass->potentials[tile];
            values[spawns->owner[lane]] += odds * ((best[lane] > now ? best[lane] : now) - now);
        }
    }

    /* 2. Divide by the total weight, rounding to the nearest. */
    for (int i = 0; i < spawns->afterstates; i++) {
        uint64_t weight = 100 * (uint64_t)spawns->empty_count[i];
        values[i] = (values[i] + weight / 2) / weight;
    }
}

static bool value_task(void *context, int worker, size_t task) {
    (void)worker;
    const TablePass *pass = context;
    const Layer *layer = &pass->table->layers[pass->level];
    const Key *keys = layer->keys + layer->solved;
    size_t first = task * TASK_SIZE;
    size_t end = first + TASK_SIZE < unsolved(layer) ? first + TASK_SIZE : unsolved(layer);
    for (SpawnLanes spawns; first < end; first += (size_t)spawns.afterstates) {
        successors_prepare(&spawns, &pass->table->geometry, keys + first, end - first,
                           2 * pass->level);
        value_afterstates(pass, &spawns, keys + first, pass->values + first);
    }
    return !stop_requested(pass->effort.stop);
}

/* Appends the values of a layer's unsolved afterstates. The high halves are allocated only once a
 * value needs more than 32 bits, which a chance never does. */
static bool store_values(Layer *layer, const uint64_t *values) {
    uint64_t all_bits = 0;
    if (!resize(&layer->values, layer->count)) return false;
    for (size_t i = 0; i < unsolved(layer); i++) {
        layer->values[layer->solved + i] = (uint32_t)values[i];
        all_bits |= values[i];
    }
    if (!layer->high_values && all_bits >> 32 == 0) return true;
    bool had_high = layer->high_values != NULL;
    if (!resize(&layer->high_values, layer->count)) return false;
    if (!had_high) memset(layer->high_values, 0, layer->solved * sizeof *layer->high_values);
    for (size_t i = 0; i < unsolved(layer); i++)
        layer->high_values[layer->solved + i] = (uint32_t)(values[i] >> 32);
    return true;
}

/* Values the unsolved afterstates of the current layer. They count as solved only when all of them
 * are, so a stop loses no more than this layer's work. */
static TableOutcome value_layer(TablePass *pass) {
    Layer *layer = &pass->table->layers[pass->level];
    if (unsolved(layer) == 0) return TABLE_DONE;
    free(pass->values);
    pass->values = malloc(unsolved(layer) * sizeof *pass->values);
    if (!pass->values || !index_layer(pass, pass->level + 1) || !index_layer(pass, pass->level + 2))
        return TABLE_NO_MEMORY;
    if (!parallel_for(pass->effort.threads, task_count(unsolved(layer)), value_task, pass))
        return TABLE_STOPPED;
    if (!store_values(layer, pass->values)) return TABLE_NO_MEMORY;
    pass->solved += unsolved(layer);
    layer->solved = layer->followed[0] = layer->followed[1] = layer->count;
    show_progress(pass);
    return TABLE_DONE;
}

static TableOutcome backward_pass(TablePass *pass) {
    Table *table = pass->table;
    TableOutcome outcome = TABLE_DONE;
    find_potentials(pass);
    pass->found = 0; /* count again, since an earlier stop may have left more to solve */
    for (uint32_t level = pass->bottom; level <= table->top_unsolved; level++)
        pass->found += unsolved(&table->layers[level]);
    while (outcome == TABLE_DONE && table->top_unsolved >= pass->bottom) {
        pass->level = table->top_unsolved;
        outcome = value_layer(pass);
        table->top_unsolved -= outcome == TABLE_DONE;
    }
    index_free(&pass->indexes[0]);
    index_free(&pass->indexes[1]);
    free(pass->values);
    return outcome;
}

/* ---- The table ---- */

static void drop_unsolved(Table *table) {
    for (Layer *layer = table->layers; layer < table->layers + table->layer_count; layer++) {
        if (unsolved(layer) == 0) continue;
        table->afterstates -= unsolved(layer);
        layer->count = layer->followed[0] = layer->followed[1] = layer->solved;
        (void)resize(&layer->keys, layer->count + 1); /* a failure only wastes memory */
    }
}

TableOutcome table_add(Table *table, const Key *keys, size_t count, uint32_t sum, TableRoom room,
                       Effort effort) {
    if (effort.threads < 1) effort.threads = 1;
    TablePass pass = {table, room, effort, .bottom = sum / 2, .level = sum / 2};
    TableOutcome outcome = forward_pass(&pass, keys, count);
    if (outcome == TABLE_DONE) outcome = backward_pass(&pass);
    if (outcome != TABLE_DONE && outcome != TABLE_STOPPED && table->layers) drop_unsolved(table);
    return outcome;
}

bool table_find(const Table *table, Key key, uint32_t sum, uint64_t *value) {
    enum { STRIDE = 64 };
    if (sum / 2 >= table->layer_count) return false;
    const Layer *layer = &table->layers[sum / 2];
    size_t i = 0;
    /* A linear search is enough, and spares every layer a sort or a lasting index. This loop
     * compiles to vector code, and finds the stride that has the key within microseconds. */
    for (; i + STRIDE <= layer->solved; i += STRIDE) {
        uint32_t matches = 0;
        for (size_t j = 0; j < STRIDE; j++)
            matches += layer->keys[i + j] == key;
        if (matches) break;
    }
    while (i < layer->solved && layer->keys[i] != key)
        i++;
    if (i < layer->solved) *value = value_at(layer, i);
    return i < layer->solved;
}

void table_clear(Table *table) {
    for (uint32_t level = 0; level < table->layer_count; level++) {
        free(table->layers[level].keys);
        free(table->layers[level].values);
        free(table->layers[level].high_values);
    }
    free(table->layers);
    *table = (Table){.geometry = table->geometry};
}

/* A move keeps the sum of the tiles, and a spawn adds 2 or 4. So one pass up the sums finds every
 * afterstate, and one pass down values them, each working in only three layers at a time. */
#include "solve/table.h"

#include "base/parallel.h"
#include "solve/block.h"
#include "solve/index.h"

#include <stdlib.h>
#include <string.h>

enum { TASK_SIZE = 1024 }; /* in afterstates */

typedef struct {
    Table *table;
    TableRoom room;
    Effort effort;
    uint32_t bottom; /* half the sum of the afterstates that were asked for */
    uint32_t level;  /* half the sum of the layer at work */
    uint64_t found, solved;

    KeySet *sets; /* going up: what each worker has found in this layer */

    Index indexes[2]; /* going down: the next layer of even level, and of odd */
    uint32_t indexed[2];
    uint64_t *values;
    uint64_t potentials[256]; /* of two cells */
} Pass;

static uint32_t odds_of(const Table *table, CoreTile tile) {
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

static void report(const Pass *pass) {
    meter_show(pass->effort.meter, pass->solved, pass->found, METER_POSITIONS);
}

/* ---- Going up ---- */

/* The tasks for spawning a 2 on the layer below come first, and then those for a 4. */
static size_t spawn_tasks(const Pass *pass, CoreTile tile) {
    if (pass->level < pass->bottom + tile || odds_of(pass->table, tile) == 0) return 0;
    const Layer *layer = &pass->table->layers[pass->level - tile];
    return task_count(layer->count - layer->followed[tile - 1]);
}

static bool find_task(void *context, int worker, size_t task) {
    Pass *pass = context;
    CoreTile tile = task < spawn_tasks(pass, 1) ? 1 : 2;
    if (tile == 2) task -= spawn_tasks(pass, 1);
    const Geometry *geometry = &pass->table->geometry;
    const Layer *layer = &pass->table->layers[pass->level - tile];
    size_t first = layer->followed[tile - 1] + task * TASK_SIZE;
    size_t end = first + TASK_SIZE < layer->count ? first + TASK_SIZE : layer->count;
    for (Block block; first < end; first += (size_t)block.afterstates) {
        _Alignas(32) Key next[CORE_DIRECTIONS][BLOCK_LANES];
        block_fill(&block, geometry, layer->keys + first, end - first, 2 * (pass->level - tile));
        block_play(&block, geometry, tile, next);
        for (int direction = 0; direction < CORE_DIRECTIONS; direction++)
            if (!keyset_add(&pass->sets[worker], next[direction], (size_t)block.lanes))
                return false;
    }
    return !stop_requested(pass->effort.stop);
}

/* Keeps two empty layers above, for the way down to look at. */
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

/* Adds the given keys to the layer at work, and all that follow from the two below it. */
static TableOutcome find_layer(Pass *pass, const Key *keys, size_t count) {
    Table *table = pass->table;
    if (!reserve_layers(table, pass->level)) return TABLE_NO_MEMORY;
    Layer *layer = &table->layers[pass->level];
    size_t tasks = spawn_tasks(pass, 1) + spawn_tasks(pass, 2);
    if (tasks + count == 0) return TABLE_DONE;
    int threads = tasks > 2 ? pass->effort.threads : 1;
    KeySet *all = &pass->sets[0];
    bool done = keyset_add(all, layer->keys, layer->count) && keyset_add(all, keys, count) &&
                parallel_for(threads, tasks, find_task, pass);
    for (int i = 1; done && i < threads; i++) {
        done = keyset_add(all, pass->sets[i].keys, pass->sets[i].count);
        keyset_empty(&pass->sets[i]);
    }
    if (!done) return stop_requested(pass->effort.stop) ? TABLE_STOPPED : TABLE_NO_MEMORY;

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
    for (CoreTile tile = 1; tile <= 2 && pass->level >= pass->bottom + tile; tile++)
        layer[-tile].followed[tile - 1] = layer[-tile].count;
    keyset_empty(all);
    return TABLE_DONE;
}

static TableOutcome go_up(Pass *pass, const Key *keys, size_t count) {
    pass->sets = calloc((size_t)pass->effort.threads, sizeof *pass->sets);
    if (!pass->sets) return TABLE_NO_MEMORY;
    TableOutcome outcome = find_layer(pass, keys, count);
    while (outcome == TABLE_DONE && pass->level < pass->table->top_unsolved + 2) {
        pass->level++;
        outcome = find_layer(pass, NULL, 0);
        report(pass);
    }
    for (int i = 0; i < pass->effort.threads; i++)
        keyset_free(&pass->sets[i]);
    free(pass->sets);
    return outcome;
}

/* ---- Going down ----
 * A tile's potential is the score that making it from 2s would give. A move gains exactly what it
 * adds to the board's potential, so moves compare by their worth, which is their afterstate's value
 * plus its potential, and no gain has to be counted. */

static void find_potentials(Pass *pass) {
    const Layout *layout = &pass->table->geometry.layout;
    for (int pair = 0; pair < 256 && !layout->goal; pair++)
        for (int shift = 0; shift < 8; shift += 4) {
            CoreTile tile = layout->tiles[pair >> shift & 15];
            pass->potentials[pair] += core_value(tile) * (tile - 1U) * 1000 * TABLE_MILLIPOINT;
        }
}

static uint64_t potential(const Pass *pass, Key key, uint8_t ninth) {
    const uint64_t *of = pass->potentials;
    return of[key & 255] + of[key >> 8 & 255] + of[key >> 16 & 255] + of[key >> 24] + of[ninth];
}

static bool index_layer(Pass *pass, uint32_t level) {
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

static void value_block(const Pass *pass, const Block *block, const Key *keys, uint64_t *values) {
    uint64_t potentials[BLOCK_LANES];
    for (int i = 0; i < block->afterstates; i++) {
        potentials[i] = potential(pass, keys[i], block->ninth[i]);
        values[i] = 0;
    }
    for (CoreTile tile = 1; tile <= 2; tile++) {
        uint64_t odds = odds_of(pass->table, tile), best[BLOCK_LANES];
        if (odds == 0) continue;
        _Alignas(32) Key next[CORE_DIRECTIONS][BLOCK_LANES];
        block_play(block, &pass->table->geometry, tile, next);
        index_best(&pass->indexes[(pass->level + tile) % 2], next, block->lanes, best);
        for (int lane = 0; lane < block->lanes; lane++) {
            uint64_t now = potentials[block->owner[lane]] + pass->potentials[tile];
            values[block->owner[lane]] += odds * ((best[lane] > now ? best[lane] : now) - now);
        }
    }
    for (int i = 0; i < block->afterstates; i++) {
        uint64_t weight = 100 * (uint64_t)block->empty_count[i];
        values[i] = (values[i] + weight / 2) / weight;
    }
}

static bool value_task(void *context, int worker, size_t task) {
    (void)worker;
    const Pass *pass = context;
    const Layer *layer = &pass->table->layers[pass->level];
    const Key *keys = layer->keys + layer->solved;
    size_t first = task * TASK_SIZE;
    size_t end = first + TASK_SIZE < unsolved(layer) ? first + TASK_SIZE : unsolved(layer);
    for (Block block; first < end; first += (size_t)block.afterstates) {
        block_fill(&block, &pass->table->geometry, keys + first, end - first, 2 * pass->level);
        value_block(pass, &block, keys + first, pass->values + first);
    }
    return !stop_requested(pass->effort.stop);
}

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

static TableOutcome value_layer(Pass *pass) {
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
    report(pass);
    return TABLE_DONE;
}

static TableOutcome go_down(Pass *pass) {
    Table *table = pass->table;
    TableOutcome outcome = TABLE_DONE;
    find_potentials(pass);
    pass->found = 0; /* it is counted again, since a stop may have left more to solve */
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
        (void)resize(&layer->keys, layer->count + 1); /* if it fails, they keep their old room */
    }
}

TableOutcome table_add(Table *table, const Key *keys, size_t count, uint32_t sum, TableRoom room,
                       Effort effort) {
    if (effort.threads < 1) effort.threads = 1;
    Pass pass = {table, room, effort, .bottom = sum / 2, .level = sum / 2};
    TableOutcome outcome = go_up(&pass, keys, count);
    if (outcome == TABLE_DONE) outcome = go_down(&pass);
    if (outcome != TABLE_DONE && outcome != TABLE_STOPPED && table->layers) drop_unsolved(table);
    return outcome;
}

bool table_find(const Table *table, Key key, uint32_t sum, uint64_t *value) {
    enum { STRIDE = 64 };
    if (sum / 2 >= table->layer_count) return false;
    const Layer *layer = &table->layers[sum / 2];
    size_t i = 0;
    /* A scan in vectors takes microseconds, and spares every layer a sort or an index. */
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

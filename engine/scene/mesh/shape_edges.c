// Finds the triangles that have an edge which no other shares. Every edge is folded into a table by
// exclusive or, in which two that coincide cancel. An edge whose entry is left is open, or shares
// the entry with one that is; to widen that as well does no harm.
#include "base/pool.h"
#include "scene/mesh/shape_parts.h"

enum { MOST_TABLES = 4, LARGEST_TABLE = 1 << 17, CLUSTERS_PER_JOB = 256 };

typedef struct {
    Shape *shape;
    uint32_t *tables;
    size_t count, size;
} EdgeTables;

// Alike for both directions of an edge.
static void hash_edges(const TriangleGroup *group, uint64_t hashes[3][GROUP]) {
    uint64_t corners[3][GROUP];
    for (int corner = 0; corner < 3; corner++) {
        for (int lane = 0; lane < GROUP; lane++) {
            union {
                float values[3];
                uint32_t bits[3];
            } at;
            for (int axis = 0; axis < 3; axis++)
                at.values[axis] = group->positions[corner][axis][lane] + 0.0F;
            uint64_t hash = (at.bits[0] | (uint64_t)at.bits[1] << 32) * 0xD6E8FEB86659FD93U;
            corners[corner][lane] = hash_mix(hash ^ hash >> 32, at.bits[2]);
        }
    }
    for (int edge = 0; edge < 3; edge++)
        for (int lane = 0; lane < GROUP; lane++)
            hashes[edge][lane] = hash_mix(corners[edge][lane] + corners[(edge + 1) % 3][lane], 0);
}

// Folds a cluster's edges into a table or, if `marks`, looks them up in it.
static void visit_cluster(const EdgeTables *tables, uint32_t *table, size_t index, bool marks) {
    Shape *shape = tables->shape;
    const Cluster *cluster = &shape->clusters[index];
    for (int done = 0; done < cluster->count && cluster->kind == CLUSTER_FACES; done += GROUP) {
        size_t group = cluster->first_group + done / GROUP;
        uint64_t hashes[3][GROUP];
        hash_edges(&shape->groups[group], hashes);
        for (int edge = 0; edge < 3; edge++) {
            for (int lane = 0; lane < MIN(cluster->count - done, GROUP); lane++) {
                uint32_t *entry = &table[hashes[edge][lane] & (tables->size - 1)];
                if (marks)
                    shape->open_edges[group] |= (*entry != 0) << lane;
                else
                    *entry ^= (uint32_t)(hashes[edge][lane] >> 32);
            }
        }
    }
}

static void fold_edges(void *context, size_t job, int worker) {
    (void)worker;
    const EdgeTables *tables = context;
    size_t clusters = tables->shape->cluster_count;
    for (size_t i = job * clusters / tables->count; i < (job + 1) * clusters / tables->count; i++)
        visit_cluster(tables, tables->tables + job * tables->size, i, false);
}

static void mark_edges(void *context, size_t job, int worker) {
    (void)worker;
    const EdgeTables *tables = context;
    size_t end = MIN((job + 1) * CLUSTERS_PER_JOB, tables->shape->cluster_count);
    for (size_t i = job * CLUSTERS_PER_JOB; i < end; i++)
        visit_cluster(tables, tables->tables, i, true);
}

bool shape_find_open_edges(Shape *shape) {
    size_t jobs = divide_up(shape->cluster_count, CLUSTERS_PER_JOB);
    size_t size = table_mask((size_t)shape->group_count * GROUP * 4) + 1;
    EdgeTables tables = {shape, NULL, CLAMP(jobs, 1, MOST_TABLES), MIN(size, LARGEST_TABLE)};
    tables.tables = memory_allocate_zeroed(tables.count * tables.size, sizeof *tables.tables);
    if (!tables.tables) return false;
    pool_run(tables.count, fold_edges, &tables);
    uint32_t left = 0;
    for (size_t i = 0; i < tables.size; i++) {
        for (size_t other = 1; other < tables.count; other++)
            tables.tables[i] ^= tables.tables[other * tables.size + i];
        left |= tables.tables[i];
    }
    if (left)
        shape->open_edges = memory_allocate_zeroed(shape->group_count, sizeof *shape->open_edges);
    if (shape->open_edges) pool_run(jobs, mark_edges, &tables);
    memory_free(tables.tables);
    return !left || shape->open_edges;
}

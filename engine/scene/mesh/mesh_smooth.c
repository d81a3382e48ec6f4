// Normals by crease angle. A corner's is the mean of those faces at its point that are within the
// angle of its own face, weighted by their areas and by their angles there. At most points all the
// faces agree, and share one normal; only the others need one for each corner.
#include "base/cglm.h"
#include "base/memory.h"
#include "base/pool.h"
#include "scene/mesh/face_geometry.h"
#include "scene/mesh/weld.h"

#include <string.h>

enum { ITEMS_PER_JOB = 4096, REACH = 32 }; // at the hub of a fan, so many faces each way count

static const float OPPOSITE_DIRECTION = 0.7F;

typedef struct {
    uint32_t face, corner;
} Incidence;

typedef struct {
    const Mesh *mesh;
    float least_cosine, least_half_cosine;
    double unit_area;
    float (*face_normals)[3], *weights; // the latter by corner
    uint32_t point_count, *starts;      // of each point's incidences
    Incidence *incidences;
    uint32_t *first_own; // of each point's normals by corner, or 0 if it has none
    float (*normals)[3]; // one for each point, and then those
    uint32_t *corner_normals;
} Smoothing;

// Within 0.005 or so, and the same on every platform.
static float angle_of(float cosine) {
    float size = MIN(fabsf(cosine), 1), angle = (1.5708F - 0.1684F * size) * sqrtf(1 - size);
    return cosine < 0 ? GLM_PIf - angle : angle;
}

static inline void find_side(const Smoothing *smoothing, uint32_t from, uint32_t to, vec3 side) {
    const Mesh *mesh = smoothing->mesh;
    const float *a = mesh->positions[mesh->corners[from]], *b = mesh->positions[mesh->corners[to]];
    double x = (double)b[0] - a[0], y = (double)b[1] - a[1], z = (double)b[2] - a[2];
    double scale = 1 / sqrt(x * x + y * y + z * z + 1e-200);
    glm_vec3_copy((vec3){(float)(x * scale), (float)(y * scale), (float)(z * scale)}, side);
}

static void measure_faces(void *context, size_t job, int worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    const Mesh *mesh = smoothing->mesh;
    for (size_t face = job * ITEMS_PER_JOB; face < MIN((job + 1) * ITEMS_PER_JOB, mesh->face_count);
         face++) {
        uint32_t first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
        double area = face_normal(mesh, (uint32_t)face, smoothing->face_normals[face]);
        float share = (float)(area / smoothing->unit_area);
        vec3 before, after;
        find_side(smoothing, end - 1, first, before);
        for (uint32_t corner = first; corner < end; corner++) {
            find_side(smoothing, corner, corner + 1 < end ? corner + 1 : first, after);
            smoothing->weights[corner] = share * angle_of(-glm_vec3_dot(before, after));
            glm_vec3_copy(after, before);
        }
    }
}

// A face that is wound against its neighbour counts as if it were turned over.
static inline void sum_faces(const Smoothing *smoothing, uint32_t first, uint32_t end, vec3 own,
                             vec3 result) {
    float least = smoothing->least_cosine, opposite = MAX(least, OPPOSITE_DIRECTION);
    vec3 sum = {0};
    for (uint32_t i = first; i < end; i++) {
        float *normal = smoothing->face_normals[smoothing->incidences[i].face];
        float weight = smoothing->weights[smoothing->incidences[i].corner];
        float cosine = glm_vec3_dot(own, normal);
        glm_vec3_muladds(normal, -cosine >= opposite ? -weight : cosine >= least ? weight : 0, sum);
    }
    double x = sum[0], y = sum[1], z = sum[2], scale = 1 / sqrt(x * x + y * y + z * z + 1e-200);
    glm_vec3_copy((vec3){(float)(x * scale), (float)(y * scale), (float)(z * scale)}, result);
}

// Leaves in `first_own` how many normals each point needs besides.
static void share_normals(void *context, size_t job, int worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    for (size_t point = job * ITEMS_PER_JOB;
         point < MIN((job + 1) * ITEMS_PER_JOB, smoothing->point_count); point++) {
        uint32_t first = smoothing->starts[point], end = smoothing->starts[point + 1];
        float *mean = smoothing->normals[point];
        sum_faces(smoothing, first, end,
                  first < end ? smoothing->face_normals[smoothing->incidences[first].face]
                              : (vec3){0},
                  mean);
        bool agree = true;
        for (uint32_t i = first; i < end; i++) {
            Incidence own = smoothing->incidences[i];
            agree &= glm_vec3_dot(mean, smoothing->face_normals[own.face]) >=
                     smoothing->least_half_cosine;
            smoothing->corner_normals[own.corner] = (uint32_t)point;
        }
        smoothing->first_own[point] = agree ? 0 : end - first;
    }
}

static void split_normals(void *context, size_t job, int worker) {
    (void)worker;
    const Smoothing *smoothing = context;
    for (size_t point = job * ITEMS_PER_JOB;
         point < MIN((job + 1) * ITEMS_PER_JOB, smoothing->point_count); point++) {
        uint32_t first = smoothing->starts[point], end = smoothing->starts[point + 1];
        for (uint32_t i = first, number = smoothing->first_own[point]; number && i < end; i++) {
            Incidence own = smoothing->incidences[i];
            sum_faces(smoothing, i - MIN(i - first, REACH), MIN(i + REACH + 1, end),
                      smoothing->face_normals[own.face], smoothing->normals[number]);
            smoothing->corner_normals[own.corner] = number++;
        }
    }
}

// Files repeat a vertex wherever its colour or its texture coordinates change. The welder takes
// points in threes.
static bool find_points(const Mesh *mesh, Welder *welder) {
    size_t whole = mesh->vertex_count / 3;
    float rest[3][3] = {{0}};
    memcpy(rest, mesh->positions + 3 * whole, mesh->vertex_count % 3 * sizeof *rest);
    bool good = welder_reserve(welder, whole + 1, mesh->vertex_count + 3) &&
                welder_add(welder, mesh->positions, sizeof rest, whole) &&
                welder_add(welder, rest, sizeof rest, 1);
    welder_finish(welder);
    return good;
}

static bool find_incidences(Smoothing *smoothing, const MeshBuilder *welded) {
    const Mesh *mesh = smoothing->mesh;
    const uint32_t *points = welded->columns[COLUMN_CORNERS].items;
    uint32_t corners = mesh->face_starts[mesh->face_count];
    uint32_t count = smoothing->point_count = (uint32_t)builder_count(welded, COLUMN_POSITIONS);
    uint32_t *starts = smoothing->starts = memory_allocate_zeroed(count + 1, sizeof *starts);
    smoothing->incidences = memory_allocate_aligned(corners, sizeof(Incidence));
    if (!starts || !smoothing->incidences) return false;
    for (uint32_t corner = 0; corner < corners; corner++)
        starts[points[mesh->corners[corner]]]++;
    for (uint32_t point = 0; point < count; point++)
        starts[point + 1] += starts[point];
    for (uint32_t face = mesh->face_count; face-- > 0;)
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++)
            smoothing->incidences[--starts[points[mesh->corners[corner]]]] =
                (Incidence){face, corner};
    return true;
}

static bool find_normals(Smoothing *smoothing) {
    const Mesh *mesh = smoothing->mesh;
    uint32_t corners = mesh->face_starts[mesh->face_count], count = smoothing->point_count;
    if (!(smoothing->face_normals = memory_allocate_aligned(mesh->face_count, sizeof(vec3))) ||
        !(smoothing->weights = memory_allocate_aligned(corners, sizeof(float))) ||
        !(smoothing->first_own = memory_allocate(count, sizeof(uint32_t))) ||
        !(smoothing->normals = memory_allocate(count, sizeof(vec3))) ||
        !(smoothing->corner_normals = memory_allocate(corners, sizeof(uint32_t))))
        return false;
    pool_run(divide_up(mesh->face_count, ITEMS_PER_JOB), measure_faces, smoothing);
    pool_run(divide_up(smoothing->point_count, ITEMS_PER_JOB), share_normals, smoothing);
    for (uint32_t point = 0; point < smoothing->point_count; point++) {
        uint32_t own = smoothing->first_own[point];
        smoothing->first_own[point] = own ? count : 0;
        count += own;
    }
    float(*normals)[3] = memory_resize(smoothing->normals, count, sizeof *normals);
    if (!normals) return false;
    smoothing->normals = normals;
    pool_run(divide_up(smoothing->point_count, ITEMS_PER_JOB), split_normals, smoothing);
    return true;
}

bool mesh_smooth(Mesh *mesh, double crease) {
    const double rounding = 1e-5; // so that faces at just the angle are all treated alike
    double low[3], high[3];
    if (!mesh->face_count || !mesh_bounds(mesh, low, high)) return true;
    double size = fmax(fmax(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    Smoothing smoothing = {mesh, (float)(cos(crease) - rounding), (float)cos(crease / 2),
                           .unit_area = size * size + 1e-200};
    Welder welder = {0};
    bool good = find_points(mesh, &welder) && find_incidences(&smoothing, &welder.mesh);
    builder_free(&welder.mesh);
    good = good && find_normals(&smoothing);
    void *spent[] = {smoothing.face_normals,
                     smoothing.weights,
                     smoothing.starts,
                     smoothing.incidences,
                     smoothing.first_own,
                     good ? mesh->normals : smoothing.normals,
                     good ? mesh->corner_normals : smoothing.corner_normals};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        memory_free(spent[i]);
    if (!good) return false;
    mesh->normals = smoothing.normals;
    mesh->corner_normals = smoothing.corner_normals;
    mesh_forget_shape(mesh);
    return true;
}

#include "scene/world/world_faces.h"

#include "scene/world/wall_look.h"

// With a wall's or a sector's number, these make a polygon's key.
typedef enum {
    PART_FLOOR = 1,
    PART_CEILING,
    PART_BLOCK_TOP,
    PART_SKY,
    PART_UPPER,
    PART_MIDDLE,
    PART_LOWER,
    PART_COUNT
} Part;

static uint64_t key_of(uint64_t number, Part part) {
    return number * PART_COUNT + part;
}

// Texture coordinates are offsets + dot(ways, the point).
typedef struct {
    double ways[2][3], offsets[2];
} Mapping;

static void describe_sky(const WorldRegion *to, const Look *look, Facet *facet) {
    facet->unlit = true;
    facet->color = look->texture ? COLOR_WHITE : look->color;
    facet->material = material_of(look->texture);
    if (look->texture) region_map_sky(&to->region, facet, SKY_CYLINDER, look->offset, look->scale);
}

static void describe_surface(const WorldRegion *to, const Look *look, const FlatPolygon *polygon,
                             const Mapping *mapping, Facet *facet) {
    const Region *region = &to->region;
    facet->color = look->color | (facet->solid ? COLOR_BLACK : 0);
    facet->material = material_of(look->texture);
    facet->translucent = to->blends || (!facet->solid && look_is_translucent(look));
    facet->varyings[PLANE_LIGHT].base = look->light;
    facet->varyings[PLANE_VALUE].base = look->value;
    for (int axis = 0; axis < 3; axis++)
        facet->varyings[PLANE_NORMAL_X + axis].base = (float)polygon->plane->normal[axis];
    for (int axis = 0; axis < 2; axis++)
        region_map(region, facet, PLANE_U + axis, mapping->ways[axis], mapping->offsets[axis]);
    if (!look->texture) return;
    region_find_texel_steps(region, polygon->plane,
                            fabsf(look->scale[0]) * (float)look->texture->width,
                            fabsf(look->scale[1]) * (float)look->texture->height, facet);
    if (!facet->solid) material_confine(&facet->material, 1, 0, look->texture->height);
}

static Mapping floor_mapping(const Look *look) {
    return (Mapping){{{look->scale[0], 0, 0}, {0, -look->scale[1], 0}},
                     {look->offset[0], look->offset[1]}};
}

static WorldPlane floor_plane(double height, bool is_ceiling) {
    return (WorldPlane){{0, 0, is_ceiling ? -1 : 1}, is_ceiling ? -height : height};
}

// What lies in a level plane. Its look is found only if it shows.
static void add_level_polygon(WorldRegion *to, const FlatPolygon *polygon, const Surface *surface,
                              float light) {
    Facet *facet;
    if (!region_add(&to->region, polygon, &facet) || !facet) return;
    Look look = surface_look(to->world, surface, light);
    Mapping mapping = floor_mapping(&look);
    describe_surface(to, &look, polygon, &mapping, facet);
}

// A long outline goes as a fan of shorter ones.
static void add_outline(WorldRegion *to, FlatPolygon polygon, const Surface *surface, float light,
                        const double *outline, size_t count) {
    const WorldPlane *plane = polygon.plane;
    double side = view_facing(to->region.view, plane), height = plane->offset * plane->normal[2];
    if (!(side > 0 || (side < 0 && polygon.two_sided))) return;
    if (!count) add_level_polygon(to, &polygon, surface, light);
    Homogeneous corners[POLYGON_MAX_CORNERS];
    polygon.corners = corners;
    for (size_t next = 1; next + 1 < count; next += polygon.count - 2) {
        polygon.count = (int)MIN(count - next + 1, POLYGON_MAX_CORNERS);
        for (int i = 0; i < polygon.count; i++) {
            const double *corner = outline + 2 * (i ? next + i - 1 : 0);
            corners[plane->normal[2] > 0 ? i : polygon.count - 1 - i] =
                region_point(&to->region, corner[0], corner[1], height);
        }
        add_level_polygon(to, &polygon, surface, light);
    }
}

static FlatPolygon floor_polygon(const WorldRegion *to, int32_t sector, bool is_ceiling,
                                 const WorldPlane *plane) {
    return (FlatPolygon){.key = key_of(sector, is_ceiling ? PART_CEILING : PART_FLOOR),
                         .plane = plane,
                         .two_sided = to->vantage.two_sided};
}

void add_floor_face(WorldRegion *to, int32_t index, bool is_ceiling, const double *outline,
                    size_t count) {
    const Sector *sector = &to->world->sectors.items[index];
    const Surface *surface = is_ceiling ? &sector->ceiling : &sector->floor;
    if (surface->kind == SURFACE_SKY || (surface->kind == SURFACE_ABSENT && !to->vantage.inside))
        return;
    WorldPlane plane =
        floor_plane(is_ceiling ? sector->ceiling_height : sector->floor_height, is_ceiling);
    FlatPolygon polygon = floor_polygon(to, index, is_ceiling, &plane);
    if (surface->kind == SURFACE_ABSENT) polygon.kind = POLYGON_BLANK;
    add_outline(to, polygon, surface, sector->light, outline, count);
}

void add_block_top(WorldRegion *to, const Surface *surface, uint64_t kind,
                   const double outline[8]) {
    const Sector *sector = &to->world->sectors.items[0];
    WorldPlane plane = floor_plane(sector->ceiling_height, false);
    FlatPolygon polygon = {.key = key_of(kind, PART_BLOCK_TOP), .plane = &plane};
    if (surface->kind == SURFACE_SHOWN)
        add_outline(to, polygon, surface, sector->light, outline, 4);
}

void add_sky(WorldRegion *to) {
    Facet *facet;
    if (to->vantage.two_sided || to->region.view->orthographic) return;
    region_add(&to->region, &(FlatPolygon){.key = key_of(0, PART_COUNT)}, &facet);
    Look look = sky_look(to->world);
    if (facet) describe_sky(to, &look, facet);
}

// The part of a wall that is being added.
typedef struct {
    WorldRegion *to;
    const Wall *wall;
    uint64_t number;
    WorldPlane plane;
    Homogeneous left, right, up; // its ends at the eye's height, as seen from its front
    Homogeneous corners[4];
} WallFace;

// Between two heights, of which one may be infinite.
static FlatPolygon band_of(WallFace *face, Part part, double low, double high) {
    double eye = face->to->region.view->position[2];
    Homogeneous *corner = face->corners;
    if (low > -INFINITY) {
        *corner++ = homogeneous_step(face->left, face->up, low - eye);
        *corner++ = homogeneous_step(face->right, face->up, low - eye);
    } else {
        *corner++ = homogeneous_step((Homogeneous){0}, face->up, -1);
    }
    if (high < INFINITY) {
        *corner++ = homogeneous_step(face->right, face->up, high - eye);
        *corner++ = homogeneous_step(face->left, face->up, high - eye);
    } else {
        *corner++ = face->up;
    }
    return (FlatPolygon){.key = key_of(face->number, part),
                         .corners = face->corners,
                         .count = (int)(corner - face->corners),
                         .plane = &face->plane,
                         .two_sided = face->to->vantage.two_sided};
}

static bool add_band(WallFace *face, const Look *look, Part part, PolygonKind kind, double low,
                     double high) {
    const Vantage *vantage = &face->to->vantage;
    bool is_sky = look->kind == LOOK_SKY;
    if (!(low < high) || (is_sky && vantage->two_sided)) return false;
    FlatPolygon polygon = band_of(face, part, low, high);
    polygon.kind = is_sky ? POLYGON_OPAQUE : kind;
    Facet *facet;
    bool shows = region_add(&face->to->region, &polygon, &facet);
    if (facet && is_sky) describe_sky(face->to, look, facet);
    if (!facet || is_sky) return shows && kind != POLYGON_BLANK;
    // Seen from the front, u runs from the wall's end to its start.
    const Segment *whole = &face->wall->segment;
    double x = -face->plane.normal[1] * look->scale[0], y = face->plane.normal[0] * look->scale[0];
    Mapping mapping = {{{x, y, 0}, {0, 0, -look->scale[1]}},
                       {look->offset[0] - x * whole->x2 - y * whole->y2, look->offset[1]}};
    describe_surface(face->to, look, &polygon, &mapping, facet);
    return true;
}

// As in Doom, where a step has no surface the floor or ceiling behind it runs on through the gap.
static bool add_step(WallFace *face, const Look *look, Part part, double low, double high) {
    if (look->kind != LOOK_NOTHING) return add_band(face, look, part, POLYGON_OPAQUE, low, high);
    WorldRegion *to = face->to;
    bool is_ceiling = part == PART_UPPER;
    const Sector *behind = &to->world->sectors.items[face->wall->back_sector];
    const Surface *surface = is_ceiling ? &behind->ceiling : &behind->floor;
    if (!(low < high) || !to->vantage.inside || to->vantage.two_sided ||
        surface->kind != SURFACE_SHOWN)
        return false;
    WorldPlane plane =
        floor_plane(is_ceiling ? behind->ceiling_height : behind->floor_height, is_ceiling);
    FlatPolygon polygon = floor_polygon(to, face->wall->back_sector, is_ceiling, &plane);
    polygon.count = band_of(face, part, low, high).count;
    polygon.corners = face->corners;
    add_level_polygon(to, &polygon, surface, behind->light);
    return false;
}

// A see-through part is one texture high, unless it is a flat colour.
static bool add_see_through(WallFace *face, const Look *look, double low, double high) {
    if (look->kind == LOOK_NOTHING) return false;
    if (look->texture && look->kind == LOOK_SURFACE) {
        double first = look->offset[1] / look->scale[1],
               last = (look->offset[1] - 1) / look->scale[1];
        low = MAX(MIN(first, last), low);
        high = MIN(MAX(first, last), high);
    }
    return add_band(face, look, PART_MIDDLE, POLYGON_SEE_THROUGH, low, high);
}

// The sky is not a ceiling but the wall going on up, so that what is taller than it still shows.
static void add_skies(WallFace *face, const ColumnWall *look, double bottom) {
    if (!face->to->vantage.inside) return;
    if (look->ceiling_look.kind == LOOK_SKY && !look->ceiling_continues)
        add_band(face, &look->ceiling_look, PART_SKY, POLYGON_OPAQUE, look->ceiling, INFINITY);
    if (look->floor_look.kind == LOOK_SKY && !look->floor_continues)
        add_band(face, &look->floor_look, PART_SKY, POLYGON_OPAQUE, -INFINITY, bottom);
}

bool add_wall_faces(WorldRegion *to, const Wall *wall, uint64_t number, const Segment *part,
                    const Color *color) {
    const Region *region = &to->region;
    double eye = region->view->position[2];
    WallFace face = {.to = to,
                     .wall = wall,
                     .number = number,
                     .left = region_point(region, part->x2, part->y2, eye),
                     .right = region_point(region, part->x1, part->y1, eye),
                     .up = region_direction(region, 0, 0, 1)};
    segment_normal(&wall->segment, face.plane.normal);
    face.plane.offset = face.plane.normal[0] * part->x1 + face.plane.normal[1] * part->y1;
    ColumnWall look;
    describe_wall(to->world, wall, color, &look);
    double top = look.ceiling, bottom = MIN(look.floor, look.ceiling);
    bool shows = false;
    if (!look.solid) {
        double lintel = CLAMP(look.back_ceiling, bottom, top);
        double sill = CLAMP(look.back_floor, bottom, lintel);
        shows = add_step(&face, &look.upper, PART_UPPER, lintel, top);
        shows |= add_step(&face, &look.lower, PART_LOWER, bottom, sill);
        shows |= add_see_through(&face, &look.middle, sill, lintel);
    } else if (look.middle.kind != LOOK_NOTHING) {
        shows = add_band(&face, &look.middle, PART_MIDDLE, POLYGON_OPAQUE, bottom, top);
    } else if (to->vantage.inside && !to->vantage.two_sided) {
        add_band(&face, &look.middle, PART_MIDDLE, POLYGON_BLANK, bottom, top);
    }
    add_skies(&face, &look, bottom);
    return shows;
}

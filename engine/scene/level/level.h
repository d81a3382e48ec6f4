// The part of a World that is truly 3D: a Quake map, compiled or not, or a model. It is made of
// parts: the first is the world itself, and each other belongs to an entity that can move.
// Coordinates are in the level's own units, with z up. Arrays are in counted memory.
#pragma once

#include "base/array.h"
#include "scene/mesh/mesh.h"

enum { NO_CHART = -1, CHART_STYLES = 4, NO_STYLE = 255, NO_PART = -1 };
enum { LEVEL_MAX_COORDINATE = 1 << 20, TEXELS_A_LUXEL = 16 };

typedef enum {
    LEVEL_SOLID,  // opaque; its texture's holes are filled
    LEVEL_FENCE,  // its texture's holes show what is behind
    LEVEL_LIQUID, // it ripples. A surface that is seen from both sides is two faces
    LEVEL_SKY     // a drifting dome. Its `fullbright` is a nearer layer, which drifts faster
} LevelMaterialKind;

typedef struct {
    LevelMaterialKind kind;
    int32_t texture;    // a slot of the world's textures; replacing its image animates it
    int32_t fullbright; // the slot of a cut-out with the texels that no shadow darkens, or -1
    uint32_t name;      // in the level's `text`, in small letters
    int32_t part; // the one part that shows it, if its slots are there to be animated, or NO_PART
} LevelMaterial;

// What is drawn of a brush: a convex polygon. Hidden ones are gone, and those that only collide
// are not among them.
typedef struct {
    uint32_t first_corner, corner_count; // in `corners`, counter-clockwise from the front
    float normal[3], offset;             // of length 1; its points have dot(normal, p) = offset
    // A point's coordinate is dot(axis, p) + axis[3]: in texels of its texture from the top left,
    // and in luxels of its chart, whose first has its middle at 0, 0.
    float texture_axes[2][4], light_axes[2][4];
    uint32_t material;
    int32_t chart;  // or NO_CHART, for a face that is fully lit
    int32_t entity; // the group or detail that a .map made it in, whose keys apply to it; else 0
} LevelFace;

// A rectangle of baked light. It has a layer of luxels for each of its styles, one after another.
typedef struct {
    uint16_t width, height;
    uint8_t styles[CHART_STYLES]; // those past the last are NO_STYLE
    uint32_t first_luxel;
} LightChart;

typedef struct {
    ARRAY(LightChart) charts;
    ARRAY(Color) luxels; // 128 leaves a texture as it is, and 255 about doubles it
    uint32_t version; // goes up whenever a luxel changes; call renderer_settle on the world first
    uint64_t key;     // of the last bake that began: it tells apart all that can change the result
    bool is_baked;    // that bake has finished
} LevelLight;

typedef enum {
    COLLIDER_SOLID, // drawn or not
    COLLIDER_SKY,   // solid too, but daylight comes from it
    COLLIDER_CLIP   // it stops bodies, but no shot, sight or light
} ColliderKind;

// What collides: a convex polygon that faces out of a solid. Together they close every solid.
typedef struct {
    uint32_t first_corner, corner_count; // as a face's
    float normal[3], offset;
    ColliderKind kind;
} LevelCollider;

typedef enum {
    CONTENTS_EMPTY,
    CONTENTS_WATER,
    CONTENTS_SLIME,
    CONTENTS_LAVA,
    CONTENTS_SOLID // where two meet, the later of these wins
} Contents;

// A step towards what a point is in. A child is another node or, below 0, ~ of a leaf's Contents.
typedef struct {
    float normal[3], offset;
    int32_t children[2]; // for a point in front of the plane or on it, and for one behind
} ContentsNode;

typedef struct {
    uint32_t name, value; // in the level's `text`
} LevelKey;

// The first is the world's own, "worldspawn".
typedef struct {
    uint32_t first_key, key_count;
    int32_t part;  // or NO_PART
    uint32_t line; // in the file that a mapper edits, or 0
} LevelEntity;

// It starts where it was made, even if its entity has an "origin", which is only a pivot.
typedef struct {
    uint32_t first_face, face_count;
    uint32_t first_collider, collider_count;
    int32_t contents;   // as a ContentsNode's child
    Mesh *mesh;         // retained, or NULL: what it has that is no brush, with its own lightmap
    int32_t entity;     // an index into the level's entities
    float bounds[2][3]; // where it was made
    double transform[3][4]; // a turn and a move, from where it was made to where it is
    double box[2][3];       // round it, where it is
    bool hidden;            // it is not drawn
    bool passable;          // nothing collides with it: a trigger, for one
    Image *lightmap;        // retained, or NULL: its mesh's, in which 128 leaves a colour as it is
    struct MeshCharts *charts; // shared, or NULL: see baking/mesh_charts.h
} LevelPart;

typedef struct Level {
    Shared shared;
    ARRAY(LevelMaterial) materials;
    ARRAY(float) corners; // x, y and z in turns
    ARRAY(LevelFace) faces;
    ARRAY(LevelPart) parts;
    LevelLight light;
    float style_brightness[NO_STYLE]; // multiplies each style's layers
    double time;                      // in seconds, for liquids and skies
    struct LevelTree *tree;           // shared; made when the level is prepared, or NULL
    ARRAY(LevelCollider) colliders;
    ARRAY(ContentsNode) nodes;
    ARRAY(LevelEntity) entities;
    ARRAY(LevelKey) keys;
    ARRAY(char) text; // strings, each with its NUL
    bool compiled;    // its light came with it, and is not to be baked

    struct LevelTrees *trees;       // shared; what collides, made by world_update_tree
    struct LightScene *light_scene; // shared, or NULL until it is baked or asked for its light
    struct Bake *bake;              // shared: the one that is under way, or NULL
} Level;

// Empty, with no part yet. NULL when out of memory.
Level *level_create(void);
size_t level_size_in_bytes(const Level *level);

// Each of these is false when out of memory.
bool level_add_text(Level *level, const char *text, size_t length, uint32_t *place);
// An entity with no keys. Keys go to the last entity.
bool level_add_entity(Level *level, uint32_t line);
bool level_add_key(Level *level, const char *name, size_t name_length, const char *value,
                   size_t value_length);
// Starts a part, which gets the faces and colliders that are added until level_end_part.
bool level_begin_part(Level *level, int32_t entity);
void level_end_part(Level *level);
// Adds to `corners`.
bool level_add_corners(Level *level, const double (*points)[3], size_t count, uint32_t *first);
// A plane is a normal and an offset.
bool level_add_collider(Level *level, const double (*points)[3], size_t count,
                        const double plane[4], ColliderKind kind);
// Gives the face a chart of one black layer.
bool level_add_chart(Level *level, LevelFace *face, int width, int height);

static inline const char *level_text(const Level *level, uint32_t place) {
    return level->text.items + place;
}

static inline const float *level_corner(const Level *level, size_t corner) {
    return level->corners.items + 3 * corner;
}

// The value of an entity's key, or NULL. Of two keys with one name the last counts.
const char *level_value(const Level *level, size_t entity, const char *key);
// Reads up to `most` finite numbers from that value, and returns how many. The rest are unchanged.
int level_numbers(const Level *level, size_t entity, const char *key, int most, double *numbers);
// Never NULL.
const char *level_classname(const Level *level, size_t entity);

// What a part has at a point of the world, wherever the part now is. A trigger is solid inside.
// Clip brushes and meshes are empty.
Contents level_part_contents(const Level *level, const LevelPart *part, const double point[3]);
// The same of all the parts that are not passable.
Contents level_contents(const Level *level, const double point[3]);
void level_move_part(LevelPart *part, const double transform[3][4]);

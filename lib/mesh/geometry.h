/* One geometry as a file or a caller gives it: vertex arrays, and primitives that index them. */
#ifndef R3D_MESH_GEOMETRY_H
#define R3D_MESH_GEOMETRY_H

#include "base/hash.h"
#include "r3d/mesh.h"

/* Indices stay below this, and so do three times the primitives of a kind. */
#define R3D_MOST_VERTICES 1000000000u
#define R3D_MOST_PRIMITIVES 1000000000u

/* Larger coordinates count as not finite: sums of them must fit in a float. */
#define R3D_LARGEST_COORDINATE 1e37

/* A position is an r3d_vec3, and the other items are floats. UVs, normals and tangents serve only
 * triangles, but for the normals of a cloud. */
typedef enum r3d_vertex_array {
    R3D_POSITIONS,
    R3D_UVS,     /* u, v */
    R3D_NORMALS, /* x, y, z, of any length; zero and not finite mean none */
    /* The rest go by the position's index. */
    R3D_COLORS, /* r, g, b */
    R3D_OPACITIES,
    R3D_UVS2,
    R3D_TANGENTS, /* x, y, z, of any length, and the bitangent's sign */
    R3D_VERTEX_ARRAYS,
    R3D_INDEXED_ARRAYS = R3D_COLORS
} r3d_vertex_array;

static inline size_t r3d_vertex_size(r3d_vertex_array array) {
    static const uint8_t floats[R3D_VERTEX_ARRAYS] = {0, 2, 3, 3, 1, 2, 4};
    return array == R3D_POSITIONS ? sizeof(r3d_vec3) : floats[array] * sizeof(float);
}

/* A primitive's flags. The low three bits mark the sides that are edges of the polygon. */
enum {
    R3D_OPENS_POLYGON = 1,
    R3D_CLOSES_POLYGON = 4,
    R3D_ALL_EDGES = 7,
    R3D_CONTINUES = 8, /* is of the same polygon as the triangle before */
    /* The survey sets the rest. */
    R3D_UV_MAPPED = 16,
    R3D_NEEDS_NORMALS = 32,
    R3D_DROPPED = 64,
    R3D_FLIPS_NORMALS = 128 /* its own point against its winding */
};

/* The flags of triangle i of `count` in a fan. */
static inline uint8_t r3d_fan_flags(size_t i, size_t count) {
    return (uint8_t)(2 | (i == 0 ? R3D_OPENS_POLYGON : R3D_CONTINUES) |
                     (i + 1 == count ? R3D_CLOSES_POLYGON : 0));
}

/* Primitives of one kind. A polygon is given as the fan (0, 1, 2), (0, 2, 3), ... */
typedef struct r3d_primitives {
    uint32_t count;
    /* An index per corner. A UV or normal past the end of its array means none. NULL stands for the
     * same indices as the positions', which saves most scans two thirds of the memory. */
    union {
        struct {
            uint32_t *positions, *uvs, *normals;
        };
        uint32_t *indices[R3D_INDEXED_ARRAYS];
    };
    uint8_t *flags;
} r3d_primitives;

#define R3D_SMOOTH_OFF 0u
#define R3D_SMOOTH_BY_ANGLE UINT32_MAX

/* The next `count` primitives of a kind. */
typedef struct r3d_run {
    r3d_primitive kind;
    uint32_t count;
    uint32_t part; /* R3D_NONE for "default", where a node names none either */
    uint32_t material;
    uint32_t smoothing; /* a smoothing group, or R3D_SMOOTH_... */
    /* R3D_HAS_... of the attributes that these go without, though the geometry has them. To go
     * without normals, leave them zero. */
    uint32_t omits;
    uint32_t mapping; /* as in r3d_group */
    bool inherits;    /* its material is the one that r3d_builder_recolor replaces */
} r3d_run;

/* Every array is a block of the mesh's heap, or NULL. */
typedef struct r3d_geometry {
    union {
        struct {
            r3d_vec3 *positions;
            float *uvs, *normals, *colors, *opacities, *uvs2, *tangents;
        };
        void *arrays[R3D_VERTEX_ARRAYS];
    };
    uint32_t counts[R3D_VERTEX_ARRAYS];
    r3d_primitives lists[3]; /* points, lines, triangles */
    r3d_run *runs;
    uint32_t run_count;
} r3d_geometry;

static inline bool r3d_position_is_usable(r3d_vec3 p) {
    return fabs(p.x) <= R3D_LARGEST_COORDINATE && fabs(p.y) <= R3D_LARGEST_COORDINATE &&
           fabs(p.z) <= R3D_LARGEST_COORDINATE;
}

static inline bool r3d_same_position(r3d_vec3 a, r3d_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline uint64_t r3d_hash_position(r3d_vec3 p) {
    const double numbers[3] = {p.x + 0.0, p.y + 0.0, p.z + 0.0}; /* -0 becomes 0 */
    uint64_t words[3];
    memcpy(words, numbers, sizeof words);
    return r3d_hash_step(
        r3d_hash_step(r3d_hash_step(r3d_hash_step(1, words[0]), words[1]), words[2]), 0);
}

/* From channels of 0 to 1, as r3d_color_hex takes it. */
static inline uint32_t r3d_pack_color(r3d_color color) {
    const float channels[3] = {color.r, color.g, color.b};
    uint32_t packed = 0;
    for (size_t k = 0; k < 3; k++) {
        const int32_t level = (int32_t)(channels[k] * 255 + 0.5f);
        packed = packed << 8 | (uint32_t)level;
    }
    return packed;
}

/* Twice the area, along the normal. */
static inline r3d_vec3 r3d_triangle_normal(r3d_vec3 a, r3d_vec3 b, r3d_vec3 c) {
    return r3d_vec3_cross(r3d_vec3_sub(b, a), r3d_vec3_sub(c, a));
}

#endif

/* Loading models and materials. docs/formats.md says what is read, warned of and refused.
 * Loads share nothing, so any number may run at once. */
#ifndef R3D_LOAD_H
#define R3D_LOAD_H

#include "r3d/image.h"
#include "r3d/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r3d_file_format {
    R3D_FORMAT_AUTO = 0, /* by the content, and where that leaves doubt, by the name */
    R3D_FORMAT_OBJ,      /* Wavefront OBJ, with MTL files and textures */
    R3D_FORMAT_STL,      /* binary or text */
    R3D_FORMAT_MAX_TEXT, /* the text mesh of a 3ds Max export script */
    R3D_FORMAT_GLTF,     /* glTF 2.0, as .gltf or .glb */
    R3D_FORMAT_PLY,      /* binary or text: a mesh, a point cloud or a Gaussian splat */
    R3D_FORMAT_3MF       /* also a slicer's project */
} r3d_file_format;

/* How much of a model is loaded. */
typedef enum r3d_load_scope {
    R3D_LOAD_ALL = 0,
    /* For a mesh's facts. Only the headers of images are read, so materials have no textures, and
     * damage within an image's pixels gets no warning. */
    R3D_LOAD_NO_PIXELS,
    /* Only r3d_mesh_info.files is filled in, at little more than the cost of reading the model. The
     * mesh is empty, and broken geometry is no failure. */
    R3D_LOAD_FILES
} r3d_load_scope;

/* The host's files, in place of the disk. Both calls come on the thread that loads. */
typedef struct r3d_file_hook {
    /* Lends the whole file, or returns false if there is none. The model is asked for by the
     * caller's path. Other paths use '/', and lie within the root. A file that is not found is
     * asked for again by other likely paths. */
    bool (*open)(void *user, const char *path, r3d_bytes *file);
    /* Takes back what `open` lent, before the load returns. Optional. */
    void (*close)(void *user, r3d_bytes file);
    void *user;
} r3d_file_hook;

/* Past one of these, a load fails with R3D_ERROR_LIMIT. */
typedef struct r3d_limits {
    uint64_t max_file_size; /* bytes, of each file, and of an archive inflated. Default: 16 GiB */
    uint32_t max_vertices;  /* positions; also normals, and uvs. Default: 200 million */
    uint32_t max_triangles; /* also lines, and points. Default: 400 million */
    uint32_t max_texture_size; /* texels a side, up to R3D_MAX_TEXTURE_SIZE. Default: 16384 */
    uint64_t max_memory;       /* bytes that the load holds at once. Default: 16 GiB */
} r3d_limits;

/* Is in each warning about a file that only `root` keeps from being read, so that an app can tell
 * its user how to set that. */
#define R3D_ROOT_HINT "(a wider root would let it be read)"

typedef struct r3d_load_options {
    r3d_allocator allocator; /* must outlive what is loaded */
    r3d_threads threads;
    /* The folder within which the model may read materials and textures. Default: its own. */
    const char *root;
    /* Called on the caller's thread as `fraction` rises from 0 to 1. Return false to cancel. */
    bool (*progress)(void *user, float fraction);
    void *progress_user;
    r3d_file_hook files;
    r3d_limits limits;
    r3d_file_format format;
    /* Skips the search for back faces that can be culled, which pays off only over several frames.
     * Pictures stay the same. */
    bool draw_once;
    r3d_load_scope scope;
    /* Offered each image in this order, before r3d's own decoders. Borrowed for the load. */
    const r3d_image_decoder *const *decoders;
    uint32_t decoder_count;
    /* Gives the mesh only this variant's materials, and so reads no other textures; "" gives it
     * only the model's own. A name that the model lacks is ignored. Default: all can be shown. */
    const char *only_variant;
    /* For small pictures: the most pixels that the longest side of the mesh's box will span, or
     * would if it lay across the picture. Textures then lack the mip levels that such a picture
     * does not sample, and look blurred in a larger one. Default: they keep all. */
    uint32_t max_span;
    /* In place of `max_span`, for a host that fits its camera to the model. Returns the most pixels
     * that one of the mesh's units will span, where it is nearest; or 0 to keep all levels. It is
     * called at most once, on the caller's thread, with a mesh that lacks only its textures and is
     * lent for the call. */
    double (*pixels_per_unit)(void *user, const r3d_mesh *mesh);
    void *pixels_per_unit_user;
} r3d_load_options;

/* Loads a model in any known format. Returns NULL on failure; free it with r3d_mesh_destroy. The
 * defects that it got past are in the mesh's warnings. */
r3d_mesh *r3d_load(const char *path, const r3d_load_options *options, r3d_error *error);
/* The same, for an OBJ file only. */
r3d_mesh *r3d_load_obj(const char *path, const r3d_load_options *options, r3d_error *error);
/* The same, for a .gltf or .glb file only. */
r3d_mesh *r3d_load_gltf(const char *path, const r3d_load_options *options, r3d_error *error);
/* The same, for a PLY file only. */
r3d_mesh *r3d_load_ply(const char *path, const r3d_load_options *options, r3d_error *error);
/* The same, for a 3MF file only. */
r3d_mesh *r3d_load_3mf(const char *path, const r3d_load_options *options, r3d_error *error);
/* Loads a model from `data`, which is not kept. `name` stands for its path, and may be NULL. Its
 * materials and textures come from the file hook; without one they come from the disk, and only if
 * `root` is set. */
r3d_mesh *r3d_load_memory(const void *data, size_t size, const char *name,
                          const r3d_load_options *options, r3d_error *error);

/* Loads a panorama from a Radiance .hdr file. Returns NULL on failure; free it with
 * r3d_environment_destroy. */
r3d_environment *r3d_load_hdr(const char *path, const r3d_load_options *options, r3d_error *error);

/* ---- Another look for a mesh ---- */

/* The materials of an MTL file. It owns them and their textures, and is immutable. */
typedef struct r3d_palette {
    uint32_t material_count;
    const r3d_material *materials;
    uint32_t warning_count;
    const char *const *warnings;
} r3d_palette;

/* Returns NULL on failure. */
r3d_palette *r3d_load_mtl(const char *path, const r3d_load_options *options, r3d_error *error);
void r3d_palette_destroy(r3d_palette *palette);

/* The material with this name, or NULL. */
const r3d_material *r3d_palette_find(const r3d_palette *palette, const char *name);

/* Makes an override for each of the mesh's materials that has a namesake in the palette, and
 * returns how many. They go to `overrides` as far as `capacity` allows; the mesh's material count
 * is always enough. They borrow from the palette. */
uint32_t r3d_palette_overrides(const r3d_palette *palette, const r3d_mesh *mesh,
                               r3d_override *overrides, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif

/* A model's images, in files or in its own bytes. Each is found, decoded and measured once, on all
 * threads. A loader adds a reference for each that the model names, requests those that it will
 * draw, completes the set, and then marks the images that are to become textures. */
#ifndef R3D_LOAD_IMAGE_SET_H
#define R3D_LOAD_IMAGE_SET_H

#include "image/pixels.h"
#include "load/find.h"

/* The textures that may be made of one image. */
typedef enum r3d_image_use {
    R3D_USE_SLOPES, /* the normal map of its heights */
    R3D_USE_OPAQUE, /* with no alpha, by which its other channels would be premultiplied */
    R3D_USE_AS_IT_IS,
    R3D_IMAGE_USES
} r3d_image_use;

/* What all of an image's uses ask of it. It counts only if the loader has `texture_sizes`. */
typedef struct r3d_image_demand {
    float least_size;       /* as in r3d_pixels */
    bool holds_light;       /* likewise */
    bool needs_every_texel; /* until its texture is made, as heights and masks do */
} r3d_image_demand;

typedef struct r3d_decoded_image {
    r3d_input input; /* open until it is decoded */
    r3d_image_demand demand;
    r3d_error error;
    r3d_pixels pixels; /* the set's; a loader may change or free them */
    /* These are set only if pixels were decoded. */
    r3d_color mean; /* of what is not clear */
    r3d_relief relief;
    bool is_clear;                         /* every alpha is 0 */
    bool is_blank;                         /* and the colour is all black or all white */
    bool needs[R3D_IMAGE_USES];            /* set by the loader */
    r3d_texture *textures[R3D_IMAGE_USES]; /* the mesh's */
} r3d_decoded_image;

typedef struct r3d_image_reference {
    const char *file, *name;
    /* May be set before the request, and is borrowed until the set is complete. */
    r3d_bytes embedded;
    r3d_image_demand demand;
    bool is_requested;
    uint64_t line;  /* of the first request */
    uint32_t image; /* once the set is complete: R3D_NONE unless it was requested and is good */
} r3d_image_reference;

/* Set `loader` and perhaps `has_uris`, and zero the rest. */
typedef struct r3d_image_set {
    r3d_loader *loader;
    bool has_uris; /* as its names */
    r3d_names strings;
    r3d_names reference_keys; /* the numbers of a file and a name in `strings` */
    r3d_image_reference *references;
    uint32_t *requests, request_count; /* references, in the order of their warnings */
    r3d_names paths;
    uint32_t *path_images;
    r3d_names contents; /* for each image, its file's size and hash */
    r3d_decoded_image *images;
    uint32_t decoded; /* the images before this have had their turn */
} r3d_image_set;

/* Whether images are to be reduced, and so wait until all that is asked of each is known. */
static inline bool r3d_image_set_decodes_last(const r3d_image_set *set) {
    return set->loader->texture_sizes != NULL;
}

/* Returns the number of the reference that `file`, a real path, makes to `name`; or R3D_NONE on
 * failure. Of an embedded image, the name is only for messages. */
uint32_t r3d_image_set_add(r3d_image_set *set, const char *file, const char *name, size_t length);
/* Adds to what is asked of a reference's image. */
void r3d_image_set_demand(r3d_image_set *set, uint32_t reference, r3d_image_demand demand);
bool r3d_image_set_request(r3d_image_set *set, uint32_t reference, uint64_t line);
/* Decodes what is still waiting, with progress rising to `fraction`, and warns of what failed. Then
 * adds to the mesh's files those that were not requested: they are not drawn, but a program must
 * know not to write over them. */
bool r3d_image_set_complete(r3d_image_set *set, float fraction);
/* Once the set is complete: a reference's image. NULL for R3D_NONE, and unless it is good. */
static inline r3d_decoded_image *r3d_image_set_image(const r3d_image_set *set, uint32_t reference) {
    const uint32_t image = reference == R3D_NONE ? R3D_NONE : set->references[reference].image;
    return image == R3D_NONE ? NULL : &set->images[image];
}
/* Warns that the reference's texture `is` something. */
bool r3d_image_set_warn(const r3d_image_set *set, const r3d_image_reference *reference,
                        const char *is);
/* Turns the pixels of the images that need it into textures, and frees the others'. */
bool r3d_image_set_make_textures(r3d_image_set *set);
void r3d_image_set_finish(r3d_image_set *set);

#endif

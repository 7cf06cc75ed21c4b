/* A memory backend's frames as JPEG, WebP and animated WebP files. An app links only the encoders
 * that it calls. In a build that lacks an encoder's library, its calls fail with
 * R3D_ERROR_UNSUPPORTED, and name the feature.
 *
 * A `quality` is from 1 to 100, or 0 for R3D_DEFAULT_QUALITY. Saving leaves an existing file as it
 * was on failure. `write` gets the file's bytes in one or more pieces, and returns false on
 * failure. The bytes may differ between versions of libjpeg and libwebp. */
#ifndef R3D_ENCODE_H
#define R3D_ENCODE_H

#include "r3d/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

#define R3D_DEFAULT_QUALITY 92

/* The last frame. JPEG has no alpha, so what is see-through is put on white. */
r3d_status r3d_memory_save_jpeg(const r3d_backend *backend, const char *path, uint32_t quality,
                                r3d_error *error);
r3d_status r3d_memory_write_jpeg(const r3d_backend *backend,
                                 bool (*write)(void *user, const void *bytes, size_t size),
                                 void *user, uint32_t quality, r3d_error *error);

/* Pixels, of either side. */
#define R3D_MAX_WEBP_SIZE 16383

/* The last frame. Alpha is kept exactly, and at a quality of 100 so is every colour that shows. */
r3d_status r3d_memory_save_webp(const r3d_backend *backend, const char *path, uint32_t quality,
                                r3d_error *error);
r3d_status r3d_memory_write_webp(const r3d_backend *backend,
                                 bool (*write)(void *user, const void *bytes, size_t size),
                                 void *user, uint32_t quality, r3d_error *error);

/* An animated WebP that loops for ever. It holds its frames compressed, and serves one thread at a
 * time. */
typedef struct r3d_animation r3d_animation;

typedef struct r3d_animation_desc {
    uint32_t quality;
    uint32_t frame_ms; /* how long each frame shows, up to R3D_MAX_FRAME_MS. Default: 40 */
    r3d_allocator allocator;
} r3d_animation_desc;

#define R3D_MAX_FRAME_MS 16777215

/* Returns NULL on failure. */
r3d_animation *r3d_animation_create(const r3d_animation_desc *desc, r3d_error *error);
void r3d_animation_destroy(r3d_animation *animation);

/* Appends the backend's last frame, which has the size of the first. It replaces the one before,
 * also where it is see-through. On failure the animation stays as it was. */
r3d_status r3d_animation_add(r3d_animation *animation, const r3d_backend *backend,
                             r3d_error *error);

/* The frames so far, of which there must be one. */
r3d_status r3d_animation_save(r3d_animation *animation, const char *path, r3d_error *error);
r3d_status r3d_animation_write(r3d_animation *animation,
                               bool (*write)(void *user, const void *bytes, size_t size),
                               void *user, r3d_error *error);

#ifdef __cplusplus
}
#endif
#endif

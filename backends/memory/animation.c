/* A backend's frames as an animated WebP file. */
#include "encode.h"

#include "image/encoders/webp_encoder.h"
#include "image/encoders/webp_muxer.h"
#include "r3d/encode.h"

enum { DEFAULT_FRAME_MS = 40 };

struct r3d_animation {
    r3d_heap heap;
    r3d_encoded frames; /* a WebP file for each */
    uint32_t width, height, quality, frame_ms;
};

#define WRONG(...)                                                                                 \
    r3d_error_set(error, R3D_ERROR_ARGUMENT, "cannot write " R3D_ANIMATED_WEBP ": " __VA_ARGS__)

r3d_animation *r3d_animation_create(const r3d_animation_desc *desc, r3d_error *error) {
    r3d_animation_desc d = desc ? *desc : (r3d_animation_desc){0};
    if (r3d_webp_check_muxer(error) || r3d_settle_quality(&d.quality, R3D_ANIMATED_WEBP, error))
        return NULL;
    if (d.frame_ms > R3D_MAX_FRAME_MS) {
        WRONG("frame_ms is %u, and the format allows %d", d.frame_ms, R3D_MAX_FRAME_MS);
        return NULL;
    }
    r3d_animation *animation =
        r3d_heap_create_owner(d.allocator, sizeof *animation, "an animation", error);
    if (animation) {
        animation->frames.heap = &animation->heap;
        animation->quality = d.quality;
        animation->frame_ms = d.frame_ms ? d.frame_ms : DEFAULT_FRAME_MS;
    }
    return animation;
}

void r3d_animation_destroy(r3d_animation *animation) {
    if (!animation)
        return;
    r3d_heap_free(&animation->heap, animation->frames.bytes);
    r3d_heap_destroy_owner(&animation->heap);
}

r3d_status r3d_animation_add(r3d_animation *animation, const r3d_backend *backend,
                             r3d_error *error) {
    if (!animation)
        return WRONG("the animation is NULL");
    r3d_memory_image image;
    r3d_status status = r3d_memory_last_frame(backend, &image, R3D_ANIMATED_WEBP, error);
    if (status)
        return status;
    const size_t before = animation->frames.size;
    if (before && (image.width != animation->width || image.height != animation->height))
        return WRONG("a frame has %ux%u pixels, and the first had %ux%u", image.width, image.height,
                     animation->width, animation->height);
    animation->width = image.width;
    animation->height = image.height;
    status = r3d_webp_encode(&animation->frames, &image, animation->quality, error);
    if (status)
        animation->frames.size = before;
    return status;
}

static r3d_status join_frames(r3d_animation *animation, r3d_destination to, r3d_error *error) {
    if (!animation || !animation->frames.size)
        return WRONG("%s", animation ? "it has no frames" : "the animation is NULL");
    return r3d_webp_mux(&animation->frames, animation->frame_ms, to, error);
}

r3d_status r3d_animation_save(r3d_animation *animation, const char *path, r3d_error *error) {
    return join_frames(animation, (r3d_destination){.path = path}, error);
}

r3d_status r3d_animation_write(r3d_animation *animation,
                               bool (*write)(void *user, const void *bytes, size_t size),
                               void *user, r3d_error *error) {
    return join_frames(animation, (r3d_destination){.write = write, .user = user}, error);
}

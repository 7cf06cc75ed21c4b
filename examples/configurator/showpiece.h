/* What the configurator shows: its own pair of shoes, or a product from a file. */
#ifndef CONFIGURATOR_SHOWPIECE_H
#define CONFIGURATOR_SHOWPIECE_H

#include <r3d/r3d.h>

#define SHOWPIECE_BACKGROUND 0xe3e5e8

/* The first member of each. */
typedef struct showpiece {
    const char *stem; /* of the names of its saved pictures */
    r3d_camera camera;
    /* As it looks now. The scene points into it. */
    r3d_scene (*scene)(struct showpiece *self);
    /* Fits the camera to a picture of this width / height, keeping its direction. */
    void (*fit)(struct showpiece *self, double aspect);
} showpiece;

/* What each one's scene starts from. Its camera's up is the ground's too. */
static inline r3d_scene showpiece_in_studio(const showpiece *shown, const r3d_object *objects,
                                            uint32_t count) {
    r3d_scene scene = {.objects = objects,
                       .object_count = count,
                       .camera = shown->camera,
                       .background = r3d_color_hex(SHOWPIECE_BACKGROUND),
                       .up = shown->camera.up};
    r3d_scene_use_studio(&scene);
    return scene;
}

#endif

/* The lights that the studio mirrors, in the camera's frame. */
#ifndef R3D_SHADE_SOFTBOXES_H
#define R3D_SHADE_SOFTBOXES_H

typedef struct r3d_softbox {
    float axes[3][4];   /* unit vectors: across it, up it, and towards it */
    float half_size[2]; /* as sines */
    float radiance;
} r3d_softbox;

static const r3d_softbox r3d_softboxes[] = {
    /* The key. It is only mirrored: r3d_studio_light gives its diffuse light, and can be shadowed.
     */
    {{{0.8f, 0, 0.6f}, {0.36f, 0.8f, -0.48f}, {-0.48f, 0.6f, 0.64f}}, {0.26f, 0.3f}, 3.2f},
    /* A tall fill on the right. */
    {{{0.436f, 0, -0.9f}, {-0.09f, 0.995f, -0.044f}, {0.895f, 0.1f, 0.434f}}, {0.13f, 0.5f}, 3.0f},
    /* Above and behind, but not so far that it glares on what faces up. */
    {{{1, 0, 0}, {0, 0.28f, 0.96f}, {0, 0.96f, -0.28f}}, {0.5f, 0.26f}, 2.0f},
    /* A rim light on the left. */
    {{{-0.35f, 0, 0.937f}, {0, 1, 0}, {-0.937f, 0, -0.35f}}, {0.12f, 0.5f}, 3.4f},
    /* A card beside the camera, so that no metal that faces it is dark. */
    {{{0.96f, 0, 0.28f}, {-0.056f, 0.98f, 0.192f}, {-0.274f, -0.2f, 0.941f}}, {0.4f, 0.32f}, 1.2f},
};
enum { R3D_SOFTBOX_COUNT = sizeof r3d_softboxes / sizeof *r3d_softboxes };

#endif

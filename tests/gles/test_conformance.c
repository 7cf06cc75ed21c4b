/* test_conformance CONTEXT: the suite that every backend runs. */
#include "conformance/conformance.h"
#include "spy.h"

/* Each test starts with the textures and programs of those before it. */
static r3d_backend *create(void *user, uint32_t width, uint32_t height) {
    static r3d_backend *backend;
    if (!backend) {
        spy_open(*(const gles_limits *)user, width, height);
        backend = spy_backend((r3d_gles_desc){0});
    }
    spy_resize(width, height);
    return backend;
}

static void read_frame(void *user, r3d_backend *backend, uint8_t *rgba) { spy_read(rgba); }
static void keep(void *user, r3d_backend *backend) {}

int main(int argc, char **argv) {
    static struct {
        const char *name;
        gles_limits limits;
    } contexts[] = {
        {"full", {0}},
        {"mediump",
         {.texture_size = 1024, .texture_units = 8, .fragment_uniforms = 64, .lacks_highp = true}},
        {"least", {64, 8, 16, .lacks_highp = true, .lacks_depth = true}}};
    for (size_t i = 0; argc == 2 && i < COUNT(contexts); i++) {
        if (strcmp(contexts[i].name, argv[1]) != 0)
            continue;
        conformance_subject subject = {.name = contexts[i].name,
                                       .create = create,
                                       .read = read_frame,
                                       .destroy = keep,
                                       .user = &contexts[i].limits,
                                       .lights_pixels = contexts[i].limits.fragment_uniforms != 16};
        /* The step that gives GL the top-left rule moves a few edges across samples. GL chooses mip
         * levels for 2x2 pixels at once, and lines are pulled towards the eye. */
        subject.plain = subject.shaded = (tolerance){0, 0, 0.0001};
        subject.textured = subject.wrapped = (tolerance){0, 0, 0.0005};
        subject.lines = (tolerance){0, 0, 0.002};
        /* Colours and texture coordinates then have 11 bits. */
        if (contexts[i].limits.lacks_highp) {
            subject.shaded.levels = 2;
            subject.textured.levels = subject.wrapped.levels = 6;
        }
        return conformance_run(&subject);
    }
    return 2;
}

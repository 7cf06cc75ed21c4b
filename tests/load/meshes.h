/* Loading from strings, and looking inside the result. */
#ifndef TESTS_LOAD_MESHES_H
#define TESTS_LOAD_MESHES_H

#include "mesh/mesh.h"
#include "support/support.h"

#define CASES SOURCE_DIR "/tests/load/cases/"
#define SEEDS SOURCE_DIR "/tests/fuzz/seeds/"
#define GLTF_SEEDS SEEDS "gltf/"
#define IMAGES SOURCE_DIR "/tests/load/images/"
#define TWINS SOURCE_DIR "/tests/load/twins/"

/* Four vertices of a unit square, with uvs. */
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define PAINTED_SQUARE "mtllib model.mtl\n" SQUARE "usemtl paint\nf 1/1 2/2 3/3 4/4\n"

/* Text or bytes that grow. Zeroed, it is empty; free `data`. */
typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;
void put(buffer *out, const char *format, ...) R3D_PRINTF(2, 3);
void put_bytes(buffer *out, const void *bytes, size_t size);
buffer read_file(const char *path);
/* Runs a test for each row of a file of tab-separated values, after its heading, and then `others`.
 * The test is named by the first cell, and its state is the row as a `char **`. */
int run_table(const char *path, CMUnitTestFunction test, const struct CMUnitTest *others,
              size_t other_count);
/* An uncompressed TGA of 0xAARRGGBB texels, top row first. */
buffer make_tga(uint32_t width, uint32_t height, const uint32_t *texels);

/* Files for the hook. A list ends with a NULL path; a size of 0 means strlen. */
typedef struct served {
    const char *path;
    const void *data;
    size_t size;
    int opened;
} served;
r3d_file_hook serve(served *files);

/* These fail the test if loading does. */
r3d_mesh *load_with(const char *path, const r3d_load_options *options);
r3d_mesh *load_text(const char *text); /* named "model" */
r3d_mesh *load_served(served *files);  /* the first is the model */

#define assert_refused(data, size, code, part)                                                     \
    check_refused(data, size, NULL, code, part, __FILE__, __LINE__)
#define assert_text_refused(text, part) assert_refused(text, strlen(text), R3D_ERROR_FORMAT, part)
void check_refused(const void *data, size_t size, const r3d_load_options *options, r3d_status code,
                   const char *part, const char *file, int line);

/* Exactly one warning, which holds `part`; with NULL, none. */
#define assert_warning(mesh, part) check_warning(mesh, part, __FILE__, __LINE__)
void check_warning(const r3d_mesh *mesh, const char *part, const char *file, int line);

typedef struct triangle {
    r3d_vec3 at[3], normals[3], colors[3];
    float uvs[3][2];
    uint32_t edges;
    const r3d_group *group; /* NULL if the triangle was dropped */
} triangle;
/* In the order of the file, with room for `count`. The caller frees them. */
triangle *triangles_of(const r3d_mesh *mesh, size_t count);
r3d_vec3 face_normal(const triangle *t); /* as long as the area */

/* Premultiplied, as 0xAABBGGRR. */
uint32_t texel(const r3d_image *image, uint32_t level, int x, int y);

/* Of everything that the renderer reads. */
uint64_t mesh_hash(const r3d_mesh *mesh);

/* Skips the test where the C library has no UTF-16 converter, as a cross compiler's has not. */
void require_utf16(void);

/* The unlit colour at (x, y, 0) seen from +z, as 0xRRGGBB, on black. */
uint32_t probe(const r3d_object *object, double x, double y);
uint32_t color_at(const r3d_mesh *mesh, double x, double y);
/* That it has no warning, and these colours in the unit square's two halves. Destroys it. */
void assert_halves(r3d_mesh *mesh, uint32_t lower_right, uint32_t upper_left);
#define assert_color(actual, expected) check_color(actual, expected, __FILE__, __LINE__)
void check_color(uint32_t actual, uint32_t expected, const char *file, int line);

#endif

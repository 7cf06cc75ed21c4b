#include "shapes.h"

r3d_material colored(float r, float g, float b) {
    r3d_material material = r3d_material_default();
    material.diffuse = (r3d_color){r, g, b};
    return material;
}

r3d_mesh *make_square(r3d_material material) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
                       uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    const r3d_mesh_section quad = {.index_count = 4, .corners = 4};
    return must_create(&(r3d_mesh_desc){.vertex_count = 4,
                                        .positions = positions,
                                        .uvs = uvs,
                                        .section_count = 1,
                                        .sections = &quad,
                                        .material_count = 1,
                                        .materials = &material});
}

r3d_mesh *make_cube(r3d_material material) {
    static const uint32_t indices[] = {4, 5, 7, 6, 1, 0, 2, 3, 5, 1, 3, 7,
                                       0, 4, 6, 2, 6, 7, 3, 2, 0, 1, 5, 4};
    const r3d_mesh_section sections[] = {{4, 4, 0, "lid"}, {20, 4, 0, "box"}};
    float positions[24];
    for (int i = 0; i < 24; i++)
        positions[i] = i / 3 >> i % 3 & 1 ? 1 : -1;
    return must_create(&(r3d_mesh_desc){.vertex_count = 8,
                                        .positions = positions,
                                        .index_count = 24,
                                        .indices = indices,
                                        .section_count = 2,
                                        .sections = sections,
                                        .material_count = 1,
                                        .materials = &material});
}

static void put(float *to, r3d_vec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

r3d_mesh *make_torus(r3d_material material, uint32_t steps, r3d_mat4 baked) {
    const size_t around = 2 * (size_t)steps, count = (around + 1) * (steps + 1);
    float *positions = malloc(count * 8 * sizeof(float)), *normals = positions + 3 * count,
          *uvs = normals + 3 * count;
    uint32_t *indices = malloc(count * 6 * sizeof *indices), index_count = 0;
    const r3d_vec3 x = r3d_mat4_direction(baked, (r3d_vec3){1, 0, 0}),
                   y = r3d_mat4_direction(baked, (r3d_vec3){0, 1, 0});
    const bool mirrored =
        r3d_vec3_dot(r3d_vec3_cross(x, y), r3d_mat4_direction(baked, (r3d_vec3){0, 0, 1})) < 0;
    for (size_t i = 0; i < count; i++) {
        const size_t ring = i / (steps + 1), step = i % (steps + 1);
        const double u = 2 * R3D_PI * (double)(ring % around) / (double)around,
                     v = 2 * R3D_PI * (double)(step % steps) / steps;
        const double radius = 1 + 0.4 * cos(v);
        const r3d_vec3 along = r3d_mat4_direction(baked, (r3d_vec3){-sin(u), cos(u), 0});
        const r3d_vec3 over =
            r3d_mat4_direction(baked, (r3d_vec3){-sin(v) * cos(u), -sin(v) * sin(u), cos(v)});
        put(positions + 3 * i,
            r3d_mat4_point(baked, (r3d_vec3){radius * cos(u), radius * sin(u), 0.4 * sin(v)}));
        put(normals + 3 * i, r3d_vec3_normalize(mirrored ? r3d_vec3_cross(over, along)
                                                         : r3d_vec3_cross(along, over)));
        uvs[2 * i] = 3 * (float)ring / (float)around;
        uvs[2 * i + 1] = (float)step / (float)steps;
        const uint32_t a = (uint32_t)i, b = a + steps + 1, quad[6] = {a, b, b + 1, a, b + 1, a + 1};
        for (int k = 0; ring < around && step < steps && k < 6; k++)
            indices[index_count++] = quad[mirrored ? 5 - k : k];
    }
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = (uint32_t)count,
                                                  .positions = positions,
                                                  .normals = normals,
                                                  .uvs = uvs,
                                                  .index_count = index_count,
                                                  .indices = indices,
                                                  .material_count = 1,
                                                  .materials = &material});
    free(positions);
    free(indices);
    return mesh;
}

r3d_texture *make_noise(uint32_t width, uint32_t height, bool with_alpha) {
    uint64_t seed = 7;
    uint8_t *pixels = malloc((size_t)width * height * 4);
    for (size_t i = 0; i < (size_t)width * height * 4; i++)
        pixels[i] = i % 4 == 3 && !with_alpha ? 255 : (uint8_t)random_in(&seed, 0, 256);
    r3d_texture *texture = must_create_texture(width, height, pixels);
    free(pixels);
    return texture;
}

r3d_camera flat_camera(double height) {
    return (r3d_camera){.eye = {0, 0, 10}, .projection = R3D_ORTHOGRAPHIC, .height = height};
}

r3d_mat4 placed(double x, double y, double z, double scale) {
    return r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){x, y, z}),
                        r3d_mat4_scaling((r3d_vec3){scale, scale, scale}));
}

r3d_mesh *make_ball(r3d_material material, uint32_t steps) {
    const size_t around = 2 * (size_t)steps, count = around * (steps + 1);
    float *positions = must_allocate(count, 3 * sizeof(float));
    uint32_t *indices = must_allocate(count, 6 * sizeof *indices), index_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t ring = i / around, next = ring * around + (i + 1) % around;
        const double u = 2 * R3D_PI * (double)(i % around) / (double)around,
                     v = R3D_PI * (double)ring / steps;
        put(positions + 3 * i, (r3d_vec3){sin(v) * sin(u), cos(v), sin(v) * cos(u)});
        const size_t quad[6] = {i, i + around, next + around, i, next + around, next};
        for (int k = 0; ring < steps && k < 6; k++)
            indices[index_count++] = (uint32_t)quad[k];
    }
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = (uint32_t)count,
                                                  .positions = positions,
                                                  .normals = positions,
                                                  .index_count = index_count,
                                                  .indices = indices,
                                                  .material_count = 1,
                                                  .materials = &material});
    free(positions);
    free(indices);
    return mesh;
}

r3d_mat4 stretched(r3d_vec3 middle, r3d_vec3 halves) {
    return r3d_mat4_mul(r3d_mat4_translation(middle), r3d_mat4_scaling(halves));
}

const uint8_t *pixel_showing(picture p, const r3d_camera *camera, r3d_vec3 point) {
    r3d_vec3 at;
    assert_true(r3d_world_to_screen(camera, p.width, p.height, point, &at));
    assert_true(at.x >= 0 && at.x < p.width && at.y >= 0 && at.y < p.height);
    return pixel_at(p, (uint32_t)at.x, (uint32_t)at.y);
}

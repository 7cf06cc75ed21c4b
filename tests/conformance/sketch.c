#include "conformance/sketch.h"

sketch *sketch_start(void) {
    static const uint32_t colors[] = {0xe62020, 0x20c820, 0x3040ff, 0xf0e020, 0x20e0e0, 0xffffff};
    sketch *model = must_allocate(1, sizeof *model);
    for (uint32_t i = 0; i < SKETCH_MATERIALS; i++) {
        model->materials[i] = r3d_material_default();
        model->materials[i].diffuse = r3d_color_hex(colors[i]);
    }
    return model;
}

void sketch_free(sketch *model) {
    r3d_mesh_destroy(model->mesh);
    r3d_texture_destroy(model->texture);
    free(model->positions);
    free(model->normals);
    free(model->sections);
    free(model);
}

static void put(float *to, r3d_vec3 v) {
    memcpy(to, (float[]){(float)v.x, (float)v.y, (float)v.z}, sizeof(float[3]));
}

static void add_element(sketch *model, uint32_t material, uint32_t count, const r3d_vec3 *corners) {
    if (model->vertex_count + count > model->capacity) {
        const uint32_t capacity = model->capacity = 2 * (model->vertex_count + count);
        model->positions = must_reallocate(model->positions, capacity, sizeof(float[3]));
        model->normals = must_reallocate(model->normals, capacity, sizeof(float[3]));
        model->sections = must_reallocate(model->sections, capacity, sizeof *model->sections);
    }
    const r3d_vec3 normal = r3d_vec3_cross(r3d_vec3_sub(corners[1 % count], corners[0]),
                                           r3d_vec3_sub(corners[2 % count], corners[0]));
    for (uint32_t i = 0; i < count; i++) {
        const size_t v = model->vertex_count++;
        put(model->positions + 3 * v, corners[i]);
        put(model->normals + 3 * v, r3d_vec3_normalize(normal));
    }
    model->sections[model->section_count++] =
        (r3d_mesh_section){.index_count = count, .corners = count, .material = material};
}

void sketch_add(sketch *model, uint32_t material, uint32_t count, const r3d_vec3 *corners) {
    if (!model->triangulated || count < 3)
        add_element(model, material, count, corners);
    for (uint32_t i = 2; model->triangulated && i < count; i++)
        add_element(model, material, 3, (r3d_vec3[]){corners[0], corners[i - 1], corners[i]});
}

void sketch_square(sketch *model, uint32_t material, r3d_vec3 centre, double half) {
    const double x = centre.x, y = centre.y, z = centre.z;
    SKETCH(model, material, {x - half, y - half, z}, {x + half, y - half, z},
           {x + half, y + half, z}, {x - half, y + half, z});
}

void sketch_box(sketch *model, uint32_t material, r3d_box box, bool edges_only) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    r3d_vec3 at[8];
    for (uint32_t i = 0; i < 8; i++)
        at[i] = (r3d_vec3){(i & 1 ? box.high : box.low).x, (i & 2 ? box.high : box.low).y,
                           (i & 4 ? box.high : box.low).z};
    for (uint32_t i = 0; !edges_only && i < 6; i++)
        SKETCH(model, material, at[faces[i][0]], at[faces[i][1]], at[faces[i][2]], at[faces[i][3]]);
    for (uint32_t i = 0; edges_only && i < 24; i++)
        if (!(i / 3 >> i % 3 & 1))
            SKETCH(model, material, at[i / 3], at[i / 3 | 1u << i % 3]);
}

static r3d_vec3 on_ball(r3d_vec3 centre, double radius, uint32_t rings, uint32_t ring,
                        uint32_t step) {
    const double down = R3D_PI * ring / rings, round = R3D_PI * (step % (2 * rings)) / rings;
    const double out = ring % rings ? sin(down) : 0;
    const r3d_vec3 unit = {out * cos(round) + 0.0, cos(down), out * sin(round) + 0.0};
    return r3d_vec3_add(centre, r3d_vec3_scale(unit, radius));
}

void sketch_ball(sketch *model, uint32_t material, r3d_vec3 centre, double radius, uint32_t rings) {
    const size_t first = model->vertex_count;
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t step = 0; step < 2 * rings; step++) {
            const r3d_vec3 corners[5] = {on_ball(centre, radius, rings, ring, step),
                                         on_ball(centre, radius, rings, ring, step + 1),
                                         on_ball(centre, radius, rings, ring + 1, step + 1),
                                         on_ball(centre, radius, rings, ring + 1, step)};
            sketch_add(model, material, ring == 0 || ring == rings - 1 ? 3 : 4, corners + !ring);
        }
    }
    for (size_t i = 3 * first; i < 3 * (size_t)model->vertex_count; i += 3) {
        const r3d_vec3 at = {model->positions[i], model->positions[i + 1], model->positions[i + 2]};
        put(model->normals + i, r3d_vec3_normalize(r3d_vec3_sub(at, centre)));
    }
}

void sketch_soup(sketch *model, uint64_t *seed, uint32_t count, double spread, double size) {
    for (uint32_t i = 0; i < count; i++) {
        const r3d_vec3 centre = random_vec3(seed, spread);
        r3d_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = r3d_vec3_add(centre, random_vec3(seed, size));
        sketch_add(model, i % SKETCH_MATERIALS, 3, corners);
    }
}

void sketch_crossing(sketch *model) {
    SKETCH(model, RED, {-1, -1, -0.6}, {1, -1, 0.6}, {0, 1, 0});
    SKETCH(model, GREEN, {-1, 0.8, 0.6}, {0, -1.1, 0}, {1, 0.8, -0.6});
}

void sketch_cycle(sketch *model) {
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_quat turn = r3d_quat_axis_angle((r3d_vec3){0, 0, 1}, 2 * R3D_PI * i / 3);
        SKETCH(model, i, r3d_quat_rotate(turn, (r3d_vec3){-1.2, -0.6, -0.25}),
               r3d_quat_rotate(turn, (r3d_vec3){1.3, -0.35, 0.25}),
               r3d_quat_rotate(turn, (r3d_vec3){-1.2, -0.05, -0.25}));
    }
}

r3d_vec3 lathe_point(const double point[2], uint32_t step, uint32_t sides) {
    const double angle = 2 * R3D_PI * (step % sides) / sides;
    return (r3d_vec3){point[0] * cos(angle), point[1], -point[0] * sin(angle)};
}

void sketch_lathe(sketch *model, uint32_t material, const double (*profile)[2], uint32_t count,
                  uint32_t sides, bool with_flat_ones) {
    for (uint32_t k = 0; k + 1 < count; k++) {
        for (uint32_t i = 0; i < sides; i++) {
            const r3d_vec3 a = lathe_point(profile[k], i, sides),
                           b = lathe_point(profile[k], i + 1, sides);
            const r3d_vec3 c = lathe_point(profile[k + 1], i + 1, sides),
                           d = lathe_point(profile[k + 1], i, sides);
            if (with_flat_ones || profile[k][0] > 0)
                SKETCH(model, material, a, b, c);
            if (with_flat_ones || profile[k + 1][0] > 0)
                SKETCH(model, material, a, c, d);
        }
    }
}

void sketch_checks(sketch *model, uint8_t alpha) {
    enum { SIZE = 32 };
    uint8_t pixels[SIZE][SIZE][4];
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            const uint8_t colors[2][4] = {{250, (uint8_t)(100 + 4 * y), 40, 255},
                                          {(uint8_t)(4 * x), 90, 220, alpha}};
            memcpy(pixels[y][x], colors[(x / 16 + y / 16) % 2], 4);
        }
    }
    model->materials[WHITE].texture = model->texture = must_create_texture(SIZE, SIZE, pixels);
}

r3d_scene sketch_scene(sketch *model, r3d_vec3 eye) {
    const size_t count = model->vertex_count;
    float *uvs = must_allocate(count, sizeof(float[8])), *uvs2 = uvs + 2 * count,
          *colors = uvs2 + 2 * count, *opacities = colors + 3 * count;
    for (size_t i = 0; i < count; i++) {
        const float *at = model->positions + 3 * i, u = at[0], v = at[1] - at[2];
        memcpy(uvs + 2 * i, (float[]){u, v}, sizeof(float[2]));
        memcpy(uvs2 + 2 * i, (float[]){(u + v) / 2, (v - u) / 2}, sizeof(float[2]));
        for (size_t k = 0; k < 3; k++)
            colors[3 * i + k] = fminf(1, fmaxf(0, 0.5f + at[k] / 2));
        opacities[i] = colors[3 * i];
    }
    const r3d_mesh_desc desc = {.vertex_count = model->vertex_count,
                                .positions = model->positions,
                                .normals = model->normals,
                                .uvs = uvs,
                                .uvs2 = model->has_uvs2 ? uvs2 : NULL,
                                .opacities = model->faded ? opacities : NULL,
                                .node_count = model->node_count,
                                .nodes = model->nodes,
                                .updatable = model->updatable,
                                .colors = model->colored ? colors : NULL,
                                .section_count = model->section_count,
                                .sections = model->sections,
                                .material_count = SKETCH_MATERIALS,
                                .materials = model->materials};
    model->object.mesh = model->mesh = must_create(&desc);
    free(uvs);
    return (r3d_scene){.objects = &model->object,
                       .object_count = 1,
                       .camera = {.eye = eye, .fov_degrees = 45},
                       .background = r3d_color_hex(0x101010),
                       .shading = R3D_SHADING_UNLIT};
}

/* Physical materials, and the maps and modes that both kinds have. */
#include "shapes.h"

enum { SIZE = 96, MIDDLE = SIZE / 2 };

static const r3d_light lamps[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.3f, 0.25f, 0.2f}, false},
                                  {R3D_LIGHT_DIRECTIONAL, {1, 2, 3}, {1, 1, 1}, false},
                                  {R3D_LIGHT_POINT, {-3, 0.5, 2}, {0.2f, 0.5f, 0.9f}, false}};

static r3d_scene scene_of(const r3d_object *object) {
    return (r3d_scene){.objects = object,
                       .object_count = 1,
                       .camera.eye = {0.5, -1.6, 3.4},
                       .lights = lamps,
                       .light_count = COUNT(lamps)};
}

static picture ring_of(r3d_material material, r3d_simd simd, uint32_t lacking) {
    r3d_mesh *mesh = make_torus(material, 24, r3d_mat4_identity());
    const r3d_object object = {.mesh = mesh};
    const r3d_scene scene = scene_of(&object);
    const picture p =
        draw_lacking(&scene, (r3d_memory_desc){.width = SIZE, .height = SIZE, .samples = 1},
                     &(r3d_renderer_desc){.simd = simd}, lacking);
    r3d_mesh_destroy(mesh);
    return p;
}

static picture ring(r3d_material material) { return ring_of(material, R3D_SIMD_AUTO, 0); }

static r3d_texture *plain_texture(uint8_t r, uint8_t g, uint8_t b, uint8_t a) {
    return must_create_texture(1, 1, (uint8_t[]){r, g, b, a});
}

static float random_share(uint64_t *seed) { return (float)random_in(seed, 0, 1); }
static r3d_color random_color(uint64_t *seed) {
    const r3d_vec3 v = random_vec3(seed, 0.5);
    return (r3d_color){(float)v.x + 0.5f, (float)v.y + 0.5f, (float)v.z + 0.5f};
}

static void every_layer_follows_the_equation(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 32; i++) {
        r3d_material m = r3d_material_physical(random_color(&seed), (float)(i % 3) / 2, 0);
        r3d_physical *p = &m.physical;
        p->roughness = 0.25f + 0.75f * random_share(&seed);
        if (i & 1) {
            p->ior = 1 + 2 * random_share(&seed);
            p->specular_loss = random_share(&seed);
            p->specular_color = random_color(&seed);
        }
        p->sheen = i & 2 ? random_color(&seed) : p->sheen;
        p->sheen_roughness = 0.25f + 0.75f * random_share(&seed);
        p->clearcoat = i & 4 ? random_share(&seed) : 0;
        p->clearcoat_roughness = 0.25f + 0.5f * random_share(&seed);
        m.emission = i & 8 ? random_color(&seed) : m.emission;
        p->emission_strength = i & 16 ? 4 : 0.2f;
        r3d_mesh *mesh = make_torus(m, 8, r3d_mat4_identity());
        const r3d_object object = {.mesh = mesh};
        r3d_scene scene = scene_of(&object);
        scene.camera.projection = i % 5 ? R3D_PERSPECTIVE : R3D_ORTHOGRAPHIC;
        assert_true(assert_follows_reference(&scene, 48, 48, ERROR_PHYSICAL, "physical") > 400);
        r3d_mesh_destroy(mesh);
    }
}

static r3d_material with_every_layer(void) {
    r3d_material m = r3d_material_physical((r3d_color){0.9f, 0.6f, 0.3f}, 0.5f, 0.6f);
    m.emission = (r3d_color){0.3f, 0.2f, 0.4f};
    m.physical.clearcoat = 1;
    m.physical.clearcoat_roughness = m.physical.sheen_roughness = 0.8f;
    m.physical.sheen = (r3d_color){0.2f, 0.7f, 0.7f};
    return m;
}

#define MAP(name) offsetof(r3d_material, name)

static void a_map_multiplies_its_factor_by_its_own_channel(void **state) {
    static const struct {
        size_t map, factor;
        int channel;
    } rows[] = {{MAP(physical.metal_map), MAP(physical.metal), 2},
                {MAP(physical.roughness_map), MAP(physical.roughness), 1},
                {MAP(physical.clearcoat_map), MAP(physical.clearcoat), 0},
                {MAP(physical.clearcoat_roughness_map), MAP(physical.clearcoat_roughness), 1},
                {MAP(physical.sheen_roughness_map), MAP(physical.sheen_roughness), 3},
                {MAP(physical.transmission_map), MAP(physical.transmission), 0}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        uint8_t texel[4] = {255, 255, 255, 255};
        texel[rows[i].channel] = 102;
        r3d_material whole = with_every_layer();
        whole.physical.transmission = i == COUNT(rows) - 1;
        r3d_material mapped = whole, scaled = whole;
        r3d_texture *texture = must_create_texture(1, 1, texel);
        ((r3d_map *)((char *)&mapped + rows[i].map))->texture = texture;
        *(float *)((char *)&scaled + rows[i].factor) *= 0.4f;
        assert_int_equal(differing(ring(mapped), ring(scaled), 1), 0);
        assert_true(differing(ring(mapped), ring(whole), 3) > 20);
        r3d_texture_destroy(texture);
    }
}

static void colour_maps_are_display_values_in_both_kinds(void **state) {
    static const size_t rows[][2] = {
        {MAP(color_map), MAP(diffuse)},
        {MAP(emission_map), MAP(emission)},
        {MAP(physical.sheen_map), MAP(physical.sheen)},
        {MAP(physical.specular_color_map), MAP(physical.specular_color)}};
    r3d_texture *texture = plain_texture(51, 102, 204, 255);
    for (size_t i = 0; i < COUNT(rows) + 2; i++) {
        const size_t *row = rows[i % COUNT(rows)];
        r3d_material mapped = i < COUNT(rows) ? with_every_layer() : colored(0.5f, 0.5f, 0.5f),
                     plain = mapped;
        ((r3d_map *)((char *)&mapped + row[0]))->texture = texture;
        *(r3d_color *)((char *)&mapped + row[1]) = (r3d_color){1, 1, 1};
        *(r3d_color *)((char *)&plain + row[1]) = (r3d_color){0.2f, 0.4f, 0.8f};
        assert_int_equal(differing(ring(mapped), ring(plain), 1), 0);
    }
    r3d_texture_destroy(texture);
}

/* A square from -1 to 1 in x and y, drawn 4 units high and 96 pixels wide. */
static picture flat(r3d_mesh *mesh, r3d_mat4 world, const r3d_light *lights, uint32_t light_count) {
    const picture p = draw(&(r3d_scene){.objects = &(r3d_object){.mesh = mesh, .world = world},
                                        .object_count = 1,
                                        .camera = flat_camera(4),
                                        .lights = lights,
                                        .light_count = light_count,
                                        .background = {0, 0, 1}},
                           SIZE, SIZE);
    r3d_mesh_destroy(mesh);
    return p;
}

static uint32_t rgb_at(picture p, uint32_t x) {
    const uint8_t *pixel = pixel_at(p, x, MIDDLE);
    const uint32_t rgb = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    free(p.pixels);
    return rgb;
}

static uint32_t seen(r3d_material material, const r3d_light *light, uint32_t x) {
    return rgb_at(flat(make_square(material), r3d_mat4_identity(), light, light != NULL), x);
}

static void occlusion_dims_only_the_ambient_light(void **state) {
    r3d_material open = r3d_material_physical((r3d_color){1, 1, 1}, 0, 1), closed = open;
    r3d_texture *texture = plain_texture(0, 255, 255, 255);
    closed.physical.occlusion_map.texture = texture;
    assert_true(seen(open, &lamps[0], MIDDLE) > 0x800000 && seen(closed, &lamps[0], MIDDLE) == 0);
    assert_int_equal(seen(open, &lamps[1], MIDDLE), seen(closed, &lamps[1], MIDDLE));
    r3d_texture_destroy(texture);
}

static void a_metal_is_never_black_under_the_default_lights(void **state) {
    for (int i = 0; i < 3; i++) {
        r3d_mesh *mesh =
            make_torus(r3d_material_physical((r3d_color){1, 0.85f, 0.55f}, 1, (float)i / 2), 24,
                       r3d_mat4_identity());
        const picture p = flat(mesh, r3d_mat4_identity(), NULL, 0);
        assert_true(picture_count(p, 0, 0, SIZE, SIZE, 0x0000FF, 0) < SIZE * SIZE * 0.8);
        assert_int_equal(picture_count(p, 0, 0, SIZE, SIZE, 0, 100), 0);
        free(p.pixels);
    }
}

/* u rises along x times `sign`. */
static r3d_mesh *square_with(r3d_material material, r3d_vec3 n, float sign, bool has_tangents) {
    float normals[12], tangents[16];
    for (size_t i = 0; i < 4; i++) {
        memcpy(normals + 3 * i, (float[]){(float)n.x, (float)n.y, (float)n.z}, sizeof(float[3]));
        memcpy(tangents + 4 * i, (float[]){sign, 0, 0, sign}, sizeof(float[4]));
    }
    return must_create(
        &(r3d_mesh_desc){.vertex_count = 4,
                         .positions = (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
                         .normals = normals,
                         .uvs = (const float[]){0, 0, sign, 0, sign, 1, 0, 1},
                         .tangents = has_tangents ? tangents : NULL,
                         .section_count = 1,
                         .sections = &(r3d_mesh_section){.index_count = 4, .corners = 4},
                         .material_count = 1,
                         .materials = &material});
}

static void a_normal_map_equals_those_normals_with_any_tangents_mirror_side_and_kind(void **state) {
    r3d_texture *texture = plain_texture(191, 96, 230, 255);
    for (int i = 0; i < 64; i++) {
        const float sign = i & 1 ? -1 : 1, scale = i & 32 ? 0.5f : 1;
        const r3d_material plain =
            i & 4 ? colored(0.8f, 0.8f, 0.8f)
                  : r3d_material_physical((r3d_color){0.8f, 0.8f, 0.8f}, 0, 0.7f);
        r3d_material mapped = plain;
        mapped.normal_map.texture = texture;
        mapped.normal_scale = scale;
        const r3d_mat4 world = r3d_mat4_mul(r3d_mat4_rotation((r3d_vec3){0, 1, 0}, i & 8 ? 3 : 0.2),
                                            r3d_mat4_scaling((r3d_vec3){i & 16 ? -1 : 1, 1, 1}));
        const r3d_vec3 bent =
            r3d_vec3_normalize((r3d_vec3){63.5 * sign * scale, -31.5 * scale, 102.5});
        assert_int_equal(
            differing(flat(square_with(mapped, (r3d_vec3){0, 0, 1}, sign, i & 2), world, lamps, 3),
                      flat(square_with(plain, bent, sign, false), world, lamps, 3), 1),
            0);
    }
    r3d_texture_destroy(texture);
}

static void derived_tangents_are_the_given_ones_at_a_slant_in_perspective(void **state) {
    r3d_material material = r3d_material_physical((r3d_color){0.8f, 0.8f, 0.8f}, 0, 0.7f);
    r3d_texture *texture = plain_texture(191, 96, 230, 255);
    material.normal_map.texture = texture;
    picture pictures[2];
    for (size_t i = 0; i < 2; i++) {
        r3d_mesh *mesh = square_with(material, (r3d_vec3){0, 0, 1}, 1, i);
        pictures[i] = draw(&(r3d_scene){.objects = &(r3d_object){.mesh = mesh},
                                        .object_count = 1,
                                        .camera.eye = {3, 2, 2}},
                           SIZE, SIZE);
        r3d_mesh_destroy(mesh);
    }
    assert_true(lit_pixels(pictures[0]) > SIZE * SIZE / 8);
    assert_int_equal(differing(pictures[0], pictures[1], 1), 0);
    r3d_texture_destroy(texture);
}

static void each_alpha_mode_treats_coverage_its_own_way(void **state) {
    r3d_texture *texture = plain_texture(255, 0, 0, 102);
    r3d_material m = colored(1, 1, 1);
    m.texture = texture;
    m.unlit = true;
    assert_int_equal(seen(m, lamps, MIDDLE), 0x660099);
    m.alpha_mode = R3D_ALPHA_MODE_OPAQUE;
    assert_int_equal(seen(m, lamps, MIDDLE), 0x660000);
    m.alpha_mode = R3D_ALPHA_MODE_MASK;
    assert_int_equal(seen(m, lamps, MIDDLE), 0x0000FF);
    m.alpha_cutoff = 0.39f;
    assert_int_equal(seen(m, lamps, MIDDLE), 0xFF0000);
    r3d_texture_destroy(texture);
}

static void a_single_sided_face_is_not_seen_or_picked_from_behind(void **state) {
    r3d_material m = colored(1, 1, 1);
    for (int i = 0; i < 8; i++) {
        m.single_sided = i & 1;
        r3d_mesh *mesh = make_square(m);
        const r3d_object object = {
            .mesh = mesh, .world = r3d_mat4_scaling((r3d_vec3){i & 4 ? -1 : 1, 1, i & 2 ? -1 : 1})};
        const r3d_scene scene = {.objects = &object, .object_count = 1, .camera = flat_camera(4)};
        r3d_hit hit;
        assert_int_equal(r3d_pick(&scene, SIZE, SIZE, MIDDLE, MIDDLE, &hit, NULL), R3D_OK);
        assert_int_equal(hit.found, i % 4 != 3);
        assert_int_equal(rgb_at(draw(&scene, SIZE, SIZE), MIDDLE) != 0, hit.found);
        r3d_mesh_destroy(mesh);
    }
}

static void glass_shows_what_is_behind_and_keeps_its_highlight(void **state) {
    r3d_material glass = r3d_material_physical((r3d_color){1, 1, 1}, 0, 0.1f);
    glass.physical.transmission = 1;
    const uint32_t clear = seen(glass, &lamps[1], MIDDLE);
    assert_true((clear & 255) > 230 && clear >> 16 < 25);
    assert_true(seen(glass, &(r3d_light){.vector = {0, 0, 1}, .color = {1, 1, 1}}, MIDDLE) >> 16 >
                240);
}

static void coloured_glass_tints_the_background_and_shows_what_is_before_that(void **state) {
    r3d_material glass = r3d_material_physical((r3d_color){1, 0.8f, 0.6f}, 0, 0.5f);
    glass.physical.transmission = 1;
    r3d_mesh *pane = make_square(glass), *card = make_square(colored(0, 0, 0));
    const r3d_object objects[] = {{.mesh = pane}, {.mesh = card, .world = placed(1, 0, -1, 1)}};
    const picture p = draw(&(r3d_scene){.objects = objects,
                                        .object_count = 2,
                                        .camera = flat_camera(4),
                                        .lights = &(r3d_light){.kind = R3D_LIGHT_AMBIENT},
                                        .light_count = 1,
                                        .background = {1, 1, 1}},
                           SIZE, SIZE);
    const double kept = pow(0.96, 1 / 2.2); /* the rest is reflected */
    assert_pixel(p, MIDDLE - 9, MIDDLE, kept, 0.8 * kept, 0.6 * kept, 2);
    assert_true(pixel_at(p, MIDDLE + 9, MIDDLE)[0] < 128);
    free(p.pixels);
    r3d_mesh_destroy(pane);
    r3d_mesh_destroy(card);
}

static void a_maps_filters_can_be_turned_off(void **state) {
    r3d_texture *texture = must_create_texture(2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    r3d_material m = colored(1, 1, 1);
    m.texture = texture;
    m.unlit = true;
    assert_near(seen(m, lamps, MIDDLE + 6) & 255, 197, 1);
    m.nearest = true;
    assert_int_equal(seen(m, lamps, MIDDLE + 6), 0xFFFFFF);
    /* Each pixel steps over a whole copy, and lands at the same place in it. */
    m.nearest = false;
    m.uv_scale[0] = MIDDLE;
    m.uv_offset[0] = 0.1f;
    assert_near(seen(m, lamps, MIDDLE) & 255, 128, 1);
    m.no_mips = true;
    assert_near(seen(m, lamps, MIDDLE) & 255, 0.7 * 255, 1);
    m.crisp = true;
    assert_near(seen(m, lamps, MIDDLE) & 255, 0.9 * 255, 2);
    r3d_texture_destroy(texture);
}

static void every_instruction_set_draws_the_same_bytes(void **state) {
    r3d_texture *solid = make_noise(64, 32, false), *holed = make_noise(16, 16, true);
    for (int i = 0; i < 4; i++) {
        r3d_material m = with_every_layer();
        r3d_physical *p = &m.physical;
        p->transmission = i & 1 ? 0.7f : 0;
        m.emission_map = m.normal_map = p->metal_map = p->roughness_map = p->clearcoat_normal_map =
            (r3d_map){.texture = solid, .uv_scale = {3, 2}, .crisp = true};
        p->occlusion_map = p->gloss_map = p->specular_map = p->sheen_map = p->transmission_map =
            (r3d_map){.texture = holed, .nearest = true};
        m.texture = i & 1 ? holed : solid;
        const uint32_t lacking = i & 2 ? R3D_CAN_PHYSICAL : 0;
        for (r3d_simd simd = R3D_SIMD_SSE2; simd <= R3D_SIMD_NEON; simd++)
            if (r3d_simd_available(simd))
                assert_int_equal(
                    differing(ring_of(m, simd, lacking), ring_of(m, R3D_SIMD_SCALAR, lacking), 0),
                    0);
    }
    r3d_texture_destroy(solid);
    r3d_texture_destroy(holed);
}

static void a_backend_that_can_do_less_draws_nearly_the_same(void **state) {
    static const uint32_t lacks[] = {
        R3D_CAN_PHYSICAL, R3D_CAN_PHYSICAL | R3D_CAN_MATERIAL | R3D_CAN_TANGENTS, UINT32_MAX};
    r3d_texture *color =
                    must_create_texture(2, 1, (uint8_t[]){200, 90, 60, 255, 90, 160, 200, 255}),
                *metal = plain_texture(255, 200, 100, 255);
    r3d_material m = r3d_material_physical((r3d_color){1, 1, 1}, 1, 1);
    m.texture = color;
    m.physical.metal_map.texture = m.physical.roughness_map.texture = metal;
    for (size_t i = 0; i < COUNT(lacks); i++)
        assert_pictures_match(ring_of(m, R3D_SIMD_AUTO, lacks[i]), ring(m),
                              (tolerance){1, 24, 0.02}, "lowered");
    r3d_texture_destroy(color);
    r3d_texture_destroy(metal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layer_follows_the_equation),
        cmocka_unit_test(a_map_multiplies_its_factor_by_its_own_channel),
        cmocka_unit_test(colour_maps_are_display_values_in_both_kinds),
        cmocka_unit_test(occlusion_dims_only_the_ambient_light),
        cmocka_unit_test(a_metal_is_never_black_under_the_default_lights),
        cmocka_unit_test(a_normal_map_equals_those_normals_with_any_tangents_mirror_side_and_kind),
        cmocka_unit_test(derived_tangents_are_the_given_ones_at_a_slant_in_perspective),
        cmocka_unit_test(each_alpha_mode_treats_coverage_its_own_way),
        cmocka_unit_test(a_single_sided_face_is_not_seen_or_picked_from_behind),
        cmocka_unit_test(glass_shows_what_is_behind_and_keeps_its_highlight),
        cmocka_unit_test(coloured_glass_tints_the_background_and_shows_what_is_before_that),
        cmocka_unit_test(a_maps_filters_can_be_turned_off),
        cmocka_unit_test(every_instruction_set_draws_the_same_bytes),
        cmocka_unit_test(a_backend_that_can_do_less_draws_nearly_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

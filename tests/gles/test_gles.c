/* The GLES backend as a guest in its host's context, and its pictures beside the memory backend's.
 */
#include "../core/shapes.h"
#include "common/offscreen_gles.h"
#include "spy.h"

#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

enum { WIDTH = 200, HEIGHT = 150 };

static r3d_backend *backend;
static r3d_texture *texture;
static r3d_mesh *mesh;
static r3d_object object;

static int tear_down(void **state) {
    r3d_backend_destroy(backend);
    r3d_mesh_destroy(mesh);
    r3d_texture_destroy(texture);
    egl_surface_close(&spy.surface);
    backend = NULL;
    mesh = NULL;
    texture = NULL;
    return 0;
}

static r3d_scene scene_of(r3d_mesh *own) {
    object = (r3d_object){.mesh = mesh = own};
    r3d_scene scene = {.objects = &object, .object_count = 1, .background = {0.2f, 0.4f, 0.6f}};
    scene.camera.up = r3d_mesh_get_info(mesh)->up;
    scene.camera = r3d_camera_fit(&scene, (double)WIDTH / HEIGHT);
    return scene;
}

static r3d_scene textured_ring(uint32_t width, uint32_t height, uint32_t steps) {
    r3d_material material = colored(1, 1, 1);
    material.texture = texture = make_noise(width, height, false);
    return scene_of(make_torus(material, steps, r3d_mat4_identity()));
}

static void open_backend(gles_limits limits, r3d_gles_desc desc) {
    spy_open(limits, WIDTH, HEIGHT);
    backend = spy_backend(desc);
}

static picture draw_gles(const r3d_scene *scene) {
    const picture image = picture_blank(spy.surface.width, spy.surface.height);
    render_once(scene, backend, NULL);
    spy_read(image.pixels);
    return image;
}

static void assert_like_memory(const r3d_scene *scene, int levels, const char *name) {
    const r3d_memory_desc target = {WIDTH, HEIGHT, .samples = 1, .premultiplied = true};
    assert_pictures_match(draw_gles(scene), draw_with(scene, target, NULL),
                          (tolerance){0, levels, 0.005}, name);
}

/* ---- Pictures ---- */

/* As r3d-render draws it, at 4 samples. */
static void assert_file_looks_the_same(const char *path) {
    spy_open((gles_limits){0}, 1, 1);
    r3d_scene scene = scene_of(r3d_load(path, NULL, NULL));
    r3d_scene_use_studio(&scene);
    const picture actual = picture_blank(800, 600);
    r3d_backend *pixels =
        r3d_memory_backend(&(r3d_memory_desc){800, 600, .pixels = actual.pixels}, NULL);
    backend = offscreen_gles_backend(pixels, 4, (r3d_allocator){0}, NULL);
    render_once(&scene, backend, NULL);
    assert_pictures_match(actual,
                          draw_with(&scene, (r3d_memory_desc){.width = 800, .height = 600}, NULL),
                          (tolerance){0, 8, 0.005}, "file");
    tear_down(NULL);
    r3d_backend_destroy(pixels);
}

static void the_order_scenes_look_as_the_memory_backend_draws_them(void **state) {
    assert_file_looks_the_same(ORDER_SCENE("crossing"));
    assert_file_looks_the_same(ORDER_SCENE("cycle"));
    assert_file_looks_the_same(ORDER_SCENE("floor"));
    assert_file_looks_the_same(ORDER_SCENE("soup"));
}

static void well_known_models_look_as_the_memory_backend_draws_them(void **state) {
    assert_file_looks_the_same(shared_file("models/spot/spot_triangulated.obj"));
    assert_file_looks_the_same(shared_file("formats/gltf/WaterBottle/WaterBottle.gltf"));
}

static void each_layer_of_a_physical_material_mirrors_a_panorama(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){0});
    r3d_scene scene = scene_of(make_ball(colored(1, 1, 1), 12));
    const float sky[] = {9, 1, 0, 0, 0, 0, 0.2f, 0.3f, 2, 0.5f, 0.5f, 0.1f};
    r3d_environment *panorama = r3d_environment_create(
        &(r3d_environment_desc){.width = 2, .height = 2, .pixels = sky}, NULL);
    scene.environment = panorama;
    for (uint32_t i = 0; i < 4; i++) {
        r3d_override layered = {R3D_ANY, R3D_ANY,
                                r3d_material_physical((r3d_color){0.9f, 0.5f, 0.3f}, i == 0, 0.3f)};
        layered.material.physical.clearcoat = i == 1;
        layered.material.physical.sheen.g = i == 2;
        layered.material.physical.sheen_roughness = 0.5f;
        layered.material.physical.transmission = i == 3;
        object.overrides = &layered;
        object.override_count = 1;
        assert_like_memory(&scene, 6, "layer");
        assert_int_equal(r3d_gles_get_stats(backend).texture_uploads, i == 0);
    }
    r3d_environment_destroy(panorama);
}

static void a_close_view_has_cascades_of_shadows_from_each_light(void **state) {
    r3d_scene scene =
        scene_of(r3d_load(SOURCE_DIR "/examples/models/lighthouse/lighthouse.obj", NULL, NULL));
    scene.camera = (r3d_camera){.eye = {1, 1.5, 1}, .target = {0, 1.2, 0}, .fov_degrees = 12};
    scene.shadows = scene.occlusion = 1;
    open_backend((gles_limits){.texture_size = 2048, .fragment_uniforms = 192}, (r3d_gles_desc){0});
    assert_like_memory(&scene, 6, "cascades");
    assert_int_equal(r3d_gles_get_stats(backend).map_uploads, 2);
}

static void with_only_mediump_the_environment_is_still_lit_at_each_pixel(void **state) {
    open_backend((gles_limits){1024, 8, 64, .lacks_highp = true}, (r3d_gles_desc){0});
    r3d_scene scene =
        scene_of(make_ball(r3d_material_physical((r3d_color){1, 0.8f, 0.4f}, 1, 0.25f), 5));
    scene.environment = r3d_studio_environment();
    assert_like_memory(&scene, 12, "mediump");
    r3d_scene_use_studio(&scene);
    const picture actual = draw_gles(&scene);
    const r3d_memory_desc target = {WIDTH, HEIGHT, .samples = 1};
    assert_pictures_match(actual, draw_lacking(&scene, target, NULL, R3D_CAN_STUDIO),
                          (tolerance){0, 4, 0.005}, "made-up");
}

static void a_texture_of_any_size_repeats_and_has_mip_levels(void **state) {
    open_backend((gles_limits){.texture_size = 64}, (r3d_gles_desc){0});
    r3d_scene scene = textured_ring(5, 3, 10);
    r3d_override tiled = {R3D_ANY, R3D_ANY, r3d_mesh_get_info(mesh)->materials[0]};
    object.overrides = &tiled;
    object.override_count = 1;
    tiled.material.uv_scale[0] = 2;
    assert_like_memory(&scene, 24, "small");
    /* From far away, noise is an even grey. */
    r3d_texture *large = make_noise(300, 170, false);
    tiled.material.texture = large;
    tiled.material.uv_scale[0] = tiled.material.uv_scale[1] = 90;
    assert_like_memory(&scene, 24, "large");
    r3d_texture_destroy(large);
}

static void a_mesh_may_have_more_vertices_than_an_index_counts(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){0});
    r3d_scene scene = scene_of(make_torus(colored(1, 0.5f, 0), 230, r3d_mat4_identity()));
    assert_like_memory(&scene, 4, "many");
    assert_in_range(spy.draws, 4, 12);
}

static void maps_that_get_no_unit_count_as_their_mean(void **state) {
    open_backend((gles_limits){.texture_units = 8}, (r3d_gles_desc){0});
    r3d_material material = r3d_material_physical((r3d_color){1, 1, 1}, 0.3f, 0.7f);
    material.physical.sheen_roughness = 0.5f;
    r3d_physical *p = &material.physical;
    enum { MAP_COUNT = 10 };
    r3d_map *maps[MAP_COUNT] = {
        &material.color_map,         &material.emission_map, &p->metal_map,
        &p->roughness_map,           &p->occlusion_map,      &p->clearcoat_map,
        &p->clearcoat_roughness_map, &p->specular_color_map, &p->sheen_map,
        &p->sheen_roughness_map};
    material.emission.r = p->clearcoat = p->sheen.b = 0.8f;
    p->clearcoat_roughness = 0.5f;
    r3d_texture *textures[MAP_COUNT];
    for (uint32_t i = 0; i < MAP_COUNT; i++)
        maps[i]->texture = textures[i] =
            must_create_texture(1, 1, (uint8_t[]){200, (uint8_t)(20 * i), 120, 255});
    r3d_scene scene = scene_of(make_torus(material, 10, r3d_mat4_identity()));
    assert_like_memory(&scene, 4, "units");
    assert_int_equal(spy.uploads, 8);
    for (uint32_t i = 0; i < MAP_COUNT; i++)
        r3d_texture_destroy(textures[i]);
}

/* ---- The host ---- */

static void a_frame_in_the_studio_takes_few_draws_and_uploads_its_texture_once(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){0});
    r3d_scene scene = textured_ring(64, 64, 39);
    r3d_scene_use_studio(&scene);
    for (uint32_t frame = 0; frame < 3; frame++) {
        spy.draws = spy.uploads = 0;
        render_once(&scene, backend, NULL);
        const r3d_gles_stats stats = r3d_gles_get_stats(backend);
        assert_in_range(spy.draws, 1, 10);
        assert_int_equal(stats.draw_calls, spy.draws);
        assert_int_equal(stats.texture_uploads, frame == 0);
        assert_int_equal(stats.map_uploads, 3);
        assert_int_equal(spy.uploads, 3 + (frame == 0));
        assert_int_equal(stats.programs_linked > 0, frame == 0);
        r3d_orbit_rotate(&scene.camera, 0.3, 0);
    }
}

static void the_cache_drops_the_textures_that_were_used_longest_ago(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){.cache_bytes = 50000});
    const r3d_scene scene = textured_ring(1, 1, 4);
    r3d_override own = {R3D_ANY, R3D_ANY, colored(1, 1, 1)};
    object.overrides = &own;
    object.override_count = 1;
    /* Each takes a third more than 16 KB, so two fit. */
    static const uint32_t widths[] = {64, 32, 64, 128, 64, 32}, uploads[] = {1, 1, 0, 1, 0, 1};
    for (size_t i = 0; i < COUNT(widths); i++) {
        r3d_texture *noise = make_noise(widths[i], 4096 / widths[i], false);
        own.material.texture = noise;
        render_once(&scene, backend, NULL);
        r3d_texture_destroy(noise);
        assert_int_equal(r3d_gles_get_stats(backend).texture_uploads, uploads[i]);
        assert_in_range(r3d_gles_get_stats(backend).cached_bytes, 21000, 50000);
    }
}

static const GLenum switches[] = {
    GL_BLEND,           GL_CULL_FACE,           GL_DEPTH_TEST,
    GL_DITHER,          GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST,        GL_STENCIL_TEST};

static GLuint make_program(void) {
    static const char *const sources[] = {"void main() { gl_Position = vec4(0.0); }",
                                          "void main() {}"};
    const GLuint program = glCreateProgram();
    for (size_t i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

/* Nothing is as it starts, and all of it would spoil a picture. */
static void make_a_mess(void) {
    GLuint buffers[3], textures[8];
    glGenBuffers(3, buffers);
    glGenTextures(8, textures);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    for (GLuint i = 0; i < 8; i++) {
        glVertexAttribPointer(i, 2, GL_SHORT, GL_TRUE, 6 + 2 * (GLsizei)i, NULL);
        (i % 2 ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
        glActiveTexture(GL_TEXTURE7 - i);
        glBindTexture(GL_TEXTURE_2D, textures[i]);
    }
    glActiveTexture(GL_TEXTURE5);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[2]);
    glUseProgram(make_program());
    for (size_t i = 0; i < COUNT(switches); i++)
        glEnable(switches[i]);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT);
    glBlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_ZERO, GL_DST_ALPHA);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_GREATER);
    glDepthRangef(0.75f, 0.25f);
    glClearColor(0.5f, 0.25f, 1, 0.5f);
    glClearDepthf(0.25f);
    glPolygonOffset(3, 5);
    glScissor(1, 2, 3, 4);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

typedef struct snapshot {
    float values[80][4];
} snapshot;

static snapshot take_snapshot(void) {
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE,     GL_ARRAY_BUFFER_BINDING,  GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_CURRENT_PROGRAM,    GL_BLEND_EQUATION_RGB,    GL_BLEND_EQUATION_ALPHA,
        GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,         GL_BLEND_SRC_ALPHA,
        GL_BLEND_DST_ALPHA,    GL_COLOR_WRITEMASK,       GL_DEPTH_WRITEMASK,
        GL_DEPTH_FUNC,         GL_DEPTH_RANGE,           GL_COLOR_CLEAR_VALUE,
        GL_DEPTH_CLEAR_VALUE,  GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS,
        GL_SCISSOR_BOX,        GL_UNPACK_ALIGNMENT,      GL_VIEWPORT,
        GL_FRAMEBUFFER_BINDING};
    static const GLenum parts[] = {
        GL_VERTEX_ATTRIB_ARRAY_ENABLED,    GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
        GL_VERTEX_ATTRIB_ARRAY_SIZE,       GL_VERTEX_ATTRIB_ARRAY_TYPE,
        GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, GL_VERTEX_ATTRIB_ARRAY_STRIDE};
    snapshot all = {{{0}}};
    float(*next)[4] = all.values;
    for (size_t i = 0; i < COUNT(names); i++)
        glGetFloatv(names[i], *next++);
    for (size_t i = 0; i < COUNT(switches); i++)
        glGetFloatv(switches[i], *next++);
    for (GLuint i = 0; i < 8; i++, next += 2) {
        for (size_t k = 0; k < COUNT(parts); k++)
            glGetVertexAttribfv(i, parts[k], &next[k / 4][k % 4]);
        glActiveTexture(GL_TEXTURE0 + i);
        glGetFloatv(GL_TEXTURE_BINDING_2D, &next[1][3]);
    }
    glActiveTexture((GLenum)all.values[0][0]);
    return all;
}

static void the_hosts_state_neither_spoils_the_picture_nor_changes(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){0});
    r3d_scene scene = textured_ring(1, 8, 10);
    r3d_scene_use_studio(&scene);
    object.style = &(r3d_style){.transparency = 0.3f};
    const picture clean = draw_gles(&scene);
    spy_open((gles_limits){0}, WIDTH, HEIGHT);
    make_a_mess();
    const snapshot before = take_snapshot();
    assert_int_equal(differing(draw_gles(&scene), clean, 0), 0);
    const snapshot after = take_snapshot();
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void it_draws_only_in_the_viewport_and_an_overlay_keeps_what_was_there(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){.overlay = true});
    r3d_scene scene = scene_of(make_cube(colored(1, 0, 0)));
    scene.shading = R3D_SHADING_UNLIT;
    for (uint32_t i = 0; i < 3; i++) {
        glClearColor(0, 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glViewport(100, 0, 100, 75);
        scene.background_transparency = (float)i / 2;
        const picture image = draw_gles(&scene);
        assert_int_equal(picture_count(image, 0, 0, WIDTH, 75, 0x00ff00, 0) +
                             picture_count(image, 0, 75, 100, HEIGHT, 0x00ff00, 0),
                         22500);
        assert_pixel(image, 150, 112, 1, 0, 0, 0);
        assert_pixel(image, 100, 75, 0.2 - 0.1 * i, 0.4 + 0.3 * i, 0.6 - 0.3 * i, 1);
        free(image.pixels);
    }
}

/* The new context gives the host the names that the backend had in the old one. */
static void it_comes_back_in_a_new_context_and_harms_nothing_there(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){0});
    const r3d_scene scene = textured_ring(8, 8, 10);
    const picture first = draw_gles(&scene);
    spy.next_error = GL_CONTEXT_LOST_KHR;
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_error error;
    assert_int_equal(r3d_render(renderer, &scene, backend, &error), R3D_ERROR_BACKEND);
    assert_contains(error.message, "lost");
    free(draw_gles(&scene).pixels);
    egl_surface_close(&spy.surface);
    assert_int_equal(r3d_render(renderer, &scene, backend, &error), R3D_ERROR_BACKEND);
    assert_contains(error.message, "no OpenGL ES context");
    r3d_renderer_destroy(renderer);
    for (uint32_t round = 0; round < 3; round++) {
        spy_open((gles_limits){0}, WIDTH, HEIGHT);
        make_a_mess();
        if (round == 2) {
            r3d_backend_destroy(backend);
            backend = NULL;
        } else {
            const picture again = draw_gles(&scene);
            assert_memory_equal(again.pixels, first.pixels, (size_t)4 * WIDTH * HEIGHT);
            assert_int_equal(spy.uploads, 1);
            free(again.pixels);
        }
        for (GLuint name = 1; name <= 8; name++)
            assert_true(
                glIsTexture(name) &&
                (name > 3 || (glIsBuffer(name) && (glIsShader(name) || glIsProgram(name)))));
    }
    free(first.pixels);
}

static void each_failed_allocation_is_an_error_and_nothing_is_left_behind(void **state) {
    r3d_scene scene = textured_ring(5, 5, 6);
    scene.shading = R3D_SHADING_UNLIT;
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    bool failed = true;
    for (size_t turn = 1; failed; turn++) {
        allocation_counter counter = {.fail_at = turn};
        open_backend((gles_limits){0}, (r3d_gles_desc){.allocator = counting_allocator(&counter)});
        const r3d_status status =
            backend ? r3d_render(renderer, &scene, backend, NULL) : R3D_ERROR_MEMORY;
        failed = counter.allocations >= turn;
        assert_true(status ? status == R3D_ERROR_MEMORY && failed : spy.draws == 2);
        counter.fail_at = 0;
        if (backend)
            assert_like_memory(&scene, 24, "after-failure");
        r3d_backend_destroy(backend);
        backend = NULL;
        assert_int_equal(counter.bytes, 0);
        for (GLuint name = 1; name < 30; name++)
            assert_false(glIsTexture(name) || glIsBuffer(name) || glIsShader(name) ||
                         glIsProgram(name));
    }
    r3d_renderer_destroy(renderer);
}

static void a_function_that_the_host_cannot_find_is_named(void **state) {
    open_backend((gles_limits){0}, (r3d_gles_desc){.user = "glScissor"});
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_error error;
    assert_int_equal(r3d_render(renderer, &(r3d_scene){.camera.eye.z = 1}, backend, &error),
                     R3D_ERROR_BACKEND);
    assert_contains(error.message, "glScissor");
    assert_null(r3d_gles_backend(&(r3d_gles_desc){0}, &error));
    assert_contains(error.message, "get_proc_address");
    r3d_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_order_scenes_look_as_the_memory_backend_draws_them,
                                  tear_down),
        cmocka_unit_test_teardown(well_known_models_look_as_the_memory_backend_draws_them,
                                  tear_down),
        cmocka_unit_test_teardown(each_layer_of_a_physical_material_mirrors_a_panorama, tear_down),
        cmocka_unit_test_teardown(a_close_view_has_cascades_of_shadows_from_each_light, tear_down),
        cmocka_unit_test_teardown(with_only_mediump_the_environment_is_still_lit_at_each_pixel,
                                  tear_down),
        cmocka_unit_test_teardown(a_texture_of_any_size_repeats_and_has_mip_levels, tear_down),
        cmocka_unit_test_teardown(a_mesh_may_have_more_vertices_than_an_index_counts, tear_down),
        cmocka_unit_test_teardown(maps_that_get_no_unit_count_as_their_mean, tear_down),
        cmocka_unit_test_teardown(
            a_frame_in_the_studio_takes_few_draws_and_uploads_its_texture_once, tear_down),
        cmocka_unit_test_teardown(the_cache_drops_the_textures_that_were_used_longest_ago,
                                  tear_down),
        cmocka_unit_test_teardown(the_hosts_state_neither_spoils_the_picture_nor_changes,
                                  tear_down),
        cmocka_unit_test_teardown(it_draws_only_in_the_viewport_and_an_overlay_keeps_what_was_there,
                                  tear_down),
        cmocka_unit_test_teardown(it_comes_back_in_a_new_context_and_harms_nothing_there,
                                  tear_down),
        cmocka_unit_test_teardown(each_failed_allocation_is_an_error_and_nothing_is_left_behind,
                                  tear_down),
        cmocka_unit_test_teardown(a_function_that_the_host_cannot_find_is_named, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

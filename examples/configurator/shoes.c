#include "shoes.h"

#include <string.h>

extern const r3d_mesh_desc shoe_desc; /* written by shoe.py, in centimetres */

const char *const side_names[] = {"left", "right", "both"};
const char *const part_names[] = {"sole", "upper", "toe", "heel", "tongue", "laces"};
const char *const finish_names[] = {"cloth", "leather", "rubber"};

static const struct {
    const char *name;
    part_style style;
    int belongs_to;
} trim[TRIM_COUNT] = {{"tread", {0xb9834a, RUBBER}, SOLE},
                      {"lining", {0xe6dfd0, CLOTH}, UPPER},
                      {"stitches", {0xe9e2d2, RUBBER}, UPPER},
                      {"eyelets", {0xd8c9a0, RUBBER}, LACES}};

static r3d_mat4 placement(int side) {
    const bool left = side == LEFT;
    const r3d_mat4 mirror = r3d_mat4_scaling((r3d_vec3){1, 1, left ? -1 : 1});
    const r3d_mat4 turn = r3d_mat4_rotation((r3d_vec3){0, 1, 0}, r3d_radians(left ? 3 : -3));
    const r3d_mat4 step = r3d_mat4_translation(left ? (r3d_vec3){0, 0, -7} : (r3d_vec3){0, 0, 7});
    return r3d_mat4_mul(step, r3d_mat4_mul(turn, mirror));
}

void shoes_restyle(shoes *s, int side, int part, const uint32_t *color, const int *finish) {
    for (int i = 0; i < SIDE_COUNT; i++) {
        part_style *style = &s->styles[i][part];
        if (side == BOTH || side == i)
            *style = (part_style){color ? *color : style->color, finish ? *finish : style->finish};
    }
}

r3d_material shoes_material(const shoes *s, part_style choice) {
    const r3d_color color = r3d_color_hex(choice.color);
    if (choice.finish == CLOTH)
        return r3d_pattern_material(s->cloth, color, R3D_PATTERN_CELLS * 0.21f);
    if (choice.finish == LEATHER)
        return r3d_pattern_material(s->leather, color, R3D_PATTERN_CELLS * 0.31f);
    r3d_material rubber = r3d_material_default();
    rubber.diffuse = color;
    rubber.specular = (r3d_color){0.14f, 0.14f, 0.14f};
    rubber.shininess = 14;
    return rubber;
}

static r3d_override override_of(const shoes *s, const char *part, part_style choice) {
    r3d_material material = shoes_material(s, choice);
    if (strcmp(part, "laces") == 0 || strcmp(part, "lining") == 0)
        material.tile_size /= 2.5f; /* a finer weave */
    return (r3d_override){r3d_mesh_find_part(s->shoe, part), R3D_ANY, material};
}

static r3d_scene scene_of(showpiece *shown) {
    shoes *s = (shoes *)shown;
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int i = 0; i < PART_COUNT; i++)
            s->overrides[side][i] = override_of(s, part_names[i], s->styles[side][i]);
        for (int i = 0; i < TRIM_COUNT; i++)
            s->overrides[side][PART_COUNT + i] = override_of(s, trim[i].name, trim[i].style);
    }
    return showpiece_in_studio(shown, s->objects, SIDE_COUNT);
}

static void fit(showpiece *shown, double aspect) {
    const r3d_scene scene = scene_of(shown);
    shown->camera = r3d_camera_fit(&scene, aspect);
    shown->camera.height *= 1.06; /* room for the shadows */
}

bool shoes_pick(shoes *s, int width, int height, int x, int y, shoe_hit *found) {
    /* A click on a stitch is meant for what is beneath. */
    bool hidden[PART_COUNT + TRIM_COUNT] = {false};
    hidden[r3d_mesh_find_part(s->shoe, "stitches")] = true;
    r3d_object bare[SIDE_COUNT] = {s->objects[LEFT], s->objects[RIGHT]};
    bare[LEFT].hidden_parts = bare[RIGHT].hidden_parts = hidden;
    r3d_scene scene = scene_of(&s->shown);
    scene.objects = bare;

    r3d_hit hit;
    if (r3d_pick(&scene, (uint32_t)width, (uint32_t)height, x + 0.5, y + 0.5, &hit, NULL) ||
        !hit.found)
        return false;
    *found = (shoe_hit){(int)hit.object, UPPER, hit.position};
    for (int i = 0; i < PART_COUNT + TRIM_COUNT; i++)
        if (s->overrides[hit.object][i].part == hit.part)
            found->part = i < PART_COUNT ? i : trim[i - PART_COUNT].belongs_to;
    return true;
}

bool shoes_open(shoes *s, r3d_error *error) {
    static const part_style first[PART_COUNT] = {
        [SOLE] = {0xf4f1e8, RUBBER},  [UPPER] = {0x2f5d8a, CLOTH},  [TOE] = {0xa8643a, LEATHER},
        [HEEL] = {0xa8643a, LEATHER}, [TONGUE] = {0x2f5d8a, CLOTH}, [LACES] = {0xf4f1e8, CLOTH}};
    *s = (shoes){.shown = {"shoes",
                           {.eye = {0.72, 0.62, 1}, .up.y = 1, .projection = R3D_ORTHOGRAPHIC},
                           scene_of,
                           fit}};
    s->shoe = r3d_mesh_create(&shoe_desc, error);
    s->cloth = s->shoe ? r3d_pattern_create(R3D_PATTERN_CLOTH, NULL, error) : NULL;
    s->leather = s->cloth ? r3d_pattern_create(R3D_PATTERN_LEATHER, NULL, error) : NULL;
    if (!s->leather)
        return false;
    for (int side = 0; side < SIDE_COUNT; side++) {
        memcpy(s->styles[side], first, sizeof first);
        s->objects[side] = (r3d_object){.mesh = s->shoe,
                                        .world = placement(side),
                                        .overrides = s->overrides[side],
                                        .override_count = PART_COUNT + TRIM_COUNT};
    }
    return true;
}

void shoes_close(shoes *s) {
    r3d_mesh_destroy(s->shoe);
    r3d_pattern_destroy(s->cloth);
    r3d_pattern_destroy(s->leather);
}

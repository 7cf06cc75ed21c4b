/* Ten thousand boxes and a hundred thousand, as objects, parts or nodes. Either crowd covers the
 * same ground. llvmpipe draws it as one mesh in one call, which favours llvmpipe. */
#include "scale.h"

#include <stdio.h>
#include <stdlib.h>

enum { FEW = 10000, CORNERS = 24, INDICES = 36, SHARED_COLORS = 200, QUERIES = 5 };

typedef enum crowd_form { AS_OBJECTS, AS_PARTS, AS_NODES } crowd_form;

typedef struct crowd_kind {
    const char *name;
    crowd_form form;
    uint32_t colors; /* how many, of which 0 is one for each box */
    bool overrides;  /* they come by overrides, and every tenth part is hidden */
} crowd_kind;

static const crowd_kind kinds[] = {
    {"objects", AS_OBJECTS, 1, false}, {"shared", AS_OBJECTS, SHARED_COLORS, true},
    {"tinted", AS_OBJECTS, 0, true},   {"parts", AS_PARTS, 1, false},
    {"materials", AS_PARTS, 0, false}, {"overrides", AS_PARTS, 0, true},
    {"nodes", AS_NODES, 1, false},
};

static r3d_mat4 place_of(uint32_t box, uint32_t count) {
    const uint32_t side = (uint32_t)ceil(sqrt(count)), column = box % side, row = box / side;
    const double step = 30.0 / side, size = 0.3 * step;
    const r3d_vec3 at = {step * column - 15, sin(box) * step - 2, step * row - 15};
    return r3d_mat4_mul(
        r3d_mat4_mul(r3d_mat4_translation(at), r3d_mat4_rotation((r3d_vec3){0.3, 1, 0.2}, box)),
        r3d_mat4_scaling((r3d_vec3){size, size, size}));
}

static r3d_material material_of(uint32_t box) {
    r3d_material material = r3d_material_default();
    material.diffuse = r3d_color_hex(box * 0x9E3779u | 0x404040);
    return material;
}

/* A crowd's boxes where they stand; or with a count of 1, the box that they are copies of. */
static model boxes_of(uint32_t count) {
    model all = {.positions = must_resize(NULL, count * sizeof(float[3 * CORNERS])),
                 .normals = must_resize(NULL, count * sizeof(float[3 * CORNERS])),
                 .indices = must_resize(NULL, count * sizeof(uint32_t[INDICES])),
                 .material = material_of(0)};
    for (uint32_t box = 0; box < count; box++) {
        const r3d_mat4 place = count > 1 ? place_of(box, count) : r3d_mat4_identity();
        for (uint32_t i = 0; i < INDICES; i++)
            all.indices[all.index_count++] =
                all.vertex_count + i / 6 * 4 + (const uint32_t[]){0, 1, 3, 0, 3, 2}[i % 6];
        for (uint32_t i = 0; i < CORNERS; i++) {
            const uint32_t axis = i / 8;
            double n[3] = {0}, p[3];
            p[axis] = n[axis] = i & 4 ? 1 : -1;
            p[(axis + 1) % 3] = i & 1 ? n[axis] : -n[axis];
            p[(axis + 2) % 3] = i & 2 ? 1 : -1;
            const r3d_vec3 at = r3d_mat4_point(place, (r3d_vec3){p[0], p[1], p[2]});
            const r3d_vec3 normal =
                r3d_vec3_normalize(r3d_mat4_direction(place, (r3d_vec3){n[0], n[1], n[2]}));
            const size_t first = 3 * (size_t)all.vertex_count++;
            memcpy(all.positions + first, (float[]){(float)at.x, (float)at.y, (float)at.z}, 12);
            memcpy(all.normals + first,
                   (float[]){(float)normal.x, (float)normal.y, (float)normal.z}, 12);
        }
    }
    return all;
}

static FILE *create(const char *folder, const char *name, const char *extension) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    FILE *file = fopen(path, "w");
    if (!file)
        die("cannot write %s", path);
    return file;
}

void write_crowd(const char *folder, const char *name, uint32_t count) {
    model all = boxes_of(count);
    FILE *obj = create(folder, name, "obj"), *mtl = create(folder, name, "mtl");
    fprintf(obj, "mtllib %s.mtl\n", name);
    for (uint32_t box = 0; box < count; box++) {
        const r3d_color color = material_of(box).diffuse;
        fprintf(mtl, "newmtl m%u\nKd %.3f %.3f %.3f\n", box, color.r, color.g, color.b);
        fprintf(obj, "o box%u\nusemtl m%u\n", box, box);
        /* The two sides across x have all eight corners. */
        const float *p = all.positions + 3 * (size_t)CORNERS * box;
        for (uint32_t i = 0; i < 8; i++, p += 3)
            fprintf(obj, "v %.4f %.4f %.4f\n", p[0], p[1], p[2]);
        fputs("f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -6 -1 -3\nf -7 -4 -2 -5\nf -8 -3 -4 -7\n"
              "f -6 -5 -2 -1\n",
              obj);
    }
    if (fclose(obj) | fclose(mtl))
        die("cannot write %s/%s", folder, name);
    model_free(&all);
}

typedef struct crowd {
    r3d_mesh *mesh;
    r3d_object *objects;
    uint32_t object_count;
    r3d_override *overrides;
    bool *hidden;
    double create_ms;
} crowd;

static void make_mesh(crowd *self, const crowd_kind *kind, uint32_t count) {
    const uint32_t boxes = kind->form == AS_PARTS ? count : 1;
    const uint32_t colors = kind->colors || kind->overrides ? 1 : count;
    model source = boxes_of(boxes);
    char(*names)[16] = must_resize(NULL, count * sizeof *names);
    r3d_mesh_section *sections = must_resize(NULL, count * sizeof *sections);
    r3d_mesh_node *nodes = must_resize(NULL, count * sizeof *nodes);
    r3d_material *materials = must_resize(NULL, count * sizeof *materials);
    for (uint32_t i = 0; i < count; i++) {
        (void)snprintf(names[i], sizeof *names, "box%u", i);
        sections[i] = (r3d_mesh_section){INDICES, 3, i % colors, names[i]};
        nodes[i] = (r3d_mesh_node){.part = names[i], .matrix = place_of(i, count)};
        materials[i] = material_of(i);
    }
    const r3d_mesh_desc desc = {.vertex_count = source.vertex_count,
                                .positions = source.positions,
                                .normals = source.normals,
                                .index_count = source.index_count,
                                .indices = source.indices,
                                .section_count = boxes,
                                .sections = sections,
                                .material_count = colors,
                                .materials = materials,
                                .node_count = kind->form == AS_NODES ? count : 0,
                                .nodes = nodes};
    r3d_error error;
    const double start = now_ms();
    self->mesh = r3d_mesh_create(&desc, &error);
    self->create_ms = now_ms() - start;
    if (!self->mesh)
        die("%s", error.message);
    free(names);
    free(sections);
    free(nodes);
    free(materials);
    model_free(&source);
}

static crowd crowd_of(const crowd_kind *kind, uint32_t count) {
    const bool apart = kind->form == AS_OBJECTS;
    crowd self = {.objects = must_resize(NULL, count * sizeof *self.objects),
                  .object_count = apart ? count : 1,
                  .overrides = must_resize(NULL, count * sizeof *self.overrides),
                  .hidden = must_resize(NULL, count * sizeof *self.hidden)};
    make_mesh(&self, kind, count);
    for (uint32_t i = 0; i < count; i++) {
        self.overrides[i] = (r3d_override){apart ? R3D_ANY : i, R3D_ANY, material_of(i)};
        self.hidden[i] = kind->overrides && i % 10 == 0;
        self.objects[i] =
            (r3d_object){.mesh = self.mesh,
                         .world = place_of(i, count),
                         .overrides = &self.overrides[kind->colors ? i % kind->colors : i],
                         .override_count = kind->overrides};
    }
    if (!apart)
        self.objects[0] = (r3d_object){.mesh = self.mesh,
                                       .overrides = self.overrides,
                                       .override_count = kind->overrides ? count : 0,
                                       .hidden_parts = self.hidden};
    return self;
}

static void crowd_free(crowd *self) {
    r3d_mesh_destroy(self->mesh);
    free(self->objects);
    free(self->overrides);
    free(self->hidden);
}

typedef struct crowd_times {
    double frame, peer, setup; /* the last is the frame's stages but for transform and draw */
    double fit, pick, create;
} crowd_times;

static void time_queries(const contender *ours, crowd_times *times) {
    const uint32_t width = ours->options.width, height = ours->options.height;
    double fits[QUERIES], picks[QUERIES];
    for (uint32_t i = 0; i < QUERIES; i++) {
        r3d_hit hit;
        r3d_error error;
        const double start = now_ms();
        (void)r3d_camera_fit(&ours->shown.scene, 1 + i / 4.0);
        fits[i] = now_ms() - start;
        if (r3d_pick(&ours->shown.scene, width, height, width * (i + 3) / 10.0, height / 2.0, &hit,
                     &error))
            die("%s", error.message);
        picks[i] = now_ms() - start - fits[i];
    }
    times->fit = median(fits, QUERIES);
    times->pick = median(picks, QUERIES);
}

static crowd_times time_crowd(const settings *setup, const crowd_kind *kind, uint32_t count) {
    crowd all = crowd_of(kind, count);
    contender pair[2];
    contender_start(&pair[0], setup, "herd", all.mesh, "");
    contender_start(&pair[1], setup, "herd", all.mesh, "peer");
    pair[0].shown.scene.objects = all.objects;
    pair[0].shown.scene.object_count = all.object_count;
    model merged = boxes_of(count);
    start_peer_like(&pair[0]);
    peer_load(&merged, &pair[0].shown.scene);
    peer_resize(pair[0].options.width, pair[0].options.height, pair[0].options.samples);
    model_free(&merged);
    race(pair, 2);
    const r3d_stats last = r3d_renderer_stats(pair[0].renderer);
    crowd_times times = {.frame = pair[0].ms,
                         .peer = pair[1].ms,
                         .setup = last.prepare_ms + last.order_ms + last.adapt_ms,
                         .create = all.create_ms};
    time_queries(&pair[0], &times);
    printf("%-9s %7u %8.2f %11.2f %6.1f %9.2f %8.2f %8.2f %9.2f\n", kind->name, count, times.frame,
           times.peer, times.peer / times.frame, times.setup, times.fit, times.pick, times.create);
    (void)fflush(stdout);
    contender_finish(&pair[0]);
    contender_finish(&pair[1]);
    crowd_free(&all);
    return times;
}

void report_crowds(const settings *setup) {
    for (size_t i = 0, shown = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!is_wanted(setup, kinds[i].name) && !is_wanted(setup, "crowds"))
            continue;
        if (!shown++)
            puts("crowd       boxes   r3d ms llvmpipe ms  ratio  setup ms   fit ms  pick ms "
                 "create ms");
        const crowd_times few = time_crowd(setup, &kinds[i], FEW);
        const crowd_times many = time_crowd(setup, &kinds[i], 10 * FEW);
        printf("%-9s %7s %7.1fx %10.1fx %6s %8.1fx %7.1fx %7.1fx %8.1fx\n", "", "growth",
               many.frame / few.frame, many.peer / few.peer, "", many.setup / few.setup,
               many.fit / few.fit, many.pick / few.pick, many.create / few.create);
    }
}

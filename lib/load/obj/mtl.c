/* The statements of an MTL file. */
#include "load/obj/mtl.h"

#include "base/text.h"
#include "load/lines.h"

typedef struct mtl_reader {
    r3d_stream stream;
    r3d_catalog *catalog;
    uint32_t library;
    bool is_linear; /* its colours are amounts of light, and no display values */
    r3d_definition *current;
    r3d_definition ignored; /* takes what comes before the first name, or under a repeated one */
} mtl_reader;

static bool begin_material(mtl_reader *r) {
    r3d_task *task = &r->stream.loader->task;
    r3d_catalog *catalog = r->catalog;
    const r3d_word name = r3d_scan_rest(&r->stream.scanner);
    const uint32_t known = catalog->names.count;
    if (!r3d_task_reserve(task, &catalog->definitions, (size_t)known + 1, sizeof *r->current))
        return false;
    const uint32_t index = r3d_names_add(task->heap, &catalog->names, name.text, name.length);
    if (index == R3D_NONE)
        return r3d_task_out_of_memory(task);
    r->current = index == known ? &catalog->definitions[index] : &r->ignored;
    *r->current = (r3d_definition){
        .material = r3d_material_default(), .library = r->library, .line = r->stream.scanner.line};
    return true;
}

/* Reads one number, or up to `most`. Returns how many, or 0 with a warning if one is bad. */
static uint32_t read_numbers(mtl_reader *r, r3d_word keyword, float *numbers, uint32_t most) {
    uint32_t count = 0;
    r3d_word word = r3d_scan_word(&r->stream.scanner);
    if (r3d_word_is_among(word, "xyz -halo"))
        word = r3d_scan_word(&r->stream.scanner);
    for (; count < most && word.length; word = r3d_scan_word(&r->stream.scanner)) {
        const double number = r3d_stream_number(&r->stream, word);
        if (!(fabs(number) <= 1e30))
            break;
        numbers[count++] = number > 0 ? (float)number : 0;
    }
    if (count == most || (count == 1 && !word.length))
        return count;
    r3d_forgive(r->stream.loader, r3d_stream_place(&r->stream), NULL,
                "'%.*s' lacks its numbers, and is left out", R3D_SHOW(keyword));
    return 0;
}

static bool read_color(mtl_reader *r, r3d_word keyword, r3d_color *color) {
    float n[3];
    const uint32_t count = read_numbers(r, keyword, n, 3);
    if (count)
        *color = count == 3 ? (r3d_color){n[0], n[1], n[2]} : (r3d_color){n[0], n[0], n[0]};
    return count > 0;
}

/* sRGB's curve, by square roots alone, since pow's last bits differ between systems. */
static float encode_srgb(float linear) {
    const double x = linear;
    if (x <= 0.0031308)
        return (float)(12.92 * x);
    double cube_root = 1;
    for (uint32_t i = 0; i < 20; i++)
        cube_root = sqrt(sqrt(x * cube_root));
    return (float)(1.055 * cube_root * sqrt(sqrt(cube_root)) - 0.055);
}

static bool read_display_color(mtl_reader *r, r3d_word keyword, r3d_color *c) {
    if (!read_color(r, keyword, c))
        return false;
    if (!r3d_word_is(keyword, "ke") && (c->r > 16 || c->g > 16 || c->b > 16)) {
        *c = (r3d_color){c->r / 255, c->g / 255, c->b / 255};
        if (r3d_word_is(keyword, "kd"))
            r3d_forgive(r->stream.loader, r3d_stream_place(&r->stream), NULL,
                        "Kd is far above 1, so it was read as running to 255");
    } else if (r->is_linear) {
        *c = (r3d_color){encode_srgb(c->r), encode_srgb(c->g), encode_srgb(c->b)};
    }
    return true;
}

static void read_scalar(mtl_reader *r, r3d_word keyword) {
    r3d_definition *definition = r->current;
    r3d_material *material = &definition->material;
    float value;
    if (!read_numbers(r, keyword, &value, 1))
        return;
    if (r3d_word_is(keyword, "ns")) {
        material->shininess = value;
    } else if (r3d_word_is(keyword, "illum")) {
        definition->is_matt = value < 2;
    } else if (r3d_word_is(keyword, "d")) {
        material->transparency = value < 1 ? 1 - value : 0;
        definition->has_dissolve = true;
    } else if (!definition->has_dissolve) {
        /* Some exporters write Tr 1 for opaque, and nobody means a material to be invisible. */
        material->transparency = value < 1 ? value : 0;
    }
}

/* Reads up to `most` numbers, but never the line's last word, which is the file's name. */
static void read_option_numbers(mtl_reader *r, float *numbers, uint32_t kept, uint32_t most) {
    for (uint32_t i = 0; i < most; i++) {
        r3d_scanner ahead = r->stream.scanner;
        const double number = r3d_word_number(&ahead, r3d_scan_word(&ahead));
        if (!(fabs(number) <= 1e30) || !r3d_scan_word(&ahead).length)
            return;
        r3d_stream_number(&r->stream, r3d_scan_word(&r->stream.scanner));
        if (i < kept)
            numbers[i] = (float)number;
    }
}

static char channel_of(r3d_word word) {
    const char letter = r3d_text_lower(*word.text);
    return letter && strchr("rgbml", letter) ? letter : '\0';
}

/* Returns false, having read nothing, if the next word is no option. */
static bool read_option(mtl_reader *r, r3d_mtl_map *map) {
    r3d_scanner *scanner = &r->stream.scanner;
    const r3d_scanner before = *scanner;
    const r3d_word option = r3d_scan_word(scanner);
    if (r3d_word_is(option, "-s"))
        read_option_numbers(r, map->scale, 2, 3);
    else if (r3d_word_is(option, "-o"))
        read_option_numbers(r, map->offset, 2, 3);
    else if (r3d_word_is_among(option, "-t -mm -bm -boost -texres"))
        read_option_numbers(r, NULL, 0,
                            r3d_word_is(option, "-t")    ? 3
                            : r3d_word_is(option, "-mm") ? 2
                                                         : 1);
    else if (r3d_word_is(option, "-clamp"))
        map->clamp = r3d_word_is_among(r3d_scan_word(scanner), "on 1 true");
    else if (r3d_word_is(option, "-imfchan"))
        map->channel = channel_of(r3d_scan_word(scanner));
    else if (r3d_word_is_among(option, "-blendu -blendv -cc -type -colorspace"))
        r3d_scan_word(scanner);
    else
        *scanner = before;
    return scanner->at != before.at;
}

static bool read_map(mtl_reader *r, r3d_mtl_map *map) {
    r3d_task *task = &r->stream.loader->task;
    *map = (r3d_mtl_map){.line = r->stream.scanner.line, .scale = {1, 1}};
    while (read_option(r, map)) {
    }
    const r3d_word name = r3d_scan_rest(&r->stream.scanner);
    /* Blender writes "." for an image that was never saved. */
    if (!name.length || r3d_word_is(name, "."))
        return true;
    map->name = r3d_names_add(task->heap, &r->catalog->map_names, name.text, name.length) + 1;
    const uint32_t mention[] = {r->library, map->name};
    return (map->name && r3d_names_add(task->heap, &r->catalog->mentions, mention,
                                       sizeof mention) != R3D_NONE) ||
           r3d_task_out_of_memory(task);
}

static void read_statement(mtl_reader *r, r3d_word keyword) {
    r3d_definition *definition = r->current;
    r3d_material *material = &definition->material;
    if (r3d_word_is(keyword, "newmtl"))
        begin_material(r);
    else if (r3d_word_is(keyword, "kd"))
        definition->has_diffuse |= read_display_color(r, keyword, &material->diffuse);
    else if (r3d_word_is(keyword, "ka"))
        definition->has_ambient |= read_display_color(r, keyword, &material->ambient);
    else if (r3d_word_is(keyword, "ks"))
        read_color(r, keyword, &material->specular);
    else if (r3d_word_is(keyword, "ke"))
        read_display_color(r, keyword, &material->emission);
    else if (r3d_word_is_among(keyword, "ns illum d tr"))
        read_scalar(r, keyword);
    else if (r3d_word_is(keyword, "map_kd"))
        read_map(r, &definition->diffuse_map);
    else if (r3d_word_is(keyword, "map_ka"))
        read_map(r, &definition->ambient_map);
    else if (r3d_word_is_among(keyword, "map_ke map_emissive"))
        read_map(r, &definition->emission_map);
    else if (r3d_word_is_among(keyword, "map_d map_opacity"))
        read_map(r, &definition->alpha_map);
    else if (r3d_text_starts(keyword.text, "map_") ||
             r3d_word_is_among(keyword, "bump norm disp decal refl"))
        read_map(r, &r->ignored.diffuse_map);
}

/* Its first comment is as "# Blender 4.2.0 MTL File: 'name'". Versions before 2.5, which had no
 * linear colours, say "Blender3D". */
static bool is_from_blender(const char *head) {
    head += strspn(head, " \t\r\n");
    if (*head != '#')
        return false;
    head += strspn(head, "# \t");
    const char *kind = strstr(head, "MTL");
    return r3d_text_starts(head, "Blender ") && kind && kind < head + strcspn(head, "\r\n");
}

bool r3d_read_mtl(r3d_loader *loader, r3d_catalog *catalog, const r3d_input *input,
                  const char *head, uint32_t library, const char *shown) {
    mtl_reader r = {.stream = {.loader = loader, .input = input, .file = shown},
                    .catalog = catalog,
                    .library = library,
                    .is_linear = is_from_blender(head)};
    r.current = &r.ignored;
    for (r3d_word keyword; (keyword = r3d_stream_word(&r.stream)).length;) {
        read_statement(&r, keyword);
        r3d_scan_next_line(&r.stream.scanner);
    }
    return r3d_stream_finish(&r.stream);
}

#include "load/obj/mtl.h"

#include "base/file_kind.h"
#include "base/text.h"
#include "image/srgb.h"
#include "load/detect.h"
#include "load/intern.h"
#include "load/word_stream.h"

#include <stdio.h>

const r3d_mtl_statement r3d_mtl_statements[R3D_MTL_MAPS] = {
    [R3D_MAP_KD] = {"map_kd", R3D_SLOT_COLOR},
    [R3D_MAP_D] = {"map_d map_opacity", R3D_SLOT_MASK},
    [R3D_MAP_KA] = {"map_ka", R3D_SLOT_COUNT},
    [R3D_MAP_KE] = {"map_ke map_emissive", R3D_SLOT_EMISSION},
    [R3D_MAP_NORM] = {"norm map_norm map_normal map_kn", R3D_SLOT_NORMAL},
    [R3D_MAP_BUMP] = {"bump map_bump", R3D_SLOT_NORMAL},
    [R3D_MAP_PR] = {"map_pr", R3D_SLOT_ROUGHNESS},
    [R3D_MAP_PM] = {"map_pm", R3D_SLOT_METAL},
};

typedef struct mtl_reader {
    r3d_word_stream stream;
    r3d_mtl_set *set;
    const char *library;
    bool is_linear; /* its colours are amounts of light, and no display values */
    r3d_mtl_material *current;
    r3d_mtl_material ignored; /* takes what comes before the first name, or under a repeated one */
} mtl_reader;

static void begin_material(mtl_reader *r) {
    r3d_mtl_set *set = r->set;
    const r3d_word name = r3d_scan_rest(&r->stream.scanner);
    const uint32_t known = set->names.count;
    const r3d_mtl_material definition = {
        .material = r3d_material_default(), .library = r->library, .line = r->stream.scanner.line};
    const uint32_t index = r3d_intern(&r->stream.loader->task, &set->names, name.text, name.length,
                                      &set->materials, &definition, sizeof definition);
    r->current = index == known ? &set->materials[index] : &r->ignored;
}

/* Reads one number, or up to `most`. Returns how many, or 0 with a warning if one is bad. */
static uint32_t read_numbers(mtl_reader *r, r3d_word keyword, float *numbers, uint32_t most) {
    uint32_t count = 0;
    r3d_word word = r3d_scan_word(&r->stream.scanner);
    if (r3d_word_is_any(word, "xyz -halo"))
        word = r3d_scan_word(&r->stream.scanner);
    for (; count < most && word.length; word = r3d_scan_word(&r->stream.scanner)) {
        const double number = r3d_stream_number(&r->stream, word);
        if (!(fabs(number) <= 1e30))
            break;
        numbers[count++] = number > 0 ? (float)number : 0;
    }
    if (count == most || (count == 1 && !word.length))
        return count;
    r3d_warn(r->stream.loader, r3d_stream_location(&r->stream), NULL,
             "'%.*s' lacks its numbers, and is left out", R3D_WORD_ARGS(keyword));
    return 0;
}

static bool read_color(mtl_reader *r, r3d_word keyword, r3d_color *color) {
    float n[3];
    const uint32_t count = read_numbers(r, keyword, n, 3);
    if (count)
        *color = count == 3 ? (r3d_color){n[0], n[1], n[2]} : (r3d_color){n[0], n[0], n[0]};
    return count > 0;
}

static bool read_display_color(mtl_reader *r, r3d_word keyword, r3d_color *c) {
    if (!read_color(r, keyword, c))
        return false;
    if (!r3d_word_is(keyword, "ke") && (c->r > 16 || c->g > 16 || c->b > 16)) {
        *c = (r3d_color){c->r / 255, c->g / 255, c->b / 255};
        if (r3d_word_is(keyword, "kd"))
            r3d_warn(r->stream.loader, r3d_stream_location(&r->stream), NULL,
                     "Kd is far above 1, so it was read as running to 255");
    } else if (r->is_linear) {
        *c = r3d_display_color(*c);
    }
    return true;
}

static void read_scalar(mtl_reader *r, r3d_word keyword) {
    r3d_mtl_material *definition = r->current;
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

/* The statements that Blender and others add to MTL. */
static void read_physical(mtl_reader *r, r3d_word keyword) {
    r3d_material *material = &r->current->material;
    r3d_physical *physical = &material->physical;
    float value;
    if (!read_numbers(r, keyword, &value, 1))
        return;
    if (r3d_word_is_any(keyword, "pr pm"))
        material->kind = R3D_MATERIAL_PHYSICAL;
    r->current->has_roughness |= r3d_word_is(keyword, "pr");
    *(r3d_word_is(keyword, "pr")   ? &physical->roughness
      : r3d_word_is(keyword, "pm") ? &physical->metal
      : r3d_word_is(keyword, "pc") ? &physical->clearcoat
                                   : &physical->clearcoat_roughness) = value;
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
        read_option_numbers(r, map->options.uv_scale, 2, 3);
    else if (r3d_word_is(option, "-o"))
        read_option_numbers(r, map->options.uv_offset, 2, 3);
    else if (r3d_word_is(option, "-bm"))
        read_option_numbers(r, &map->bump_scale, 1, 1);
    else if (r3d_word_is_any(option, "-t -mm -boost -texres"))
        read_option_numbers(r, NULL, 0,
                            r3d_word_is(option, "-t")    ? 3
                            : r3d_word_is(option, "-mm") ? 2
                                                         : 1);
    else if (r3d_word_is(option, "-clamp"))
        map->options.clamp = r3d_word_is_any(r3d_scan_word(scanner), "on 1 true");
    else if (r3d_word_is(option, "-imfchan"))
        map->channel = channel_of(r3d_scan_word(scanner));
    else if (r3d_word_is_any(option, "-blendu -blendv -cc -type -colorspace"))
        r3d_scan_word(scanner);
    else
        *scanner = before;
    return scanner->at != before.at;
}

static void read_map(mtl_reader *r, r3d_word keyword) {
    uint32_t kind = 0;
    while (kind < R3D_MTL_MAPS && !r3d_word_is_any(keyword, r3d_mtl_statements[kind].keywords))
        kind++;
    r3d_mtl_map *map = kind < R3D_MTL_MAPS ? &r->current->maps[kind] : r->ignored.maps;
    *map =
        (r3d_mtl_map){.options.uv_scale = {1, 1}, .line = r->stream.scanner.line, .bump_scale = 1};
    while (read_option(r, map)) {
    }
    const r3d_word name = r3d_scan_rest(&r->stream.scanner);
    /* Blender writes "." for an image that was never saved. */
    if (!name.length || r3d_word_is(name, "."))
        map->line = 0;
    else
        map->reference = r3d_image_set_add(&r->set->images, r->library, name.text, name.length);
}

static void read_statement(mtl_reader *r, r3d_word keyword) {
    r3d_mtl_material *definition = r->current;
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
        definition->has_emission |= read_display_color(r, keyword, &material->emission);
    else if (r3d_word_is_any(keyword, "ns illum d tr"))
        read_scalar(r, keyword);
    else if (r3d_word_is_any(keyword, "pr pm pc pcr"))
        read_physical(r, keyword);
    else if (r3d_text_starts(keyword.text, "map_") ||
             r3d_word_is_any(keyword, "bump norm disp decal refl"))
        read_map(r, keyword);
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

static bool read_head(r3d_loader *loader, r3d_found_file *found, r3d_file_head *head) {
    const char *failure = r3d_input_to_utf8(loader, &found->input);
    failure = failure ? failure : r3d_input_read_head(&found->input, head);
    const char *kind = failure ? NULL : r3d_describe_file(head->text, head->size);
    if (!failure && !kind && r3d_is_binary_data(head->text, head->size < 512 ? head->size : 512))
        kind = "binary data, or UTF-16 with no byte order mark";
    if (failure || kind)
        (void)snprintf(found->failure, sizeof found->failure, "%s %s",
                       failure ? "cannot be read:" : "is", failure ? failure : kind);
    return !failure && !kind;
}

bool r3d_mtl_read(r3d_mtl_set *set, r3d_found_file *found) {
    r3d_loader *loader = set->images.loader;
    const char *path = found->path.text;
    if (r3d_names_find(&set->libraries, path, strlen(path)) != R3D_NONE)
        return true;
    r3d_file_head head;
    if (!read_head(loader, found, &head) ||
        r3d_intern_text(&loader->task, &set->libraries, path) == R3D_NONE)
        return false;
    r3d_path shown;
    mtl_reader r = {.stream = {.loader = loader,
                               .input = &found->input,
                               .file = r3d_display_path(loader, path, &shown)},
                    .set = set,
                    .library = set->libraries.items[set->libraries.count - 1],
                    .is_linear = is_from_blender(head.text)};
    r.current = &r.ignored;
    for (r3d_word keyword; (keyword = r3d_stream_word(&r.stream)).length;) {
        read_statement(&r, keyword);
        r3d_scan_next_line(&r.stream.scanner);
    }
    return r3d_stream_finish(&r.stream);
}

void r3d_mtl_finish(r3d_mtl_set *set) {
    r3d_heap *heap = set->images.loader->task.heap;
    r3d_names_finish(heap, &set->libraries);
    r3d_names_finish(heap, &set->names);
    r3d_heap_free(heap, set->materials);
    r3d_image_set_finish(&set->images);
}

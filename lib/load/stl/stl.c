/* The facets' own normals are often zero or wrong, so none is read. */
#include "load/stl/stl.h"

#include "base/text.h"
#include "load/detect.h"
#include "load/stl/colors.h"
#include "load/word_stream.h"

#include <stdio.h>

/* Sizes, and places within a facet. */
enum { HEADER = 84, FACET = 50, CORNERS = 12, ATTRIBUTE = 48 };

static uint32_t triangles_so_far(const r3d_loader *loader) {
    return r3d_builder_vertex_count(&loader->builder, R3D_POSITIONS) / 3;
}

/* Every three positions are a triangle. */
static bool index_in_order(r3d_loader *loader) {
    loader->builder.options.crease_degrees = R3D_CAD_CREASE;
    if (!triangles_so_far(loader))
        return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                             "the model is empty: it has no facets");
    return r3d_builder_add_elements(&loader->builder, 3, triangles_so_far(loader), NULL, 0);
}

/* Returns room for the corners of more triangles, or NULL. */
static r3d_vec3 *add_corners(r3d_loader *loader, uint64_t triangles) {
    const uint32_t held = triangles_so_far(loader);
    return r3d_builder_check_primitives(&loader->builder, R3D_TRIANGLES, held + triangles)
               ? r3d_builder_add_vertices(&loader->builder, R3D_POSITIONS, 3 * held, 3 * triangles)
               : NULL;
}

/* ---- Binary ---- */

typedef struct binary_reader {
    const r3d_input *input;
    r3d_vec3 *positions;
    uint32_t count;
    r3d_stl_color_scheme scheme;
    uint32_t first_attribute;
    float *colors; /* once this is set, the facets are read again for it */
    r3d_atomic failed, has_nan, attributes_differ;
    const char *failure; /* the first */
} binary_reader;

static double float_at(const uint8_t *bytes) { return r3d_float_of_bits(r3d_little_endian(bytes)); }

static inline r3d_vec3 corner_of(const uint8_t *facet, size_t corner) {
    const uint8_t *at = facet + CORNERS + 12 * corner;
    return (r3d_vec3){float_at(at), float_at(at + 4), float_at(at + 8)};
}

static void decode_positions(binary_reader *r, const uint8_t *facets, size_t first, size_t count) {
    r3d_vec3 *positions = r->positions + 3 * first;
    bool usable = true;
    uint32_t differences = 0;
    for (const uint8_t *facet = facets; facet < facets + count * FACET; facet += FACET) {
        for (size_t k = 0; k < 3; k++)
            usable &= r3d_position_is_usable(*positions++ = corner_of(facet, k));
        differences |= r3d_little_endian_16(facet + ATTRIBUTE) ^ r->first_attribute;
    }
    if (!usable)
        r3d_atomic_swap(&r->has_nan, 1);
    if (differences)
        r3d_atomic_swap(&r->attributes_differ, 1);
}

static void decode_colors(const binary_reader *r, const uint8_t *facets, size_t first,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        const r3d_color color =
            r3d_stl_facet_color(&r->scheme, r3d_little_endian_16(facets + i * FACET + ATTRIBUTE));
        for (size_t k = 0; k < 3; k++)
            memcpy(r->colors + 9 * (first + i) + 3 * k, &color, sizeof color);
    }
}

static void read_facets(void *context, r3d_slice slice) {
    enum { BATCH = 512 };
    binary_reader *r = context;
    uint8_t facets[BATCH * FACET];
    for (size_t first = slice.first, end = slice.end; first < end; first += BATCH) {
        const size_t count = end - first < BATCH ? end - first : BATCH;
        const char *failure =
            r3d_input_read(r->input, HEADER + (uint64_t)first * FACET, facets, count * FACET);
        if (failure) {
            if (!r3d_atomic_swap(&r->failed, 1))
                r->failure = failure;
            return;
        }
        if (r->colors)
            decode_colors(r, facets, first, count);
        else
            decode_positions(r, facets, first, count);
    }
}

static bool read_all_facets(r3d_loader *loader, binary_reader *r, float progress) {
    return r3d_task_run(&loader->task, r->count, R3D_SLICE, read_facets, r, progress) &&
           r3d_check_model_read(loader, r->failure);
}

/* Whether a facet is a triangle of an everyday size, as padding and other data hardly ever are. */
static bool is_plausible(const r3d_input *input, uint64_t index) {
    uint8_t facet[FACET];
    if (r3d_input_read(input, HEADER + index * FACET, facet, FACET))
        return false;
    for (size_t i = 0; i < 9; i++)
        if (!(fabs(float_at(facet + CORNERS + 4 * i)) < 1e10))
            return false;
    return r3d_vec3_length(r3d_vec3_sub(corner_of(facet, 0), corner_of(facet, 1))) > 1e-10;
}

/* A program that writes to a pipe cannot go back to fill in the count, and others get it wrong. */
static bool size_overrides_count(const r3d_loader *loader, const r3d_input *input,
                                 uint32_t claimed) {
    const uint64_t size = input->end - HEADER, held = size / FACET;
    if (size % FACET || !held || claimed == held)
        return false;
    if (claimed < held)
        return claimed == 0 || is_plausible(input, claimed);
    return claimed <= loader->options.limits.max_triangles || is_plausible(input, 0);
}

/* Adds room for the facets, if the file holds as many as it claims or its size can be trusted. */
static bool count_facets(r3d_loader *loader, const r3d_input *input, uint32_t claimed) {
    const r3d_location file = r3d_model_line(loader, 0);
    const uint64_t size = input->end - HEADER, held = size / FACET;
    const uint64_t count = size_overrides_count(loader, input, claimed) ? held : claimed;
    const uint32_t limit = loader->options.limits.max_triangles;
    if (count > held && count > limit)
        return r3d_fail_at(
            loader, R3D_ERROR_LIMIT, file,
            "the file is damaged or no STL: it claims %u triangles, past the limit of "
            "%u (max_triangles), and has room for %u",
            claimed, limit, (uint32_t)held);
    if (count > held)
        return r3d_fail_at(loader, R3D_ERROR_FORMAT, file,
                           "the file is cut short: it has %u of its %u triangles", (uint32_t)held,
                           claimed);
    if (claimed == 0)
        r3d_warn(loader, file, NULL, "the header counts no triangles, so the file's size is used");
    else if (count != claimed)
        r3d_warn(loader, file, NULL, "the header counts %u triangles, but the file holds %llu%s",
                 claimed, (unsigned long long)count,
                 count < claimed ? ", so it may be cut short" : "");
    else if (size != count * FACET)
        r3d_warn(loader, file, NULL, "%llu bytes after the last triangle are left out",
                 (unsigned long long)(size - count * FACET));
    return !loader->task.error.code && add_corners(loader, count);
}

/* A model of one colour has it in its material, and another at its vertices. */
static bool read_colors(r3d_loader *loader, binary_reader *r) {
    r3d_color *diffuse = &loader->mesh->materials[0].diffuse;
    if (!r3d_atomic_load(&r->attributes_differ)) {
        *diffuse = r3d_stl_model_color(&r->scheme, r->first_attribute);
        return true;
    }
    r->colors = r3d_builder_add_vertices(&loader->builder, R3D_COLORS, 0, 3 * (uint64_t)r->count);
    if (!r->colors || !read_all_facets(loader, r, 0.15f))
        return false;
    /* The attributes may be numbers of some other kind. */
    const size_t size = 3 * sizeof(float) * (3 * (size_t)r->count - 1);
    const bool differ = memcmp(r->colors, r->colors + 3, size) != 0;
    *diffuse = differ ? (r3d_color){1, 1, 1} : r3d_stl_facet_color(&r->scheme, r->first_attribute);
    if (!differ)
        r3d_builder_remove_vertices(&loader->builder, R3D_COLORS);
    return true;
}

static r3d_match test_binary(const r3d_file_head *head, bool is_expected) {
    const int64_t excess = r3d_stl_excess_size(head);
    if (excess && !is_expected && !r3d_text_starts(head->text, "solid"))
        return R3D_MATCH_NONE;
    /* Some programs leave a few bytes more. */
    const bool has_facets = r3d_little_endian(head->text + R3D_STL_TITLE) > 0;
    return !excess || (has_facets && excess > 0 && excess < 1024) ? R3D_MATCH_SURE
                                                                  : R3D_MATCH_POSSIBLE;
}

static bool read_binary(r3d_loader *loader, const r3d_input *input) {
    uint8_t start[HEADER + FACET] = {0};
    if (input->end < HEADER)
        return r3d_fail_at(loader, R3D_ERROR_FORMAT, r3d_model_line(loader, 0),
                           "the file is cut short in its STL header");
    const size_t size = input->end < sizeof start ? HEADER : sizeof start;
    if (!r3d_check_model_read(loader, r3d_input_read(input, 0, start, size)) ||
        !count_facets(loader, input, r3d_little_endian(start + R3D_STL_TITLE)))
        return false;
    binary_reader r = {.input = input,
                       .positions = r3d_builder_vertices(&loader->builder, R3D_POSITIONS, 0),
                       .count = triangles_so_far(loader),
                       .scheme = r3d_stl_read_color_scheme(start),
                       .first_attribute = r3d_little_endian_16(start + HEADER + ATTRIBUTE)};
    return read_all_facets(loader, &r, 0.1f) &&
           (!r3d_atomic_load(&r.has_nan) ||
            r3d_warn(loader, r3d_model_line(loader, 0), NULL, R3D_NAN_WARNING)) &&
           index_in_order(loader) && r3d_add_plain_triangles(loader, r.count, "") &&
           read_colors(loader, &r);
}

/* ---- Text ---- */

typedef struct text_reader {
    r3d_word_stream stream;
    bool in_solid, in_facet;
    uint32_t corners;     /* of the facet so far */
    uint32_t solid_start; /* its first triangle */
    r3d_vec3 first, last; /* corners */
    char name[256];
} text_reader;

/* Whether the word that was just read stops at the end of the file, with no line break. */
static bool is_cut_off(const text_reader *r) {
    return r3d_is_cut_off(&r->stream.block, r->stream.scanner.at);
}

static bool refuse(text_reader *r, const char *text, r3d_word word) {
    r3d_loader *loader = r->stream.loader;
    const r3d_location location = r3d_stream_location(&r->stream);
    if (!word.length || is_cut_off(r))
        return r3d_fail_at(loader, R3D_ERROR_FORMAT, location,
                           "the file is cut short before the end of a facet");
    return r3d_fail_at(loader, R3D_ERROR_FORMAT, location, "%s '%.*s'", text, R3D_WORD_ARGS(word));
}

/* A facet of more than three corners, which a few programs write, is taken as a fan. */
static bool read_vertex(text_reader *r) {
    r3d_loader *loader = r->stream.loader;
    double numbers[3];
    for (uint32_t k = 0; k < 3; k++) {
        const r3d_word word = r3d_stream_word(&r->stream);
        numbers[k] = r3d_stream_number(&r->stream, word);
        if (isnan(numbers[k]) && (!word.length || r3d_word_is_any(word, "vertex endloop endfacet")))
            return refuse(r, "a vertex needs three numbers before", word);
    }
    const r3d_vec3 position = {numbers[0], numbers[1], numbers[2]};
    if (!r3d_position_is_usable(position))
        r3d_warn(loader, r3d_stream_location(&r->stream), NULL, R3D_NAN_WARNING);
    if (r->corners >= 2) {
        r3d_vec3 *corners = add_corners(loader, 1);
        if (!corners)
            return false;
        corners[0] = r->first;
        corners[1] = r->last;
        corners[2] = position;
    }
    *(r->corners++ ? &r->last : &r->first) = position;
    return true;
}

static bool end_facet(text_reader *r) {
    const bool whole = !r->in_facet || r->corners >= 3;
    r->in_facet = false;
    r->corners = 0;
    return whole || r3d_warn(r->stream.loader, r3d_stream_location(&r->stream), NULL,
                             "a facet has too few corners, and is left out");
}

static bool end_solid(text_reader *r) {
    r3d_loader *loader = r->stream.loader;
    const uint32_t count = triangles_so_far(loader) - r->solid_start;
    r->solid_start = triangles_so_far(loader);
    r->in_solid = false;
    return end_facet(r) && (!count || r3d_add_plain_triangles(loader, count, r->name));
}

/* The name runs to the end of the line, unless the whole file is on that line. */
static void read_name(text_reader *r) {
    r3d_scanner *scanner = &r->stream.scanner;
    const char *start = scanner->at + strspn(scanner->at, " \t");
    for (;;) {
        r3d_scanner ahead = *scanner;
        const r3d_word word = r3d_scan_word(&ahead);
        if (!word.length || r3d_text_starts(word.text, "endsolid") ||
            (r3d_word_is(word, "facet") && r3d_word_is(r3d_scan_word(&ahead), "normal")))
            break;
        r3d_scan_word(scanner);
    }
    const size_t length = scanner->at > start ? (size_t)(scanner->at - start) : 0;
    (void)snprintf(r->name, sizeof r->name, "%.*s",
                   (int)(length < sizeof r->name ? length : sizeof r->name), start);
}

static bool read_word(text_reader *r, r3d_word word) {
    if (r3d_word_is(word, "vertex"))
        return r->in_facet ? read_vertex(r) : refuse(r, "there is no facet for", word);
    if (r3d_word_is(word, "facet")) {
        const bool done = end_facet(r);
        r->in_solid = r->in_facet = true;
        return done;
    }
    if (r3d_word_is(word, "endfacet"))
        return end_facet(r);
    if (r->in_facet && (r->corners == 0 || r3d_word_is(word, "endloop")))
        return true; /* the normal, and "outer loop" */
    if (r3d_word_is(word, "color")) {
        r3d_scan_rest(&r->stream.scanner);
        return true;
    }
    if (!r->in_facet && is_cut_off(r) && word.length < strlen("endsolid") &&
        memcmp(word.text, *word.text == 'E' ? "ENDSOLID" : "endsolid", word.length) == 0)
        return true;
    /* Some programs write "end loop", "end facet" and "end solid". */
    const bool split = r3d_word_is(word, "end");
    word = split ? r3d_stream_word(&r->stream) : word;
    if (split && r3d_word_is_any(word, "loop facet"))
        return r3d_word_is(word, "loop") || end_facet(r);
    /* Others put no blank before the name. */
    const bool ends = r3d_text_starts(word.text, "endsolid");
    if (!ends && !r3d_text_starts(word.text, "solid"))
        return refuse(r, "STL has no keyword", word);
    r->stream.scanner.at = word.text + strlen(ends ? "endsolid" : "solid");
    const bool done = end_solid(r);
    r->in_solid = !split && !ends;
    read_name(r);
    return done;
}

static r3d_match test_text(const r3d_file_head *head, bool is_expected) {
    const char *start = head->text + strspn(head->text, " \t\r\n");
    if (r3d_text_starts(start, "solid") || r3d_text_starts(start, "facet"))
        return R3D_MATCH_SURE;
    return is_expected && strstr(start, "facet") ? R3D_MATCH_POSSIBLE : R3D_MATCH_NONE;
}

static bool read_text(r3d_loader *loader, const r3d_input *input) {
    text_reader r = {.stream = r3d_model_stream(loader, input)};
    r3d_word word;
    do
        word = r3d_stream_word(&r.stream);
    while (word.length && read_word(&r, word));
    if (r.in_facet || (r.in_solid && !triangles_so_far(loader)))
        refuse(&r, "", word);
    else if (r.in_solid && !loader->task.error.code && end_solid(&r))
        r3d_warn(loader, r3d_stream_location(&r.stream), NULL,
                 "there is no 'endsolid', so the file may be cut short");
    return r3d_stream_finish(&r.stream) && index_in_order(loader);
}

const r3d_format r3d_stl_format = {.id = R3D_FORMAT_STL,
                                   .extensions = ".stl",
                                   .up = {0, 0, 1},
                                   .binary = {.test = test_binary, .read = read_binary},
                                   .text = {.test = test_text, .read = read_text}};

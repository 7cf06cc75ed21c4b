#include "print.h"

/* The library cleans what goes into an error, so text passes through one, a piece at a time.
 * Returns the rest. */
static const char *clean_piece(const char *text, r3d_error *piece) {
    int length = 0;
    while (text[length] && (length < 256 || (length < 260 && (text[length] & 0xC0) == 0x80)))
        length++;
    r3d_error_set(piece, R3D_OK, "%.*s", length, text);
    return text + length;
}

void print_text(FILE *stream, const char *text, const char *after) {
    for (r3d_error piece; *text;) {
        text = clean_piece(text, &piece);
        fputs(piece.message, stream);
    }
    fputs(after, stream);
}

void print_message(const char *subject, const char *message) {
    fputs("r3d-render: ", stderr);
    if (subject)
        print_text(stderr, subject, ": ");
    print_text(stderr, message, "\n");
}

static const char *material_name(const r3d_mesh_info *info, uint32_t i) {
    return info->materials[i].name ? info->materials[i].name : "";
}

void print_known_names(const r3d_mesh_info *info, name_kind kind) {
    static const char *const kinds[] = {
        [NAME_MATERIAL] = "materials", [NAME_PART] = "parts", [NAME_VARIANT] = "variants"};
    const uint32_t counts[] = {[NAME_MATERIAL] = info->material_count,
                               [NAME_PART] = info->part_count,
                               [NAME_VARIANT] = info->variant_count};
    fprintf(stderr, counts[kind] ? "Its %s are:\n" : "It has no %s.\n", kinds[kind]);
    for (uint32_t i = 0; i < counts[kind]; i++)
        fprintf(stderr, "  %s\n",
                kind == NAME_MATERIAL ? material_name(info, i)
                : kind == NAME_PART   ? info->parts[i]
                                      : info->variants[i]);
}

static void json_string(const char *before, const char *text) {
    printf("%s\"", before);
    for (r3d_error piece; *text;) {
        text = clean_piece(text, &piece);
        for (const char *c = piece.message; *c; c++) {
            if (*c == '"' || *c == '\\')
                putchar('\\');
            putchar(*c);
        }
    }
    putchar('"');
}

static void json_strings(const char *key, const char *const *texts, uint32_t count) {
    printf(", \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++)
        json_string(i ? ", " : "", texts[i]);
    putchar(']');
}

/* A mesh holds about seven digits of its own size, so a point far from the origin has more. */
static void json_point(const char *key, r3d_vec3 point, double size) {
    const double values[] = {point.x, point.y, point.z};
    printf(", \"%s\": [", key);
    for (int i = 0; i < 3; i++) {
        const double more = ceil(log10(fmax(fabs(values[i]) / size, 1)));
        printf("%s%.*g", i ? ", " : "", 7 + (int)fmin(more, 8), values[i] + 0.0);
    }
    putchar(']');
}

void print_info(const char *model, const r3d_mesh_info *info) {
    json_string("{\"model\": ", model);
    printf(", \"triangles\": %u, \"lines\": %u, \"points\": %u, \"area\": %.9g",
           info->triangle_count, info->line_count, info->point_count, info->area);
    const double size = r3d_vec3_length(r3d_vec3_sub(info->bounds.high, info->bounds.low));
    json_point("min", info->bounds.low, fmax(size, 1e-300));
    json_point("max", info->bounds.high, fmax(size, 1e-300));
    json_string(", \"up\": ", info->up.z > 0 ? "z" : "y");
    fputs(", \"materials\": [", stdout);
    for (uint32_t i = 0; i < info->material_count; i++)
        json_string(i ? ", " : "", material_name(info, i));
    putchar(']');
    json_strings("parts", info->parts, info->part_count);
    json_strings("variants", info->variants, info->variant_count);
    json_strings("warnings", info->warnings, info->warning_count);
    puts("}");
}

void print_bench(const char *model, const r3d_mesh_info *info, double load_ms, double frame_ms,
                 const r3d_stats *stats) {
    json_string("{\"model\": ", model);
    printf(", \"triangles\": %u, \"load_ms\": %.3f, \"frame_ms\": %.4f, \"simd\": \"%s\", "
           "\"threads\": %u}\n",
           info->triangle_count, load_ms, frame_ms, r3d_simd_name(stats->simd), stats->threads);
}

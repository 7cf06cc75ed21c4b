#include "load/max_text/max_text.h"

#include "load/word_stream.h"

typedef struct max_reader {
    r3d_word_stream stream;
    r3d_builder *builder;
    uint32_t position_count, uv_count;
    r3d_primitives faces;
    bool has_zero;
    /* For positions and for uvs: the first line with an index that reaches the count. */
    uint64_t reaching_line[2];
} max_reader;

static bool refuse(max_reader *r, r3d_word word, const char *expected, const char *section) {
    r3d_loader *loader = r->stream.loader;
    const r3d_location location = r3d_stream_location(&r->stream);
    if (!word.length)
        return r3d_fail_at(loader, R3D_ERROR_FORMAT, location, "the file is cut short in its %s",
                           section);
    return r3d_fail_at(loader, R3D_ERROR_FORMAT, location, "'%.*s' in the %s is not %s",
                       R3D_WORD_ARGS(word), section, expected);
}

static bool to_whole(max_reader *r, r3d_word word, const char *section, uint64_t *whole) {
    const double number = r3d_stream_number(&r->stream, word);
    if (!(number >= 0) || number != floor(number))
        return refuse(r, word, "a whole number from 0", section);
    *whole = number < 1e18 ? (uint64_t)number : UINT64_C(1000000000000000000);
    return true;
}

static bool read_numbers(max_reader *r, double *numbers, uint32_t count, const char *section) {
    for (uint32_t i = 0; i < count; i++) {
        const r3d_word word = r3d_stream_word(&r->stream);
        numbers[i] = r3d_stream_number(&r->stream, word);
        const bool spelt_out = memchr(word.text, '#', word.length) ||
                               r3d_word_is_any(word, "nan -nan inf -inf -nan(ind)");
        if (isnan(numbers[i]) && !spelt_out)
            return refuse(r, word, "a number", section);
    }
    return true;
}

static bool read_counts(max_reader *r) {
    r3d_loader *loader = r->stream.loader;
    r3d_task *task = &loader->task;
    uint64_t counts[3] = {0};
    for (uint32_t i = 0; i < 3; i++)
        if (!to_whole(r, r3d_stream_word(&r->stream), "counts", &counts[i]))
            return false;
    if (!r3d_builder_check_vertices(r->builder, R3D_POSITIONS, counts[0]) ||
        !r3d_builder_check_primitives(r->builder, R3D_TRIANGLES, counts[1]) ||
        !r3d_builder_check_vertices(r->builder, R3D_UVS, counts[2]))
        return false;
    if (!counts[0] || !counts[1])
        return r3d_task_fail(task, R3D_ERROR_FORMAT, "the model is empty: it has no %s",
                             counts[0] ? "faces" : "vertices");
    r->position_count = (uint32_t)counts[0];
    r->uv_count = (uint32_t)counts[2];
    /* Each number takes two bytes at least, so a small file cannot ask for much memory. */
    if (2 * (6 * counts[0] + 3 * counts[1] + 3 * counts[2]) > r->stream.input->end)
        return r3d_task_fail(task, R3D_ERROR_FORMAT,
                             "the file is cut short: it is too small for %u vertices, %u faces and "
                             "%u texture vertices",
                             r->position_count, (uint32_t)counts[1], r->uv_count);
    if (!r3d_builder_add_primitives(r->builder, R3D_TRIANGLES, counts[1], R3D_OWN_INDICES,
                                    R3D_BY_POSITION))
        return false;
    r->faces = r3d_builder_primitives(r->builder, R3D_TRIANGLES, 0);
    return true;
}

static bool read_vertices(max_reader *r) {
    r3d_vec3 *positions = r3d_builder_add_vertices(r->builder, R3D_POSITIONS, 0, r->position_count);
    float *normals = r3d_builder_add_vertices(r->builder, R3D_NORMALS, 0, r->position_count);
    float *uvs = r3d_builder_add_vertices(r->builder, R3D_UVS, 0, r->uv_count);
    if (!positions || !normals || !uvs)
        return false;
    double n[6] = {0};
    for (size_t i = 0; i < r->position_count; i++) {
        if (!read_numbers(r, n, 6, "vertices"))
            return false;
        positions[i] = r3d_vec3_make(n[0], n[1], n[2]);
        if (!r3d_position_is_usable(positions[i]))
            r3d_warn(r->stream.loader, r3d_stream_location(&r->stream), NULL, R3D_NAN_WARNING);
        for (size_t k = 0; k < 3; k++)
            normals[3 * i + k] = r3d_to_float(n[3 + k]);
    }
    for (size_t i = 0; i < r->uv_count; i++) {
        if (!read_numbers(r, n, 3, "texture vertices"))
            return false;
        uvs[2 * i] = r3d_to_float(n[0]);
        uvs[2 * i + 1] = r3d_to_float(n[1]);
    }
    return true;
}

static bool refuse_index(max_reader *r, uint64_t line, uint32_t is_uv, uint64_t index) {
    return r3d_fail_at(r->stream.loader, R3D_ERROR_FORMAT, r3d_model_line(r->stream.loader, line),
                       "%s %llu does not exist: the file has %u%s",
                       is_uv ? "texture vertex" : "vertex", (unsigned long long)index,
                       is_uv ? r->uv_count : r->position_count,
                       r->has_zero ? ", counted from 0" : "");
}

static bool read_index(max_reader *r, uint32_t is_uv, uint32_t *index) {
    const uint32_t count = is_uv ? r->uv_count : r->position_count;
    const r3d_word word = r3d_stream_word(&r->stream);
    uint64_t value = 0;

    /* With no texture vertices, whatever stands for their indices is unused. */
    if (count == 0)
        return word.length || refuse(r, word, "", "faces");
    if (!to_whole(r, word, "faces", &value))
        return false;
    if (value > count)
        return refuse_index(r, r->stream.scanner.line, is_uv, value);
    if (value == count && !r->reaching_line[is_uv])
        r->reaching_line[is_uv] = r->stream.scanner.line;
    r->has_zero |= value == 0;
    *index = (uint32_t)value;
    return true;
}

/* With no texture vertices, a script may leave out their indices: then half as many words remain.
 */
static uint32_t indices_per_face(const max_reader *r) {
    if (r->uv_count)
        return 6;
    r3d_word_stream all = {
        .loader = r->stream.loader, .input = r->stream.input, .file = r->stream.file};
    uint64_t words = 0;
    while (r3d_stream_word(&all).length)
        words++;
    r3d_stream_finish(&all);
    return words == 3 + 6 * (uint64_t)r->position_count + 3 * (uint64_t)r->faces.count ? 3 : 6;
}

static bool read_faces(max_reader *r) {
    const r3d_primitives *list = &r->faces;
    const uint32_t count = indices_per_face(r);
    memset(list->uvs, 0, 3 * (size_t)list->count * sizeof *list->uvs);
    for (size_t i = 0; i < list->count; i++)
        for (uint32_t k = 0; k < count; k++)
            if (!read_index(r, k / 3, &list->indices[k / 3][3 * i + k % 3]))
                return false;
    const r3d_word extra = r3d_stream_word(&r->stream);
    if (extra.length)
        return r3d_fail_at(r->stream.loader, R3D_ERROR_FORMAT, r3d_stream_location(&r->stream),
                           "'%.*s' follows the last face, so the counts are wrong",
                           R3D_WORD_ARGS(extra));
    return true;
}

/* A file that uses no 0 and reaches a count counts from 1. */
static bool resolve_index_base(max_reader *r) {
    const uint32_t is_uv = !r->reaching_line[0];
    if (!r->reaching_line[is_uv])
        return true;
    if (r->has_zero)
        return refuse_index(r, r->reaching_line[is_uv], is_uv,
                            is_uv ? r->uv_count : r->position_count);
    for (size_t i = 0; i < 3 * (size_t)r->faces.count; i++) {
        r->faces.positions[i]--;
        r->faces.uvs[i]--;
    }
    return true;
}

static bool read_max_text(r3d_loader *loader, const r3d_input *input) {
    max_reader r = {.stream = r3d_model_stream(loader, input), .builder = &loader->builder};
    const bool done =
        read_counts(&r) && read_vertices(&r) && read_faces(&r) && resolve_index_base(&r);
    return r3d_stream_finish(&r.stream) && done &&
           r3d_add_plain_triangles(loader, r.faces.count, "");
}

static r3d_match test_max_text(const r3d_file_head *head, bool is_expected) {
    (void)is_expected;
    const char *start = head->text + strspn(head->text, " \t\r\n");
    const size_t counts = strspn(start, " \t\r\n0123456789");
    return r3d_is_digit(*start) && (counts >= strlen("3 1 0 ") || !start[counts]) ? R3D_MATCH_SURE
                                                                                  : R3D_MATCH_NONE;
}

const r3d_format r3d_max_text_format = {.id = R3D_FORMAT_MAX_TEXT,
                                        .extensions = "",
                                        .up = {0, 1, 0},
                                        .text = {.test = test_max_text, .read = read_max_text}};

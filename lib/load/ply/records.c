#include "load/ply/records.h"

#include <stdarg.h>
#include <stdio.h>

/* The constant spherical harmonic, 1 / sqrt(4 pi). */
#define SPLAT_SCALE 0.28209479f

/* Binary data is passed with the scanner's `at` too. */
typedef struct record_reader {
    r3d_scanner scanner;
    const r3d_ply_decoder *decoder;
    const r3d_ply_block *block;
    r3d_ply_batch *batch;
    const r3d_ply_element *element;
    uint64_t number;            /* of the record, within its element */
    uint32_t corners, uv_count; /* the lengths of its lists */
    size_t capacities[2];       /* of the batch's arrays for them */
    double vertex_count;
    double values[R3D_PLY_ROLES];
} record_reader;

static bool R3D_PRINTF(2, 3) refuse(const record_reader *r, const char *format, ...) {
    char text[80];
    va_list list;
    va_start(list, format);
    (void)vsnprintf(text, sizeof text, format, list);
    va_end(list);
    const bool is_text = r->decoder->header->encoding == R3D_PLY_TEXT;
    (void)snprintf(
        r->batch->error, sizeof r->batch->error, "%s%.16s %u %.72s",
        is_text && r3d_is_cut_off(&r->block->bytes, r->scanner.at + strcspn(r->scanner.at, "\r\n"))
            ? "the file is cut short: "
            : "",
        r->element->name, (uint32_t)r->number, text);
    r->batch->error_line = is_text ? r->scanner.line : 0;
    return false;
}

INLINE bool read_value(record_reader *r, r3d_ply_type type, r3d_ply_encoding encoding,
                       double *value) {
    r3d_scanner *scanner = &r->scanner;
    if (encoding != R3D_PLY_TEXT) {
        *value = r3d_ply_value((const uint8_t *)scanner->at, type, encoding == R3D_PLY_BIG_ENDIAN);
        scanner->at += r3d_ply_size(type);
        return true;
    }
    if ((int8_t)*scanner->at <= '#' && !r3d_has_word(scanner))
        return refuse(r, "has fewer numbers than the header lists");
    *value = r3d_scan_number(scanner);
    return true;
}

INLINE bool to_index(const record_reader *r, double value, uint32_t *index) {
    if (!(value >= 0 && value < r->vertex_count))
        return refuse(r, "names vertex %.12g, but the file has %.0f", value, r->vertex_count);
    *index = (uint32_t)value;
    return true;
}

static bool make_room_for_list(record_reader *r, bool is_uvs, size_t length) {
    r->capacities[is_uvs] = length;
    return is_uvs
               ? r3d_task_reserve(r->decoder->task, &r->batch->polygon_uvs, length, sizeof(float))
               : r3d_task_reserve(r->decoder->task, &r->batch->polygon, length, sizeof(uint32_t));
}

INLINE bool read_list(record_reader *r, r3d_ply_property property, r3d_ply_encoding encoding) {
    double value = 0;
    if (!read_value(r, property.count_type, encoding, &value))
        return false;
    if (!(value >= 0 && value <= (double)(r->block->bytes.end - r->scanner.at) &&
          value < R3D_MOST_PRIMITIVES))
        return refuse(r, "has a list of %.12g numbers, which are not there", value);
    const uint32_t length = (uint32_t)value;
    const bool is_uvs = property.role == R3D_PLY_CORNER_UVS;
    if (property.role == R3D_PLY_SKIPPED && encoding != R3D_PLY_TEXT) {
        r->scanner.at += length * r3d_ply_size(property.type);
        return true;
    }
    if (length > r->capacities[is_uvs] && !make_room_for_list(r, is_uvs, length))
        return false;
    for (uint32_t i = 0; i < length; i++) {
        if (!read_value(r, property.type, encoding, &value) ||
            (property.role == R3D_PLY_CORNERS && !to_index(r, value, &r->batch->polygon[i])))
            return false;
        if (is_uvs)
            r->batch->polygon_uvs[i] = r3d_to_float(value);
    }
    if (property.role != R3D_PLY_SKIPPED)
        *(is_uvs ? &r->uv_count : &r->corners) = length;
    return true;
}

/* A line may have more numbers than are needed, and may lack those that are not. */
INLINE bool read_record(record_reader *r, r3d_ply_encoding encoding) {
    const r3d_ply_element *element = r->element;
    const char *start = r->scanner.at;
    const bool reads_all = encoding != R3D_PLY_TEXT && element->has_lists;
    const r3d_ply_property *property = element->properties;
    const r3d_ply_property *end =
        property + (reads_all ? element->property_count : element->used_count);
    for (; property < end; property++)
        if (property->is_list
                ? !read_list(r, *property, encoding)
                : !read_value(r, property->type, encoding, &r->values[property->role]))
            return false;
    if (encoding != R3D_PLY_TEXT && !reads_all)
        r->scanner.at = start + element->least_size;
    return true;
}

/* ---- Vertices ---- */

/* Where one property of the vertices goes, from the record that is next. */
typedef struct column {
    double *doubles;
    float *floats;
    size_t stride;
} column;

static column column_of(const record_reader *r, r3d_ply_role role) {
    const r3d_ply_decoder *d = r->decoder;
    const bool is_splat = r3d_ply_is_splat(r->element);
    const r3d_vertex_array array = role < R3D_PLY_NORMAL  ? R3D_POSITIONS
                                   : role < R3D_PLY_COLOR ? R3D_NORMALS
                                   : role < R3D_PLY_UV    ? R3D_COLORS
                                                          : R3D_UVS;
    if (role == R3D_PLY_SKIPPED || !d->has_array[array] ||
        (array == R3D_COLORS && is_splat != (role >= R3D_PLY_SPLAT_COLOR)))
        return (column){0};
    void *items = r3d_builder_vertices(d->builder, array, (uint32_t)(r->number - d->first_vertex));
    if (array == R3D_POSITIONS)
        return (column){.doubles = (double *)items + role, .stride = 3};
    return (column){.floats = (float *)items + role % 3, .stride = array == R3D_UVS ? 2 : 3};
}

INLINE void put_value(column to, size_t index, double value) {
    if (to.doubles)
        to.doubles[index * 3] = value;
    else
        to.floats[index * to.stride] = r3d_to_float(value);
}

INLINE void read_column(column to, const uint8_t *from, size_t stride, size_t count,
                        r3d_ply_type type, bool big_end_first) {
    for (size_t i = 0; to.doubles && i < count; i++)
        to.doubles[i * 3] = r3d_ply_value(from + i * stride, type, big_end_first);
    for (size_t i = 0; to.floats && i < count; i++) {
        const double value = r3d_ply_value(from + i * stride, type, big_end_first);
        to.floats[i * to.stride] = type == R3D_PLY_FLOAT64 ? r3d_to_float(value) : (float)value;
    }
}

/* Records of one size are read a property at a time. */
static void read_columns(record_reader *r, size_t count, bool big_end_first) {
    const r3d_ply_element *element = r->element;
    const uint8_t *from = (const uint8_t *)r->scanner.at;
    const size_t stride = element->least_size;
    for (uint32_t i = 0; i < element->used_count; i++) {
        const r3d_ply_property property = element->properties[i];
        const column to = column_of(r, property.role);
        if (property.type == R3D_PLY_FLOAT32 && !big_end_first)
            read_column(to, from, stride, count, R3D_PLY_FLOAT32, false);
        else if (property.type == R3D_PLY_UINT8)
            read_column(to, from, stride, count, R3D_PLY_UINT8, false);
        else
            read_column(to, from, stride, count, property.type, big_end_first);
        from += r3d_ply_size(property.type);
    }
    r->scanner.at += count * stride;
    r->number += count;
}

static void finish_vertices(const record_reader *r, uint32_t first, size_t count) {
    r3d_vec3 *positions = r3d_builder_vertices(r->decoder->builder, R3D_POSITIONS, first);
    float *colors = r3d_builder_vertices(r->decoder->builder, R3D_COLORS, first);
    const bool is_flat = !r3d_ply_has(r->element, R3D_PLY_X, 3);
    bool usable = true;
    for (size_t i = 0; is_flat && i < count; i++)
        positions[i].z = 0;
    for (size_t i = 0; i < count; i++)
        usable &= r3d_position_is_usable(positions[i]);
    r->batch->saw_nan |= !usable;
    for (size_t i = 0; r3d_ply_is_splat(r->element) && i < 3 * count; i++)
        colors[i] = 0.5f + SPLAT_SCALE * colors[i];
}

/* ---- Faces and edges ---- */

static bool has_attributes(const r3d_ply_decoder *d) {
    return d->has_colors || d->has_uvs || d->has_textures;
}

static bool grow_list(const r3d_ply_decoder *d, r3d_ply_list *list, size_t kind, size_t count) {
    const size_t capacity = count + count / 2 + 256;
    if (count > R3D_MOST_PRIMITIVES)
        return r3d_task_out_of_memory(d->task);
    list->capacity = (uint32_t)capacity;
    return r3d_task_reserve(d->task, &list->corners, capacity, kind * sizeof(uint32_t)) &&
           r3d_task_reserve(d->task, &list->flags, capacity, 1) &&
           (!d->has_colors ||
            r3d_task_reserve(d->task, &list->colors, capacity, sizeof(r3d_color))) &&
           (!d->has_uvs || r3d_task_reserve(d->task, &list->uvs, capacity, 6 * sizeof(float))) &&
           (!d->has_textures ||
            r3d_task_reserve(d->task, &list->textures, capacity, sizeof(uint32_t)));
}

static void put_face_attributes(const record_reader *r, const r3d_ply_list *list,
                                const uint32_t corners[3]) {
    const double texture = r->values[R3D_PLY_TEXTURE];
    const size_t at = list->count;
    const double *color = r->values + R3D_PLY_COLOR;
    if (list->colors)
        list->colors[at] =
            (r3d_color){r3d_to_float(color[0]), r3d_to_float(color[1]), r3d_to_float(color[2])};
    for (size_t k = 0; list->uvs && k < 6; k++)
        list->uvs[6 * at + k] = r->corners >= 3 && r->uv_count >= 2 * r->corners
                                    ? r->batch->polygon_uvs[2 * corners[k / 2] + k % 2]
                                    : NAN;
    if (list->textures)
        list->textures[at] = texture >= 0 && texture < R3D_NONE ? (uint32_t)texture : R3D_NONE;
}

INLINE bool put_face(record_reader *r) {
    const r3d_ply_decoder *d = r->decoder;
    const uint32_t *polygon = r->batch->polygon;
    uint32_t ends[2] = {0, 0};
    if (!r3d_ply_has(r->element, R3D_PLY_CORNERS, 1)) {
        if (!to_index(r, r->values[R3D_PLY_ENDS], &ends[0]) ||
            !to_index(r, r->values[R3D_PLY_ENDS + 1], &ends[1]))
            return false;
        polygon = ends;
        r->corners = 2;
    }
    if (!r->corners)
        return true;
    const uint32_t kind = r->corners < 3 ? r->corners : 3, fan = r->corners - kind + 1;
    r3d_ply_list *list = &r->batch->lists[kind - 1];
    if (fan > list->capacity - list->count && !grow_list(d, list, kind, (size_t)list->count + fan))
        return false;
    for (uint32_t t = 0; t < fan; t++, list->count++) {
        const uint32_t corners[3] = {0, t + 1, t + 2};
        uint32_t *to = &list->corners[(size_t)kind * list->count];
        for (uint32_t k = 0; k < 3; k++)
            if (k < kind)
                to[k] = polygon[corners[k]];
        list->flags[list->count] = r3d_fan_flags(t, fan);
        if (has_attributes(d))
            put_face_attributes(r, list, corners);
    }
    return true;
}

/* Nearly every large mesh has faces of a count byte, three 32-bit indices, and nothing to use after
 * them. This takes up to `most` of those, and stops at any other. */
static bool take_plain_triangles(record_reader *r, size_t most) {
    r3d_ply_list *list = &r->batch->lists[2];
    if (most > list->capacity - list->count && !grow_list(r->decoder, list, 3, list->count + most))
        return false;
    const size_t stride = r->element->least_size + 3 * sizeof(uint32_t);
    const uint32_t limit = (uint32_t)r->vertex_count;
    const uint8_t *at = (const uint8_t *)r->scanner.at;
    uint32_t *to = list->corners + 3 * (size_t)list->count, count = 0;
    for (; count < most && *at == 3; count++, at += stride, to += 3) {
        const uint32_t corners[3] = {r3d_little_endian(at + 1), r3d_little_endian(at + 5),
                                     r3d_little_endian(at + 9)};
        if ((corners[0] >= limit) | (corners[1] >= limit) | (corners[2] >= limit))
            break;
        memcpy(to, corners, sizeof corners);
    }
    memset(list->flags + list->count, R3D_ALL_EDGES, count);
    list->count += count;
    r->number += count;
    r->scanner.at = (const char *)at;
    return true;
}

static bool has_plain_faces(const record_reader *r) {
    const r3d_ply_element *element = r->element;
    const r3d_ply_property first = element->properties[0];
    bool is_plain = element->used_count == 1 && first.role == R3D_PLY_CORNERS &&
                    first.count_type <= R3D_PLY_UINT8 &&
                    (first.type == R3D_PLY_INT32 || first.type == R3D_PLY_UINT32);
    for (uint32_t i = 1; is_plain && i < element->property_count; i++)
        is_plain = !element->properties[i].is_list;
    return is_plain && r->decoder->header->encoding == R3D_PLY_LITTLE_ENDIAN &&
           !has_attributes(r->decoder);
}

/* ---- Elements ---- */

INLINE bool read_rows(record_reader *r, uint64_t end, r3d_ply_encoding encoding) {
    const r3d_ply_kind kind = r->element->kind;
    column columns[R3D_PLY_ENDS];
    r3d_ply_role roles[R3D_PLY_ENDS];
    uint32_t column_count = 0;
    for (r3d_ply_role role = 0; kind == R3D_PLY_VERTICES && role < R3D_PLY_ENDS; role++) {
        roles[column_count] = role;
        columns[column_count] = column_of(r, role);
        column_count += r3d_ply_has(r->element, role, 1) && columns[column_count].stride;
    }
    for (size_t row = 0; r->number < end; r->number++, row++) {
        if (encoding == R3D_PLY_TEXT)
            r3d_ply_find_record(&r->scanner, r->block->bytes.end);
        if (!read_record(r, encoding))
            return false;
        for (uint32_t i = 0; i < column_count; i++)
            put_value(columns[i], row, r->values[roles[i]]);
        if ((kind == R3D_PLY_FACES || kind == R3D_PLY_EDGES) && !put_face(r))
            return false;
        if (encoding == R3D_PLY_TEXT)
            r3d_scan_next_line(&r->scanner);
    }
    return true;
}

static bool read_records(record_reader *r, uint64_t end) {
    const r3d_ply_encoding encoding = r->decoder->header->encoding;
    const bool are_vertices = r->element->kind == R3D_PLY_VERTICES;
    const uint32_t first = (uint32_t)(r->number - r->decoder->first_vertex);
    const size_t count = (size_t)(end - r->number);
    if (are_vertices && encoding != R3D_PLY_TEXT && !r->element->has_lists)
        read_columns(r, count, encoding == R3D_PLY_BIG_ENDIAN);
    if ((has_plain_faces(r) && !take_plain_triangles(r, count)) ||
        !(encoding == R3D_PLY_TEXT
              ? read_rows(r, end, R3D_PLY_TEXT)
              : read_rows(r, end,
                          encoding == R3D_PLY_BIG_ENDIAN ? R3D_PLY_BIG_ENDIAN
                                                         : R3D_PLY_LITTLE_ENDIAN)))
        return false;
    if (are_vertices)
        finish_vertices(r, first, count);
    return true;
}

void r3d_ply_decode(const r3d_ply_decoder *decoder, const r3d_ply_block *block,
                    r3d_ply_batch *batch) {
    const r3d_ply_header *header = decoder->header;
    record_reader r = {.scanner = {.at = block->bytes.start, .line = block->first_line},
                       .decoder = decoder,
                       .block = block,
                       .batch = batch,
                       .vertex_count = (double)header->of_kind[R3D_PLY_VERTICES]->count};
    for (uint32_t k = 0; k < 3; k++)
        batch->lists[k].count = 0;
    const uint64_t end = block->first + block->count;
    bool is_sound = true;
    for (uint64_t next = block->first; is_sound && next < end; next = r.element->first + r.number) {
        r.element = r3d_ply_element_of(header, next);
        r.number = next - r.element->first;
        r.uv_count = 0;
        for (uint32_t k = 0; k < 3; k++)
            r.values[R3D_PLY_COLOR + k] = (double)NAN;
        const uint64_t held = end - r.element->first;
        is_sound = read_records(&r, held < r.element->count ? held : r.element->count);
    }
    batch->saw_comma = r.scanner.saw_comma;
}

void r3d_ply_batch_finish(r3d_ply_batch *batch, r3d_heap *heap) {
    for (r3d_ply_list *list = batch->lists; list < batch->lists + 3; list++) {
        r3d_heap_free(heap, list->corners);
        r3d_heap_free(heap, list->flags);
        r3d_heap_free(heap, list->colors);
        r3d_heap_free(heap, list->uvs);
        r3d_heap_free(heap, list->textures);
    }
    r3d_heap_free(heap, batch->polygon);
    r3d_heap_free(heap, batch->polygon_uvs);
}

#include "load/ply/header.h"

#include "load/scanner.h"

#include <stdio.h>

enum { LONGEST_HEADER = 1 << 18, PADDING = 64, MOST_ELEMENTS = 256 };

typedef struct header_reader {
    r3d_ply_header *header;
    r3d_loader *loader;
    r3d_scanner scanner;
} header_reader;

static bool refuse(const header_reader *r, const char *text, r3d_word word) {
    return r3d_fail_at(r->loader, R3D_ERROR_FORMAT, r3d_model_line(r->loader, r->scanner.line),
                       "%s '%.*s'", text, R3D_WORD_ARGS(word));
}

/* The first of the lists of keywords that has the word; or `count`. */
static uint32_t find_word(r3d_word word, const char *const *lists, uint32_t count) {
    uint32_t index = 0;
    while (index < count && !r3d_word_is_any(word, lists[index]))
        index++;
    return index;
}

static bool read_format(header_reader *r) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const r3d_word word = r3d_scan_word(&r->scanner);
    r->header->encoding = (r3d_ply_encoding)find_word(word, names, R3D_PLY_ENCODINGS);
    return r->header->encoding != R3D_PLY_ENCODINGS || refuse(r, "PLY has no format", word);
}

static bool read_element(header_reader *r) {
    static const char *const kinds[] = {"vertex vertices point points", "face faces polygon",
                                        "edge edges"};
    r3d_ply_header *header = r->header;
    const r3d_word name = r3d_scan_word(&r->scanner), number = r3d_scan_word(&r->scanner);
    const double count = r3d_word_number(&r->scanner, number);
    if (!(count >= 0) || count != floor(count))
        return refuse(r, "an element needs a count, and has", number);
    if (header->element_count == MOST_ELEMENTS)
        return r3d_task_fail(&r->loader->task, R3D_ERROR_LIMIT,
                             "has more elements than the limit of %d", MOST_ELEMENTS);
    r3d_ply_element *element = r3d_task_extend(&r->loader->task, &header->elements,
                                               &header->element_count, 1, sizeof *element);
    if (!element)
        return false;
    *element = (r3d_ply_element){.kind = (r3d_ply_kind)find_word(name, kinds, R3D_PLY_OTHERS),
                                 .count = (uint64_t)fmin(count, 1e18)};
    (void)snprintf(element->name, sizeof element->name, "%.*s", R3D_WORD_ARGS(name));
    return true;
}

static bool read_type(header_reader *r, r3d_word word, r3d_ply_type *type) {
    static const char *const names[R3D_PLY_TYPES] = {
        "char int8",   "uchar uint8 byte", "short int16",  "ushort uint16", "int int32",
        "uint uint32", "long int64",       "ulong uint64", "float float32", "double float64"};
    *type = (r3d_ply_type)find_word(word, names, R3D_PLY_TYPES);
    if (*type >= R3D_PLY_TYPES)
        refuse(r, "PLY has no type", word);
    return *type < R3D_PLY_TYPES;
}

static r3d_ply_role role_of(const r3d_ply_element *element, r3d_word name, bool is_list) {
    static const char *const names[R3D_PLY_SKIPPED] = {"x",
                                                       "y",
                                                       "z",
                                                       "nx normal_x",
                                                       "ny normal_y",
                                                       "nz normal_z",
                                                       "red r diffuse_red",
                                                       "green g diffuse_green",
                                                       "blue b diffuse_blue",
                                                       "f_dc_0",
                                                       "f_dc_1",
                                                       "f_dc_2",
                                                       "s u texture_u texture_s",
                                                       "t v texture_v texture_t",
                                                       "vertex1",
                                                       "vertex2",
                                                       "texnumber",
                                                       "vertex_indices vertex_index vertex_indexes",
                                                       "texcoord texcoords"};
    const r3d_ply_role role = (r3d_ply_role)find_word(name, names, R3D_PLY_SKIPPED);
    const bool is_color = role >= R3D_PLY_COLOR && role < R3D_PLY_SPLAT_COLOR;
    const bool suits = element->kind == R3D_PLY_VERTICES
                           ? role < R3D_PLY_ENDS
                           : element->kind != R3D_PLY_OTHERS && (is_color || role >= R3D_PLY_ENDS);
    return suits && is_list == (role >= R3D_PLY_CORNERS) && !r3d_ply_has(element, role, 1)
               ? role
               : R3D_PLY_SKIPPED;
}

static bool read_property(header_reader *r, r3d_word keyword) {
    if (!r->header->element_count)
        return refuse(r, "there is no element for", keyword);
    r3d_ply_element *element = &r->header->elements[r->header->element_count - 1];
    const r3d_word first = r3d_scan_word(&r->scanner);
    r3d_ply_property property = {.is_list = r3d_word_is(first, "list")};
    if ((property.is_list && !read_type(r, r3d_scan_word(&r->scanner), &property.count_type)) ||
        !read_type(r, property.is_list ? r3d_scan_word(&r->scanner) : first, &property.type) ||
        !r3d_task_extend(&r->loader->task, &element->properties, &element->property_count, 1,
                         sizeof property))
        return false;
    property.role = role_of(element, r3d_scan_word(&r->scanner), property.is_list);
    if (property.role >= R3D_PLY_COLOR && property.role < R3D_PLY_SPLAT_COLOR) {
        /* No colour is negative, whatever its type is called. */
        property.type = (r3d_ply_type)(property.type | (property.type < R3D_PLY_INT32));
        element->color_type = property.type;
    }
    element->properties[element->property_count - 1] = property;
    element->used_count =
        property.role == R3D_PLY_SKIPPED ? element->used_count : element->property_count;
    element->roles |= 1u << property.role;
    element->has_lists |= property.is_list;
    element->least_size +=
        (uint32_t)r3d_ply_size(property.is_list ? property.count_type : property.type);
    return true;
}

static bool read_comment(header_reader *r, r3d_image_set *images) {
    if (!r3d_word_is(r3d_scan_word(&r->scanner), "texturefile"))
        return true;
    const r3d_word name = r3d_scan_rest(&r->scanner);
    r3d_path model;
    if (!r3d_model_real_path(r->loader, &model))
        return false;
    uint32_t *reference = r3d_task_extend(&r->loader->task, &r->header->textures,
                                          &r->header->texture_count, 1, sizeof *reference);
    return reference &&
           (*reference = r3d_image_set_add(images, model.text, name.text, name.length)) != R3D_NONE;
}

/* Binary data may start with the bytes of a line break. So a CR alone ends the header only if one
 * ends its first line. */
static const char *end_of_header(const char *text, const char *at) {
    const char *first = text + strcspn(text, "\r\n");
    at += strspn(at, " \t");
    return at + (at[0] == '\r' && at[1] == '\n' && (first[0] == '\n' || first[1] == '\n') ? 2 : 1);
}

/* Old programs put a remark before the elements with no keyword. Among them it may be damage. */
static bool read_line(header_reader *r, r3d_image_set *images, r3d_word keyword) {
    if (r3d_word_is(keyword, "format"))
        return read_format(r);
    if (r3d_word_is(keyword, "element"))
        return read_element(r);
    if (r3d_word_is(keyword, "property"))
        return read_property(r, keyword);
    if (r3d_word_is_any(keyword, "comment obj_info"))
        return read_comment(r, images);
    return !keyword.length || !r->header->element_count ||
           r3d_warn(r->loader, r3d_model_line(r->loader, r->scanner.line), NULL,
                    "a line is left out, since PLY has no keyword '%.*s'", R3D_WORD_ARGS(keyword));
}

/* Returns the header's size, or 0. */
static size_t read_lines(header_reader *r, r3d_image_set *images, const char *text, size_t size) {
    for (; r->scanner.at < text + size; r3d_scan_next_line(&r->scanner)) {
        const r3d_word word = r3d_scan_word(&r->scanner);
        if (r3d_word_is(word, "end_header")) {
            const size_t length = (size_t)(end_of_header(text, r->scanner.at) - text);
            return length < size ? length : size;
        }
        if (r->scanner.at + strcspn(r->scanner.at, "\r\n") >= text + size)
            break;
        if (!read_line(r, images, word))
            return 0;
    }
    r3d_task_fail(&r->loader->task, R3D_ERROR_FORMAT,
                  size == LONGEST_HEADER ? "there is no 'end_header' in the file's first 256 KiB"
                                         : "the file is cut short in its PLY header");
    return 0;
}

bool r3d_ply_read_header(r3d_ply_header *header, r3d_image_set *images, const r3d_input *input) {
    r3d_loader *loader = images->loader;
    const uint64_t all = input->end - input->start;
    const size_t size = all < LONGEST_HEADER ? (size_t)all : LONGEST_HEADER;
    char *text = r3d_task_alloc(&loader->task, size + PADDING, 1);
    if (text && r3d_check_model_read(loader, r3d_input_read(input, input->start, text, size))) {
        memset(text + size, 0, PADDING);
        text[size] = '\n';
        header_reader r = {header, loader, {.at = text + strspn(text, " \t\r\n"), .line = 1}};
        header->encoding = R3D_PLY_ENCODINGS;
        if (!r3d_word_is(r3d_scan_word(&r.scanner), "ply"))
            r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                          "the file is no PLY model: it does not start with 'ply'");
        else
            header->body = input->start + read_lines(&r, images, text, size);
        header->line_count = r.scanner.line;
    }
    r3d_heap_free(loader->task.heap, text);
    return !loader->task.error.code &&
           (header->encoding != R3D_PLY_ENCODINGS ||
            r3d_task_fail(&loader->task, R3D_ERROR_FORMAT, "the header has no 'format' line"));
}

/* ---- Checking ---- */

static bool check_length(r3d_ply_header *header, r3d_loader *loader, uint64_t left) {
    const bool is_text = header->encoding == R3D_PLY_TEXT;
    left += is_text; /* the last line needs no break */
    for (uint32_t i = 0; i < header->element_count; i++) {
        r3d_ply_element *element = &header->elements[i];
        element->count = element->property_count ? element->count : 0;
        element->first = header->record_count;
        if (!element->count)
            continue;
        const uint64_t size =
            is_text ? 2 * (element->used_count ? element->used_count : 1) : element->least_size;
        if (element->count > left / size)
            return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                                 "the file is cut short: it claims %llu of '%s', and has room for "
                                 "at most %llu",
                                 (unsigned long long)element->count, element->name,
                                 (unsigned long long)(left / size));
        left -= element->count * size;
        header->record_count += element->count;
    }
    return true;
}

static bool is_usable(const r3d_ply_element *element) {
    return element->kind == R3D_PLY_VERTICES
               ? r3d_ply_has(element, R3D_PLY_X, 2)
               : r3d_ply_has(element, R3D_PLY_CORNERS, 1) || r3d_ply_has(element, R3D_PLY_ENDS, 2);
}

bool r3d_ply_check_header(r3d_ply_header *header, r3d_loader *loader, const r3d_input *input) {
    if (!check_length(header, loader, input->end - header->body))
        return false;
    const r3d_location file = r3d_model_line(loader, 0);
    for (uint32_t i = 0; i < header->element_count; i++) {
        r3d_ply_element *element = &header->elements[i];
        if (!element->count)
            continue;
        if (element->kind != R3D_PLY_OTHERS && is_usable(element) &&
            !header->of_kind[element->kind]) {
            header->of_kind[element->kind] = element;
            continue;
        }
        if (element->kind == R3D_PLY_VERTICES && !header->of_kind[R3D_PLY_VERTICES])
            return r3d_task_fail(&loader->task, R3D_ERROR_UNSUPPORTED,
                                 "its vertices have no x and y; if it is a compressed Gaussian "
                                 "splat, export it uncompressed");
        if (element->kind != R3D_PLY_OTHERS || strcmp(element->name, "tristrips") == 0)
            r3d_warn(loader, file, element->name,
                     "the element '%s' is in a form that is not read, and is left out",
                     element->name);
        element->kind = R3D_PLY_OTHERS;
        element->used_count = 0;
    }
    const r3d_ply_element *vertices = header->of_kind[R3D_PLY_VERTICES];
    if (!vertices)
        return r3d_fail_at(loader, R3D_ERROR_FORMAT, file,
                           "the model is empty: it has no vertices");
    return !loader->task.error.code &&
           r3d_builder_check_vertices(&loader->builder, R3D_POSITIONS, vertices->count);
}

void r3d_ply_header_finish(r3d_ply_header *header, r3d_heap *heap) {
    for (uint32_t i = 0; i < header->element_count; i++)
        r3d_heap_free(heap, header->elements[i].properties);
    r3d_heap_free(heap, header->elements);
    r3d_heap_free(heap, header->textures);
}

#include "load/gltf/gltf.h"

#include "base/bytes.h"
#include "load/gltf/scene.h"
#include "load/load.h"

/* The shares of the progress at which the geometry is done, and then the images. */
#define GEOMETRY_SHARE 0.6f
#define IMAGES_SHARE 0.95f

static bool read_model(r3d_gltf_textures *textures) {
    r3d_gltf_accessors accessors;
    r3d_gltf_materials materials;
    r3d_gltf_variants variants;
    return r3d_gltf_check_extensions(textures->buffers->document) &&
           r3d_gltf_accessors_init(&accessors, textures->buffers) &&
           r3d_gltf_materials_init(&materials, textures) &&
           r3d_gltf_variants_init(&variants, &materials) &&
           r3d_gltf_read_scene(&accessors, &variants, GEOMETRY_SHARE);
}

static bool read_document(r3d_loader *loader, r3d_bytes text, r3d_bytes binary_chunk) {
    r3d_gltf_document document;
    r3d_gltf_buffers buffers = {.document = &document};
    r3d_gltf_textures textures = {.set.loader = loader};
    /* A single-sided face's normals may point any way, as on a card of leaves. */
    loader->builder.options.orients_normals = false;
    const bool done = r3d_gltf_open(&document, loader, text) &&
                      r3d_gltf_buffers_init(&buffers, &document, binary_chunk) &&
                      r3d_gltf_textures_init(&textures, &buffers) &&
                      (loader->options.scope == R3D_LOAD_FILES || read_model(&textures)) &&
                      r3d_gltf_load_textures(&textures, IMAGES_SHARE) &&
                      r3d_gltf_list_buffers(&buffers);
    r3d_gltf_textures_finish(&textures);
    r3d_gltf_buffers_finish(&buffers);
    r3d_gltf_close(&document);
    return done;
}

/* ---- The file ---- */

/* A stretch of the input: where it is if that is in memory, or else a copy. */
typedef struct file_part {
    r3d_bytes bytes;
    void *copy;
} file_part;

static bool read_part(r3d_loader *loader, const r3d_input *input, uint64_t start, uint64_t size,
                      file_part *part) {
    if (!input->data)
        part->copy = r3d_task_alloc(&loader->task, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1);
    part->bytes = (r3d_bytes){input->data ? input->data + start : part->copy, (size_t)size};
    return input->data ||
           (part->copy &&
            r3d_check_model_read(loader, r3d_input_read(input, start, part->copy, (size_t)size)));
}

static bool read_text(r3d_loader *loader, const r3d_input *input) {
    file_part text = {0};
    const bool done = read_part(loader, input, input->start, input->end - input->start, &text) &&
                      read_document(loader, text.bytes, (r3d_bytes){NULL, 0});
    r3d_heap_free(loader->task.heap, text.copy);
    return done;
}

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* Reads the chunk at `start` if it is of this type, and else leaves `part` empty. */
static bool read_chunk(r3d_loader *loader, const r3d_input *input, uint64_t start, const char *type,
                       file_part *part) {
    char header[CHUNK_HEADER] = {0};
    if (start + CHUNK_HEADER <= input->end &&
        !r3d_check_model_read(loader, r3d_input_read(input, start, header, sizeof header)))
        return false;
    if (memcmp(header + 4, type, 4) != 0)
        return true;
    const uint64_t end = start + CHUNK_HEADER + r3d_little_endian(header);
    if (end > input->end)
        return r3d_task_fail(
            &loader->task, R3D_ERROR_FORMAT,
            "the file is cut short: its %s chunk ends at byte %llu, but it has %llu", type,
            (unsigned long long)end, (unsigned long long)input->end);
    return read_part(loader, input, start + CHUNK_HEADER, r3d_little_endian(header), part);
}

/* Some exporters leave the JSON's padding out of its length, and some out of the file. */
static bool read_chunks(r3d_loader *loader, const r3d_input *input, file_part *text,
                        file_part *binary) {
    if (!read_chunk(loader, input, GLB_HEADER, "JSON", text))
        return false;
    if (!text->bytes.data)
        return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                             "the file is cut short, or has no JSON chunk");
    const uint64_t end = GLB_HEADER + CHUNK_HEADER + (uint64_t)text->bytes.size;
    return loader->options.scope == R3D_LOAD_FILES ||
           (read_chunk(loader, input, end, "BIN", binary) &&
            (binary->bytes.data || read_chunk(loader, input, (end + 3) / 4 * 4, "BIN", binary)));
}

static bool read_binary(r3d_loader *loader, const r3d_input *input) {
    r3d_file_head head;
    if (!r3d_check_model_read(loader, r3d_input_read_head(input, &head)))
        return false;
    if (memcmp(head.text, "glTF", 4) != 0)
        return r3d_task_fail(&loader->task, R3D_ERROR_FORMAT,
                             "the file is binary data, and no glTF model");
    if (head.size >= GLB_HEADER && r3d_little_endian(head.text + 4) != 2)
        return r3d_task_fail(&loader->task, R3D_ERROR_UNSUPPORTED,
                             "the file's version is %u" R3D_GLTF_1_HINT,
                             r3d_little_endian(head.text + 4));
    file_part text = {0}, binary = {0};
    const bool done = read_chunks(loader, input, &text, &binary) &&
                      read_document(loader, text.bytes, binary.bytes);
    r3d_heap_free(loader->task.heap, text.copy);
    r3d_heap_free(loader->task.heap, binary.copy);
    return done;
}

static r3d_match test_binary(const r3d_file_head *head, bool is_expected) {
    (void)is_expected;
    return memcmp(head->text, "glTF", 4) == 0 ? R3D_MATCH_SURE : R3D_MATCH_NONE;
}

/* Its keys come in any order, so any JSON object may be one. */
static r3d_match test_text(const r3d_file_head *head, bool is_expected) {
    static const char blanks[] = " \t\r\n";
    const char *start = head->text + strspn(head->text, blanks);
    if (*start != '{')
        return is_expected && !*start && head->size ? R3D_MATCH_POSSIBLE : R3D_MATCH_NONE;
    return is_expected || start[1 + strspn(start + 1, blanks)] == '"' ? R3D_MATCH_SURE
                                                                      : R3D_MATCH_NONE;
}

const r3d_format r3d_gltf_format = {
    .id = R3D_FORMAT_GLTF,
    .extensions = ".gltf .glb",
    .up = {0, 1, 0},
    .binary = {.test = test_binary, .read = read_binary, .lists_files = true},
    .text = {.test = test_text, .read = read_text, .lists_files = true}};

r3d_mesh *r3d_load_gltf(const char *path, const r3d_load_options *options, r3d_error *error) {
    return r3d_load_only(&r3d_gltf_format, path, options, error);
}

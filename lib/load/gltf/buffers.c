#include "load/gltf/buffers.h"

#include "load/find.h"
#include "load/gltf/data_uri.h"
#include "load/gltf/meshopt.h"
#include "load/intern.h"

static const r3d_bytes NO_BYTES = {NULL, 0};

bool r3d_gltf_buffers_init(r3d_gltf_buffers *self, r3d_gltf_document *document,
                           r3d_bytes binary_chunk) {
    r3d_json *json = &document->json;
    *self = (r3d_gltf_buffers){.document = document,
                               .binary_chunk = binary_chunk,
                               .size = binary_chunk.size,
                               .stored = binary_chunk.size};
    self->buffers = r3d_json_alloc(json, document->counts[R3D_GLTF_BUFFERS], sizeof *self->buffers);
    self->views =
        r3d_json_alloc(json, document->counts[R3D_GLTF_BUFFER_VIEWS], sizeof *self->views);
    return self->views != NULL;
}

void r3d_gltf_buffers_finish(r3d_gltf_buffers *self) {
    r3d_loader *loader = self->document->json.loader;
    for (uint32_t i = 0; i < self->paths.count; i++)
        r3d_input_close(loader, &self->files[i]);
    r3d_names_finish(loader->task.heap, &self->paths);
    r3d_heap_free(loader->task.heap, self->files);
}

static r3d_bytes read_file(r3d_gltf_buffers *self, r3d_json_value buffer, const char *uri) {
    const r3d_json *json = &self->document->json;
    r3d_loader *loader = json->loader;
    r3d_found_file found = {0};
    if (!r3d_find_uri(loader, loader->folder.text, uri, &found)) {
        r3d_json_fail(json, R3D_ERROR_FILE, buffer, "is the file '%.120s', which %s",
                      r3d_path_tail(uri), found.failure);
        return NO_BYTES;
    }
    const uint32_t known = self->paths.count;
    const uint32_t index =
        r3d_intern(&loader->task, &self->paths, found.path.text, strlen(found.path.text),
                   &self->files, &found.input, sizeof found.input);
    if (index != known)
        r3d_input_close(loader, &found.input);
    if (index == R3D_NONE)
        return NO_BYTES;
    r3d_input *file = &self->files[index];
    if (!r3d_check_read(loader, uri, r3d_input_load(loader, file)))
        return NO_BYTES;
    return (r3d_bytes){file->data, (size_t)file->end};
}

/* A buffer may be shorter than it claims, so long as its views fit. */
static r3d_bytes buffer_of(r3d_gltf_buffers *self, r3d_json_value object) {
    r3d_json *json = &self->document->json;
    const uint32_t index =
        r3d_gltf_index(self->document, r3d_json_member(json, object, "buffer"), R3D_GLTF_BUFFERS);
    if (index == R3D_NONE) {
        r3d_json_fail(json, R3D_ERROR_FORMAT, object, "has no \"buffer\"");
        return NO_BYTES;
    }
    r3d_bytes *bytes = &self->buffers[index];
    const uint32_t known_files = self->paths.count;
    if (bytes->data || !r3d_json_is_sound(json))
        return *bytes;
    const r3d_json_value buffer = r3d_gltf_item(self->document, R3D_GLTF_BUFFERS, index);
    const r3d_json_value uri = r3d_json_member(json, buffer, "uri");
    if (r3d_is_data_uri(json, uri))
        *bytes = r3d_read_data_uri(json, uri);
    else if (r3d_json_source(json, uri).size)
        *bytes = read_file(self, buffer, r3d_json_text(json, uri));
    else if (self->binary_chunk.data)
        *bytes = self->binary_chunk;
    else
        r3d_json_fail(json, R3D_ERROR_FORMAT, buffer,
                      "has no \"uri\", and the file no binary chunk");
    const bool is_new = r3d_is_data_uri(json, uri) || self->paths.count > known_files;
    self->size += is_new ? bytes->size : 0;
    self->stored += is_new ? bytes->size : 0;
    return *bytes;
}

/* For a buffer view, or its compressed form. */
static r3d_bytes bytes_of(r3d_gltf_buffers *self, r3d_json_value object) {
    const r3d_json *json = &self->document->json;
    const r3d_bytes buffer = buffer_of(self, object);
    const uint64_t offset = r3d_gltf_count(json, object, "byteOffset", 0);
    const uint64_t length = r3d_json_count(json, r3d_json_required(json, object, "byteLength"), 0);
    if (offset + length > buffer.size) {
        const r3d_json_value owner =
            r3d_gltf_follow(self->document, object, "buffer", R3D_GLTF_BUFFERS);
        const bool is_short = r3d_gltf_count(json, owner, "byteLength", 0) > buffer.size;
        r3d_json_fail(json, R3D_ERROR_FORMAT, object, "ends at byte %llu, but its buffer %s %zu",
                      (unsigned long long)(offset + length), is_short ? "is cut short at" : "has",
                      buffer.size);
    }
    if (!buffer.data || !r3d_json_is_sound(json))
        return NO_BYTES;
    return (r3d_bytes){(const char *)buffer.data + offset, (size_t)length};
}

/* A file may hold the same bytes uncompressed too, for readers with no decoder. */
static bool can_do_without(const r3d_gltf_buffers *self, r3d_json_value view) {
#ifdef R3D_HAVE_MESHOPT
    (void)self, (void)view;
    return false;
#else
    return r3d_json_member(&self->document->json,
                           r3d_gltf_follow(self->document, view, "buffer", R3D_GLTF_BUFFERS),
                           "uri");
#endif
}

bool r3d_gltf_spend(r3d_gltf_buffers *self, r3d_json_value object, uint64_t bytes) {
    enum { MOST_TIMES = 256, ALLOWANCE = 64 << 20 };
    self->spent += bytes;
    return self->spent <= MOST_TIMES * self->stored + ALLOWANCE ||
           r3d_json_fail(
               &self->document->json, R3D_ERROR_LIMIT, object,
               "is one too many: the file unpacks to more than the limit of %d times its buffers",
               MOST_TIMES);
}

r3d_gltf_view *r3d_gltf_view_of(r3d_gltf_buffers *self, r3d_json_value object) {
    r3d_json *json = &self->document->json;
    const uint32_t index = r3d_gltf_index(
        self->document, r3d_json_member(json, object, "bufferView"), R3D_GLTF_BUFFER_VIEWS);
    if (index == R3D_NONE) {
        r3d_json_fail(json, R3D_ERROR_FORMAT, object, "has no \"bufferView\"");
        return NULL;
    }
    r3d_gltf_view *view = &self->views[index];
    if (view->bytes.data)
        return view;
    const r3d_json_value value = r3d_gltf_item(self->document, R3D_GLTF_BUFFER_VIEWS, index);
    const r3d_json_value packed = r3d_gltf_extension(json, value, "EXT_meshopt_compression");
    view->stride = r3d_gltf_count(json, value, "byteStride", 0);
    if (packed && !can_do_without(self, value)) {
        view->bytes = r3d_gltf_decompress(json, packed, bytes_of(self, packed));
        self->size += view->bytes.size;
        if (!r3d_gltf_spend(self, value, view->bytes.size))
            return NULL;
    } else {
        view->bytes = bytes_of(self, value);
    }
    return view->bytes.data && r3d_task_advance(&json->loader->task, 0) ? view : NULL;
}

bool r3d_gltf_list_buffers(r3d_gltf_buffers *self) {
    r3d_json *json = &self->document->json;
    r3d_loader *loader = json->loader;
    for (uint32_t i = 0; i < self->document->counts[R3D_GLTF_BUFFERS] && r3d_json_is_sound(json);
         i++) {
        const r3d_json_value uri =
            r3d_json_member(json, r3d_gltf_item(self->document, R3D_GLTF_BUFFERS, i), "uri");
        if (uri && !self->buffers[i].data && !r3d_is_data_uri(json, uri) &&
            r3d_task_advance(&loader->task, 0))
            r3d_find_uri(loader, loader->folder.text, r3d_json_text(json, uri),
                         &(r3d_found_file){.only_lists = true});
    }
    return r3d_json_is_sound(json);
}

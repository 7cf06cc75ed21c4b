#include "load/3mf/document.h"

#include "load/intern.h"

enum { LONGEST_NAME = 1024 };

uint32_t r3d_3mf_name_part(r3d_3mf_document *document, uint32_t entry) {
    return r3d_intern(r3d_3mf_task(document), &document->part_keys, &entry, sizeof entry,
                      &document->parts, &entry, sizeof entry);
}

uint32_t r3d_3mf_name_object(r3d_3mf_document *document, r3d_3mf_id id) {
    const r3d_3mf_object object = {.id = id, .group_id = R3D_NONE, .index = R3D_NONE};
    return r3d_intern(r3d_3mf_task(document), &document->object_keys, &id, sizeof id,
                      &document->objects, &object, sizeof object);
}

uint32_t r3d_3mf_name_group(r3d_3mf_document *document, r3d_3mf_id id) {
    const r3d_3mf_group group = {.kind = R3D_3MF_UNDEFINED};
    return r3d_intern(r3d_3mf_task(document), &document->group_keys, &id, sizeof id,
                      &document->groups, &group, sizeof group);
}

uint32_t r3d_3mf_name_texture(r3d_3mf_document *document, r3d_3mf_id id) {
    const r3d_3mf_texture texture = {.path = NULL};
    return r3d_intern(r3d_3mf_task(document), &document->texture_keys, &id, sizeof id,
                      &document->textures, &texture, sizeof texture);
}

const char *r3d_3mf_keep(r3d_3mf_document *document, const char *text) {
    const size_t length = strlen(text);
    const uint32_t index = r3d_intern(r3d_3mf_task(document), &document->strings, text,
                                      length < LONGEST_NAME ? length : LONGEST_NAME, NULL, NULL, 0);
    return index == R3D_NONE ? "" : document->strings.items[index];
}

void r3d_3mf_document_finish(r3d_3mf_document *document) {
    r3d_heap *heap = r3d_3mf_task(document)->heap;
    for (uint32_t i = 0; i < document->object_keys.count; i++) {
        r3d_3mf_mesh_finish(&document->objects[i].mesh, heap);
        r3d_heap_free(heap, document->objects[i].components);
        r3d_heap_free(heap, document->objects[i].volumes);
    }
    for (uint32_t i = 0; i < document->group_keys.count; i++)
        r3d_heap_free(heap, document->groups[i].words);
    r3d_names_finish(heap, &document->strings);
    r3d_names_finish(heap, &document->part_keys);
    r3d_names_finish(heap, &document->object_keys);
    r3d_names_finish(heap, &document->group_keys);
    r3d_names_finish(heap, &document->texture_keys);
    r3d_heap_free(heap, document->parts);
    r3d_heap_free(heap, document->objects);
    r3d_heap_free(heap, document->groups);
    r3d_heap_free(heap, document->textures);
    r3d_heap_free(heap, document->filaments);
    r3d_archive_close(&document->archive);
}

#include "load/gltf/textures.h"

#include "image/decode.h"
#include "load/gltf/data_uri.h"
#include "load/texture_sizes.h"

#include <stdio.h>

/* About what decoding makes of an image's bytes. */
enum { IMAGE_GROWTH = 32 };

/* OpenGL's numbers. */
enum {
    NEAREST = 9728,
    LINEAR,
    NEAREST_MIPMAP_NEAREST = 9984,
    NEAREST_MIPMAP_LINEAR = 9986,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

static bool is_in_a_file(const r3d_json *json, r3d_json_value image) {
    const r3d_json_value uri = r3d_json_member(json, image, "uri");
    return r3d_json_source(json, uri).size && !r3d_is_data_uri(json, uri);
}

bool r3d_gltf_textures_init(r3d_gltf_textures *self, r3d_gltf_buffers *buffers) {
    r3d_gltf_document *document = buffers->document;
    r3d_json *json = &document->json;
    r3d_loader *loader = json->loader;
    *self = (r3d_gltf_textures){.buffers = buffers, .set = {.loader = loader, .has_uris = true}};
    self->references =
        r3d_json_alloc(json, document->counts[R3D_GLTF_IMAGES], sizeof *self->references);
    r3d_path model;
    if (!r3d_model_real_path(loader, &model))
        return false;
    for (uint32_t i = 0; i < document->counts[R3D_GLTF_IMAGES] && r3d_json_is_sound(json); i++) {
        const r3d_json_value image = r3d_gltf_item(document, R3D_GLTF_IMAGES, i);
        const bool is_external = is_in_a_file(json, image);
        char place[24];
        (void)snprintf(place, sizeof place, "images[%u]", i);
        const char *name =
            is_external ? r3d_json_text(json, r3d_json_member(json, image, "uri")) : place;
        self->references[i] = r3d_image_set_add(&self->set, model.text, name, strlen(name));
        if (!is_external && self->references[i] != R3D_NONE)
            self->set.references[self->references[i]].embedded.data = "";
    }
    return r3d_json_is_sound(json);
}

void r3d_gltf_textures_finish(r3d_gltf_textures *self) {
    r3d_image_set_finish(&self->set);
    r3d_heap_free(self->set.loader->task.heap, self->bindings);
}

/* ---- Maps ---- */

/* An extension's image stands beside a plain one, or else is all that there is to try. */
static uint32_t image_of(const r3d_gltf_document *document, r3d_json_value texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "KHR_texture_basisu",
                                             "EXT_texture_avif", "MSFT_texture_dds"};
    const r3d_json *json = &document->json;
    uint32_t image =
        r3d_gltf_index(document, r3d_json_member(json, texture, "source"), R3D_GLTF_IMAGES);
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        const r3d_json_value source =
            r3d_json_member(json, r3d_gltf_extension(json, texture, extensions[i]), "source");
        if (source && (image == R3D_NONE || (i == 0 && r3d_decodes_webp())))
            image = r3d_gltf_index(document, source, R3D_GLTF_IMAGES);
    }
    return image;
}

static r3d_wrap wrap_of(const r3d_json *json, r3d_json_value sampler, const char *key) {
    const double mode = r3d_gltf_number(json, sampler, key, 0);
    return mode == CLAMP_TO_EDGE     ? R3D_WRAP_CLAMP
           : mode == MIRRORED_REPEAT ? R3D_WRAP_MIRROR
                                     : R3D_WRAP_REPEAT;
}

/* The file's v points down, both before the transform and after it. */
static void read_transform(const r3d_json *json, r3d_json_value transform, r3d_map *map) {
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    r3d_json_numbers(json, r3d_json_member(json, transform, "offset"), offset, 2);
    r3d_json_numbers(json, r3d_json_member(json, transform, "scale"), scale, 2);
    const double angle = r3d_gltf_number(json, transform, "rotation", 0);
    const double cosine = r3d_cosine(angle), sine = r3d_sine(angle);
    for (uint32_t k = 0; k < 2; k++) /* where 0 would count as 1 */
        map->uv_scale[k] = (float)(scale[k] * cosine) != 0 ? (float)(scale[k] * cosine) : 1e-20f;
    map->uv_shear[0] = (float)(-scale[1] * sine);
    map->uv_shear[1] = (float)(scale[0] * sine);
    map->uv_offset[0] = (float)(offset[0] + scale[1] * sine);
    map->uv_offset[1] = (float)(1 - offset[1] - scale[1] * cosine);
}

uint32_t r3d_gltf_read_map(const r3d_gltf_textures *self, r3d_json_value info, r3d_map *map) {
    const r3d_gltf_document *document = self->buffers->document;
    const r3d_json *json = &document->json;
    const r3d_json_value texture = r3d_gltf_follow(document, info, "index", R3D_GLTF_TEXTURES);
    const uint32_t image = image_of(document, texture);
    if (image == R3D_NONE)
        return R3D_NONE;
    const r3d_json_value sampler = r3d_gltf_follow(document, texture, "sampler", R3D_GLTF_SAMPLERS);
    const r3d_json_value transform = r3d_gltf_extension(json, info, "KHR_texture_transform");
    const uint64_t set =
        r3d_gltf_count(json, transform, "texCoord", r3d_gltf_count(json, info, "texCoord", 0));
    const double shrinking = r3d_gltf_number(json, sampler, "minFilter", 0);
    *map = (r3d_map){.wrap = {wrap_of(json, sampler, "wrapS"), wrap_of(json, sampler, "wrapT")},
                     .uv_set = set < UINT16_MAX ? (uint32_t)set : UINT16_MAX,
                     .nearest = r3d_gltf_number(json, sampler, "magFilter", 0) == NEAREST,
                     .no_mips = shrinking == NEAREST || shrinking == LINEAR,
                     .crisp = shrinking == NEAREST || shrinking == NEAREST_MIPMAP_NEAREST ||
                              shrinking == NEAREST_MIPMAP_LINEAR};
    read_transform(json, transform, map);
    return image;
}

bool r3d_gltf_bind(r3d_gltf_textures *self, r3d_gltf_binding binding) {
    r3d_gltf_binding *added = r3d_task_extend(&self->set.loader->task, &self->bindings,
                                              &self->binding_count, 1, sizeof binding);
    if (added)
        *added = binding;
    return added != NULL;
}

/* ---- Images ---- */

static bool request(r3d_gltf_textures *self, uint32_t index) {
    r3d_gltf_document *document = self->buffers->document;
    r3d_json *json = &document->json;
    r3d_image_reference *reference = &self->set.references[self->references[index]];
    const r3d_json_value image = r3d_gltf_item(document, R3D_GLTF_IMAGES, index);
    const r3d_json_value uri = r3d_json_member(json, image, "uri");
    if (!reference->is_requested && r3d_is_data_uri(json, uri)) {
        reference->embedded = r3d_read_data_uri(json, uri);
    } else if (!reference->is_requested && r3d_json_member(json, image, "bufferView")) {
        r3d_gltf_view *view = r3d_gltf_view_of(self->buffers, image);
        if (!view ||
            !r3d_gltf_spend(self->buffers, image,
                            (view->holds_image ? 1 : IMAGE_GROWTH) * (uint64_t)view->bytes.size))
            return false;
        view->holds_image = true;
        reference->embedded = view->bytes;
    }
    return r3d_json_is_sound(json) && r3d_image_set_request(&self->set, self->references[index], 0);
}

static void demand(r3d_gltf_textures *self, r3d_gltf_binding binding) {
    const r3d_loader *loader = self->set.loader;
    const r3d_map *map = r3d_map_in(&loader->mesh->materials[binding.material], binding.slot);
    r3d_image_set_demand(
        &self->set, self->references[binding.image],
        (r3d_image_demand){.least_size = r3d_least_texture_size(loader, binding.material, map),
                           .holds_light = r3d_holds_light(binding.slot)});
}

/* Runs twice: to ask for the slot's texture, and to put it in. */
static void fill_slot(const r3d_gltf_textures *self, r3d_gltf_binding binding) {
    r3d_material *material = &self->set.loader->mesh->materials[binding.material];
    const uint32_t number = self->set.references[self->references[binding.image]].image;
    if (number == R3D_NONE) {
        /* Alone, these factors would hide the colour that is left. */
        if (binding.slot == R3D_SLOT_EMISSION)
            material->emission = (r3d_color){0, 0, 0};
        if (binding.slot == R3D_SLOT_METAL)
            material->physical.metal = 0;
        return;
    }
    const bool needs_alpha = binding.slot == R3D_SLOT_COLOR
                                 ? material->alpha_mode != R3D_ALPHA_MODE_OPAQUE
                                 : r3d_slots[binding.slot].first_channel == R3D_ALPHA_CHANNEL;
    const r3d_image_use use = needs_alpha ? R3D_USE_AS_IT_IS : R3D_USE_OPAQUE;
    self->set.images[number].needs[use] = true;
    self->set.images[number].pixels.holds_light |= r3d_holds_light(binding.slot);
    r3d_map_to_edit(material, binding.slot)->texture = self->set.images[number].textures[use];
}

bool r3d_gltf_load_textures(r3d_gltf_textures *self, float fraction) {
    r3d_loader *loader = self->set.loader;
    const float start = loader->task.fraction;
    if (self->binding_count && r3d_fits_textures(loader) &&
        !r3d_measure_texture_sizes(loader, start))
        return false;
    const float share = r3d_image_set_decodes_last(&self->set) ? 0 : fraction - start;
    for (uint32_t i = 0; i < self->binding_count; i++) {
        demand(self, self->bindings[i]);
        if (!request(self, self->bindings[i].image) ||
            !r3d_task_advance(&loader->task, start + share * (float)i / (float)self->binding_count))
            return false;
    }
    if (!r3d_image_set_complete(&self->set, fraction))
        return false;
    for (uint32_t i = 0; i < self->binding_count; i++)
        fill_slot(self, self->bindings[i]);
    if (loader->options.scope == R3D_LOAD_ALL && !r3d_image_set_make_textures(&self->set))
        return false;
    for (uint32_t i = 0; i < self->binding_count; i++)
        fill_slot(self, self->bindings[i]);
    return r3d_task_advance(&loader->task, fraction);
}

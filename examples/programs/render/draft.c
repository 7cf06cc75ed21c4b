#include "draft.h"

#include "blank.h"
#include "load.h"
#include "system.h"

#include "programs/model.h"
#include "programs/model_scene.h"

#include <stdlib.h>

/* What counts as small. Past these, a model has enough work to share among all threads. */
enum {
    MOST_FILE_BYTES = 8 << 20,
    MOST_TEXTURE_SIZE = 2048,
    MOST_PIXELS = 1 << 23, /* a little more than 3840x2160 */
    MOST_PIXELS_OF_ALL_FRAMES = 1 << 25,
    LOAD_MEGABYTES = 96,
    DRAW_MEGABYTES = 128,
    MOST_PICTURE_BYTES = 32 << 20
};

static uint32_t frames_to_draw(const program_options *options) {
    return options->action == ACTION_INFO ? 0 : options_frame_count(options);
}

bool drafts_suit(const program_options *options) {
    const uint64_t pixels = (uint64_t)options->width * options->height;
    /* --max-memory allows the process one model's worth, and --bench times a model by itself. */
    if (options->max_megabytes || options->action == ACTION_BENCH)
        return false;
    return options->action == ACTION_INFO ||
           (options->backend == BACKEND_MEMORY && pixels <= MOST_PIXELS &&
            pixels * frames_to_draw(options) <= MOST_PIXELS_OF_ALL_FRAMES);
}

void draft_maker_init(draft_maker *maker, const program_options *options, uint32_t threads) {
    *maker = (draft_maker){.options = *options, .budget.megabytes = DRAW_MEGABYTES};
    maker->options.max_megabytes = LOAD_MEGABYTES;
    maker->options.renderer.threads.count = threads;
    maker->options.renderer.allocator = budget_allocator(&maker->budget);
}

void draft_maker_finish(draft_maker *maker) { output_close(&maker->output); }

/* To the draft's last frame. */
static bool append(void *user, const void *bytes, size_t size) {
    model_draft *draft = user;
    draft_frame *picture = &draft->frames[draft->frame_count - 1];
    if (size > picture->capacity - picture->size) {
        const size_t more = size + picture->capacity / 2 + 64;
        char *grown = draft->bytes + more <= MOST_PICTURE_BYTES
                          ? realloc(picture->bytes, picture->capacity + more)
                          : NULL;
        if (!grown)
            return false;
        picture->bytes = grown;
        picture->capacity += more;
        draft->bytes += more;
    }
    memcpy(picture->bytes + picture->size, bytes, size);
    picture->size += size;
    return true;
}

static bool draw_pictures(draft_maker *maker, model_draft *draft) {
    const program_options *options = &maker->options;
    const uint32_t frames = frames_to_draw(options);
    r3d_error error;
    model_scene shown;
    bool good = !model_scene_init(&shown, options, draft->mesh, &error) &&
                (maker->output.backend || !output_open(&maker->output, options, &error));
    while (good && draft->frame_count < frames) {
        const uint32_t frame = draft->frame_count++;
        model_scene_turn(&shown, frame, frames);
        good = !blank_draw(&maker->output, &shown.scene, frame, &draft->frames[frame].blank_reason,
                           &error);
        if (good && draft->frame_count % options_frames_per_file(options) == 0)
            good = !output_encode(&maker->output, &shown.scene, append, draft, &error);
    }
    model_scene_free(&shown);
    if (!maker->budget.exceeded)
        return good;
    /* The search for a blank picture's cause may have gone without, and the renderer is full. */
    output_close(&maker->output);
    maker->budget.exceeded = false;
    return false;
}

model_draft *draft_create(draft_maker *maker, uint32_t model) {
    const program_options *options = &maker->options;
    const uint32_t frames = frames_to_draw(options);
    /* A pipe could not be read a second time. */
    file_identity regular;
    model_draft *draft = system_identify(options->models[model], &regular)
                             ? calloc(1, sizeof *draft + frames * sizeof(draft_frame))
                             : NULL;
    if (!draft)
        return NULL;
    r3d_load_options load = load_options_for(options, load_scope_of(options));
    load.limits.max_file_size = MOST_FILE_BYTES;
    load.limits.max_texture_size = frames ? MOST_TEXTURE_SIZE : 0;
    draft->mesh = model_load(options, options->models[model], load, NULL);
    if (!draft->mesh || (frames && !draw_pictures(maker, draft))) {
        draft_destroy(draft);
        return NULL;
    }
    draft->bytes += r3d_mesh_get_info(draft->mesh)->bytes;
    return draft;
}

void draft_destroy(model_draft *draft) {
    if (!draft)
        return;
    for (uint32_t i = 0; i < draft->frame_count; i++)
        free(draft->frames[i].bytes);
    r3d_mesh_destroy(draft->mesh);
    free(draft);
}

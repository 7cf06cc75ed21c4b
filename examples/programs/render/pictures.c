#include "pictures.h"

#include "blank.h"
#include "names.h"
#include "print.h"

#include <stdlib.h>

/* `path` is NULL for standard output. Sets `blank` if the frame is. */
static r3d_status draw_frame(const picture_job *job, uint32_t frame, const char *path, bool *blank,
                             r3d_error *error) {
    const char *reason = job->draft ? job->draft->frames[frame].blank_reason : NULL;
    if (!job->draft) {
        model_scene_turn(job->shown, frame, options_frame_count(job->options));
        const r3d_status status =
            blank_draw(job->output, &job->shown->scene, frame, &reason, error);
        if (status)
            return status;
    }
    if (!reason)
        return R3D_OK;
    char place[32] = "";
    if (options_animate(job->options))
        (void)snprintf(place, sizeof place, "frame %u of ", frame);
    r3d_error warning;
    r3d_error_set(&warning, R3D_OK, "nothing of %.180s shows in %s%.180s: %s",
                  job->options->models[job->model], place, path ? path : "the picture", reason);
    print_message("warning", warning.message);
    *blank = true;
    return R3D_OK;
}

/* The file that starts with this frame. */
static r3d_status write_picture(const picture_job *job, uint32_t first, const char *path,
                                r3d_error *error) {
    const uint32_t last = first + options_frames_per_file(job->options) - 1;
    r3d_status status = R3D_OK;
    bool blank = false;
    for (uint32_t frame = first; frame <= last && !status; frame++)
        status = draw_frame(job, frame, path, &blank, error);
    if (!status)
        status = options_check_strict(job->options, blank, error);
    if (status)
        return status;
    const draft_frame *drafted = job->draft ? &job->draft->frames[last] : NULL;
    return drafted ? output_save(path, drafted->bytes, drafted->size, error)
                   : output_write(job->output, &job->shown->scene, path, error);
}

static r3d_status write_file(const picture_job *job, uint32_t first, const char *path,
                             r3d_error *error) {
    const bool named_by_user = job->options->output && !options_number_files(job->options);
    r3d_status status = guard_check(job->guard, path, named_by_user, error);
    if (!status)
        status = write_picture(job, first, path, error);
    if (status)
        return status;
    if (!named_by_user) {
        print_text(stdout, path, "\n");
        (void)fflush(stdout);
    }
    return guard_add_picture(job->guard, path, error);
}

static r3d_status out_of_memory(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
}

/* Looks at a turntable's numbered frames before the first is written. Keeping them all would take
 * memory without bound, so they are drawn twice. */
static r3d_status rehearse(const picture_job *job, r3d_error *error) {
    r3d_status status = R3D_OK;
    bool blank = false;
    for (uint32_t frame = 0; frame < options_frame_count(job->options) && !status; frame++) {
        char *path = picture_path(job->options, job->model, job->duplicates, frame);
        status = path ? draw_frame(job, frame, path, &blank, error) : out_of_memory(error);
        free(path);
    }
    return status ? status : options_check_strict(job->options, blank, error);
}

r3d_status pictures_write(const picture_job *job, r3d_error *error) {
    const program_options *options = job->options;
    if (options_to_stdout(options))
        return write_picture(job, 0, NULL, error);
    r3d_status status =
        options->strict && options_number_files(options) ? rehearse(job, error) : R3D_OK;
    for (uint32_t frame = 0; frame < options_frame_count(options) && !status;
         frame += options_frames_per_file(options)) {
        char *path = picture_path(options, job->model, job->duplicates, frame);
        status = path ? write_file(job, frame, path, error) : out_of_memory(error);
        free(path);
    }
    return status;
}

#include "load/ply/ply.h"

#include "base/text.h"
#include "load/load.h"
#include "load/ply/body.h"
#include "load/scanner.h"

static bool read_ply(r3d_loader *loader, const r3d_input *input) {
    r3d_ply_header header = {0};
    r3d_image_set images = {.loader = loader};
    r3d_ply_looks looks = {.header = &header, .images = &images};
    const bool done = r3d_ply_read_header(&header, &images, input) &&
                      (loader->options.scope == R3D_LOAD_FILES
                           ? r3d_image_set_complete(&images, 1)
                           : r3d_ply_check_header(&header, loader, input) &&
                                 r3d_ply_read_body(&looks, input) && r3d_ply_load_textures(&looks));
    r3d_ply_looks_finish(&looks);
    r3d_image_set_finish(&images);
    r3d_ply_header_finish(&header, loader->task.heap);
    return done;
}

static r3d_match test_text(const r3d_file_head *head, bool is_expected) {
    (void)is_expected;
    const char *start = head->text + strspn(head->text, " \t\r\n");
    return r3d_text_starts(start, "ply") && r3d_is_space[(uint8_t)start[3]] ? R3D_MATCH_SURE
                                                                            : R3D_MATCH_NONE;
}

static r3d_match test_binary(const r3d_file_head *head, bool is_expected) {
    return strstr(head->text, "format ascii") ? R3D_MATCH_NONE : test_text(head, is_expected);
}

const r3d_format r3d_ply_format = {
    .id = R3D_FORMAT_PLY,
    .extensions = ".ply",
    .up = {0, 1, 0},
    .binary = {.test = test_binary, .read = read_ply, .lists_files = true},
    .text = {.test = test_text, .read = read_ply, .lists_files = true}};

r3d_mesh *r3d_load_ply(const char *path, const r3d_load_options *options, r3d_error *error) {
    return r3d_load_only(&r3d_ply_format, path, options, error);
}

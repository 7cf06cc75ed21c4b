/* An app that asks for the TIFF decoder. It prints the model's warnings. */
#include <r3d/r3d.h>

#include <stdio.h>

int main(int count, char **arguments) {
    const r3d_image_decoder *tiff = r3d_tiff_decoder();
    const r3d_load_options options = {.decoders = &tiff, .decoder_count = 1};
    r3d_mesh *mesh = count > 1 ? r3d_load(arguments[1], &options, NULL) : NULL;
    if (!mesh)
        return 1;
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    for (uint32_t i = 0; i < info->warning_count; i++)
        puts(info->warnings[i]);
    r3d_mesh_destroy(mesh);
    return 0;
}

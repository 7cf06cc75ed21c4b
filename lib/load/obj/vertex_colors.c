#include "load/obj/vertex_colors.h"

#include "base/text.h"
#include "load/color_range.h"

bool r3d_obj_add_colors(r3d_builder *builder, uint32_t first, uint32_t count) {
    const uint32_t held = r3d_builder_vertex_count(builder, R3D_COLORS);
    float *colors = r3d_builder_add_vertices(builder, R3D_COLORS, held, first - held + count);
    for (size_t i = 0; colors && i < 3 * (size_t)(first - held); i++)
        colors[i] = NAN;
    return colors != NULL;
}

bool r3d_obj_resolve_colors(r3d_builder *builder, const char *mrgb, uint32_t mrgb_count,
                            bool *are_black) {
    const uint32_t positions = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    if (!mrgb_count && !r3d_builder_vertex_count(builder, R3D_COLORS))
        return true;
    if (!r3d_obj_add_colors(builder, positions, 0))
        return false;
    float *colors = r3d_builder_vertices(builder, R3D_COLORS, 0);
    const float scale = r3d_color_range(colors, 3 * (size_t)positions);
    *are_black = true;
    for (size_t i = 0; i < 3 * (size_t)positions; i++) {
        if (!isnan(colors[i])) {
            colors[i] = colors[i] < 0 ? 0 : colors[i] < scale ? colors[i] / scale : 1;
        } else if (i / 3 < mrgb_count) {
            const char *digits = mrgb + 8 * (i / 3) + 2 + 2 * (i % 3);
            colors[i] = (float)(16 * r3d_hex_digit(digits[0]) + r3d_hex_digit(digits[1])) / 255;
        } else {
            colors[i] = 1;
            continue;
        }
        *are_black = *are_black && colors[i] == 0;
    }
    return true;
}

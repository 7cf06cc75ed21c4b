#include "load/stl/colors.h"

#include "base/bytes.h"
#include "r3d/material.h"

enum { FLAG = 0x8000 };

/* Magics writes "COLOR=" in the header, and then red, green, blue and alpha bytes. */
r3d_stl_color_scheme r3d_stl_read_color_scheme(const uint8_t title[R3D_STL_TITLE]) {
    r3d_stl_color_scheme scheme = {false, r3d_material_default().diffuse};
    for (const uint8_t *at = title; !scheme.is_magics && at + 10 <= title + R3D_STL_TITLE; at++) {
        scheme.is_magics = memcmp(at, "COLOR=", 6) == 0;
        /* Four zeros or blanks are the header's padding, and no colour. */
        if (scheme.is_magics && r3d_big_endian(at + 6) != 0 && memcmp(at + 6, "    ", 4) != 0)
            scheme.plain = r3d_color_hex(r3d_big_endian(at + 6) >> 8);
    }
    return scheme;
}

r3d_color r3d_stl_facet_color(const r3d_stl_color_scheme *scheme, uint32_t attribute) {
    if (scheme->is_magics == ((attribute & FLAG) != 0))
        return scheme->plain;
    const float low = (float)(attribute & 31) / 31, middle = (float)(attribute >> 5 & 31) / 31;
    const float high = (float)(attribute >> 10 & 31) / 31;
    return scheme->is_magics ? (r3d_color){low, middle, high} : (r3d_color){high, middle, low};
}

r3d_color r3d_stl_model_color(const r3d_stl_color_scheme *scheme, uint32_t attribute) {
    /* What a program leaves there if it never sets the bytes: zeros, blanks, or the fill of MSVC's
     * debug builds. */
    const bool is_unset = (attribute & ~(uint32_t)FLAG) == 0 || attribute == 0x2020 ||
                          attribute == 0xCCCC || attribute == 0xCDCD;
    return is_unset ? scheme->plain : r3d_stl_facet_color(scheme, attribute);
}

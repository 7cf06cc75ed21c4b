#include "font.h"

#include <string.h>

/* From ' ' to '~', then the box. A glyph is strokes with spaces between them, and a stroke is a
 * run of points. A point is a digit for x, and a letter for y: A is the foot of a descender, D the
 * baseline, K the top of an x and N the top of a capital. A small letter marks a control point,
 * which the stroke curves towards; between two of them it passes through the midpoint. */
/* clang-format off */
static const char *const glyphs[96] = {
    "1D", "0N0G 0D0D", "0N0L 2N2L", "3N1D 6N4D 0G6G 1K7K", "5M2M0m0i5i5e3E0E 3O2C",
    "2N4n4i0i0n2N 7H9h9d5d5h7H 8N1D", "7D2K0n3N5n4K0h0G0d3D6d7I", "0N0L", "2O0l0I0e2B",
    "0O2l2I2e0B", "2N2I 0M4J 4M0J", "0H6H 3K3E", "1E1D0B", "0H3H", "0D0D", "4N0C",
    "3N6n6J6H6d3D0d0H0J0n3N", "0L3N3D 0D5D", "0M1n3N6n6K6j0D6D", "0N3N6n6i3I2I 3I6i6d3D0D",
    "5D5N0G7G", "5N1N0I3J6j6d3D0D", "5N4N0n0H0d3D6d6j3J1j0H", "0N6N2D",
    "3I6i6n0n0i3I6i6d0d0i3I", "1D2D6d6J6n3N0n0h3H5h6J", "0D0D 0J0J", "1E1D0B 1J1J", "6K0H6E",
    "0F6F 0J6J", "0K6H0E", "0M1n3N5n5k2i2G 2D2D", "6J6g3g3k6J6F9f9n0n0b6B", "0D4N8D 2G6G",
    "0D0N3N6n6i3I0I 3I6i6d3D0D", "7M6n4N0n0d4D6d7E", "0D0N3N7n7d3D0D", "6N0N0D6D 0I5I",
    "5N0N0D 0I5I", "7M6n4N0n0d4D6d7E7I4I", "0N0D 7N7D 0I7I", "0N0D", "3N3F3d1D0D",
    "0N0D 6N0H 2J7D", "0N0D5D", "0D0N4F8N8D", "0D0N7D7N", "4N8n8d0d0n4N", "0D0N3N6n6h3H0H",
    "4N8n8d0d0n4N 5F8B", "0D0N3N6n6i3I0I 3I7D", "6M5n3N0n0j3I6h6d3D1d0E", "0N8N 4N4D",
    "0N0H0d7d7H7N", "0N4D8N", "0N2D5L7D9N", "0N7D 7N0D", "0N3I6N 3I3D", "0N7N0D7D", "2O0O0B2B",
    "0N4C", "0O2O2B0B", "0K3N6K", "0B6B", "0O2M", "1K3K5k5I5D 5H3H0h0d2D4d5F",
    "0N0D 0I1k3K6k6d3D1d0F", "5K3K0k0d3D5D", "6N6D 6I5k3K0k0d3D5d6F", "0H6H6k3K0k0d3D5D",
    "4N3N1n1L1D 0K4K", "6K6D6a3A1A 6I5k3K0k0d3D5d6F", "0N0D 0I1k3K5k5I5D", "0K0D 0N0N",
    "1K1C1a0A 1N1N", "0N0D 5K0G 2H5D", "0N0D", "0K0D 0I1k2K4k4I4D 4I5k6K8k8I8D",
    "0K0D 0I1k3K5k5I5D", "3K6k6d0d0k3K", "0K0A 0I1k3K6k6d3D1d0F", "6K6A 6I5k3K0k0d3D5d6F",
    "0K0D 0I1k3K", "5K2K0k0h5g5d3D0D", "1M1F1d3D4D 0K4K", "5K5D 5F4d2D0d0F0K", "0K3D6K",
    "0K2D4K6D8K", "0K5D 0D5K", "0K3D 6K2B1a0A", "0K5K0D5D", "4O2o2i0I2h2b4B", "0O0A",
    "0O2o2i4I2h2b0B", "0H1j5g6I", "0D0M5M5D0D",
};
/* clang-format on */

#define GAP 2.8 /* from one glyph's last stroke to the next one's first */

typedef struct pen {
    const ui_canvas *canvas;
    uint32_t color;
    double unit, width;
    r3d_vec3 origin;
} pen;

static const char *glyph_of(char byte) {
    const unsigned char code = (unsigned char)byte;
    if ((code & 0xc0) == 0x80) /* the rest of a UTF-8 sequence */
        return NULL;
    return glyphs[code >= ' ' && code <= '~' ? code - ' ' : 95];
}

static int advance(const ui_canvas *c, font f, const char *glyph) {
    if (!glyph)
        return 0;
    int widest = 0;
    for (; *glyph; glyph++)
        if (*glyph <= '9' && *glyph - '0' > widest)
            widest = *glyph - '0';
    return canvas_px(c, (widest + GAP + (f.bold ? 0.5 : 0)) * f.size);
}

static bool is_control(const char *point) { return point[1] >= 'a'; }

/* Points sit on the middles of pixels, which keeps stems and bars crisp. */
static r3d_vec3 place(const pen *p, const char *point) {
    const int y = point[1] - (is_control(point) ? 'd' : 'D');
    return (r3d_vec3){p->origin.x + round((point[0] - '0') * p->unit),
                      p->origin.y - round(y * p->unit), 0};
}

static r3d_vec3 between(r3d_vec3 a, r3d_vec3 b, double t) {
    return r3d_vec3_add(a, r3d_vec3_scale(r3d_vec3_sub(b, a), t));
}

static void draw_curve(const pen *p, r3d_vec3 from, r3d_vec3 control, r3d_vec3 to) {
    const int pieces = 2 + (int)p->unit;
    r3d_vec3 at = from;
    for (int i = 1; i <= pieces; i++) {
        const double t = (double)i / pieces;
        const r3d_vec3 next = between(between(from, control, t), between(control, to, t), t);
        canvas_stroke(p->canvas, at, next, p->width, p->color);
        at = next;
    }
}

/* Returns where the next stroke starts. */
static const char *draw_stroke(const pen *p, const char *point) {
    r3d_vec3 at = place(p, point);
    for (point += 2; *point > ' '; point += 2) {
        r3d_vec3 to = place(p, point);
        if (is_control(point)) {
            const r3d_vec3 control = to;
            to = between(control, place(p, point + 2), is_control(point + 2) ? 0.5 : 1);
            draw_curve(p, at, control, to);
        } else if (!is_control(point - 2)) {
            canvas_stroke(p->canvas, at, to, p->width, p->color);
        }
        at = to;
    }
    return *point ? point + 1 : point;
}

static int draw_run(const ui_canvas *c, font f, int x, int y, const char *text, size_t length) {
    const double unit = f.size * c->scale;
    pen p = {.canvas = c, .color = f.color, .unit = unit, .width = unit * (f.bold ? 1.6 : 1.1)};
    int used = 0;
    for (size_t i = 0; i < length; i++) {
        const char *glyph = glyph_of(text[i]);
        p.origin = (r3d_vec3){x + used + 0.5, y + round(4.5 * unit) + 0.5, 0};
        used += advance(c, f, glyph);
        while (glyph && *glyph)
            glyph = draw_stroke(&p, glyph);
    }
    return used;
}

int font_draw(const ui_canvas *c, font f, int x, int y, const char *text) {
    return draw_run(c, f, x, y, text, strlen(text));
}

int font_width(const ui_canvas *c, font f, const char *text) {
    int width = 0;
    for (; *text; text++)
        width += advance(c, f, glyph_of(*text));
    return width;
}

void font_draw_centered(const ui_canvas *c, font f, ui_rect area, const char *text) {
    const int spare = area.width - font_width(c, f, text) + canvas_px(c, f.size);
    font_draw(c, f, area.x + spare / 2, area.y + area.height / 2, text);
}

/* The bytes that fit: whole words, unless the first is too long. */
static size_t line_length(const ui_canvas *c, font f, const char *text, int width) {
    size_t length = 0, at_space = 0;
    for (; text[length]; length++) {
        at_space = text[length] == ' ' ? length + 1 : at_space;
        width -= advance(c, f, glyph_of(text[length]));
        if (width < 0 && length > 0)
            return at_space ? at_space : length;
    }
    return length;
}

int font_wrap(const ui_canvas *c, font f, ui_rect area, const char *text, bool draw) {
    const int line = canvas_px(c, 20 * f.size);
    int height = 0;
    for (; *text; height += line) {
        const size_t length = line_length(c, f, text, area.width);
        if (draw)
            draw_run(c, f, area.x, area.y + height + line / 2, text, length);
        text += length;
    }
    return height;
}

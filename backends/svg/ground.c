/* Marching squares, over a grid of the shadow's opacities. */
#include "ground.h"

#include "shade/ground.h"

enum { SIDE = R3D_ROW, SOLID = UINT16_MAX };

/* A whole number of levels, so that a viewer that blends bytes adds them up well. */
#define LAYER_OPACITY (4.0f / 255)
/* Pixels by which a contour may be straightened. */
#define TOLERANCE 0.4f

typedef struct ground_grid {
    uint16_t opacities[SIDE * SIDE]; /* 0 along its edges, so that each contour closes */
    bool crossed[SIDE * SIDE];       /* the way from each to the next on the right */
    float corner[2], step[2];
    float level;
} ground_grid;

typedef struct contour_point {
    float x, y;
} contour_point;

static bool is_inside(const ground_grid *grid, int32_t at) {
    return grid->opacities[at] > grid->level;
}

static contour_point crossing(const ground_grid *grid, int32_t inside, int32_t outside) {
    const float high = grid->opacities[inside],
                share = (high - grid->level) / (high - (float)grid->opacities[outside]);
    const int32_t rows[2] = {inside / SIDE, outside / SIDE};
    return (contour_point){
        grid->corner[0] +
            grid->step[0] * vf_mix((float)(inside % SIDE), (float)(outside % SIDE), share),
        grid->corner[1] + grid->step[1] * vf_mix((float)rows[0], (float)rows[1], share)};
}

static void put_corner(r3d_xml *xml, const char *before, contour_point at) {
    r3d_xml_put(xml, before);
    r3d_xml_number(xml, at.x, 1);
    r3d_xml_put(xml, " ");
    r3d_xml_number(xml, at.y, 1);
}

/* Follows the contour that passes between `start`, which is inside, and the point to its left. */
static void put_contour(r3d_xml *xml, ground_grid *grid, int32_t start) {
    static const int32_t ways[4] = {-1, SIDE, 1, -SIDE};
    int32_t inside = start;
    uint32_t outward = 0;
    contour_point kept = crossing(grid, start, start - 1), last = kept;
    float cut_off = 0; /* twice the area between the contour and the line from `kept` */
    put_corner(xml, "M", kept);
    do {
        if (outward == 0)
            grid->crossed[inside - 1] = true;
        const int32_t ahead = inside + ways[(outward + 1) % 4];
        if (!is_inside(grid, ahead)) {
            outward = (outward + 1) % 4;
        } else if (!is_inside(grid, ahead + ways[outward])) {
            inside = ahead;
        } else {
            inside = ahead + ways[outward];
            outward = (outward + 3) % 4;
        }
        const contour_point next = crossing(grid, inside, inside + ways[outward]);
        const float dx = next.x - kept.x, dy = next.y - kept.y;
        cut_off += (last.x - kept.x) * dy - (last.y - kept.y) * dx;
        if (cut_off * cut_off > TOLERANCE * TOLERANCE * (dx * dx + dy * dy)) {
            put_corner(xml, " ", last);
            kept = last;
            cut_off = 0;
        }
        last = next;
    } while (inside != start || outward != 0);
    r3d_xml_put(xml, "Z");
}

/* Returns whether the level has any. */
static bool put_level(r3d_xml *xml, ground_grid *grid) {
    bool any = false;
    memset(grid->crossed, 0, sizeof grid->crossed);
    for (int32_t at = SIDE; at < SIDE * SIDE; at++) {
        if (is_inside(grid, at) && !is_inside(grid, at - 1) && !grid->crossed[at - 1]) {
            r3d_xml_put(xml, any ? "" : "<path d=\"");
            put_contour(xml, grid, at);
            any = true;
        }
    }
    r3d_xml_put(xml, any ? "\"/>\n" : "");
    return any;
}

void r3d_svg_put_ground(r3d_xml *xml, const r3d_ground *ground, r3d_simd simd) {
    static r3d_ground_shader *const shaders[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_shade_ground);
    ground_grid grid = {.corner = {(float)ground->left, (float)ground->top},
                        .step = {(float)(ground->right - ground->left) / (SIDE - 1),
                                 (float)(ground->bottom - ground->top) / (SIDE - 1)}};
    for (size_t y = 1; y < SIDE - 1; y++) {
        float xs[SIDE], ys[SIDE], opacities[SIDE];
        for (size_t x = 0; x < SIDE; x++) {
            xs[x] = grid.corner[0] + grid.step[0] * (float)x;
            ys[x] = grid.corner[1] + grid.step[1] * (float)y;
        }
        shaders[simd](ground, xs, ys, SIDE, opacities);
        for (size_t x = 1; x < SIDE - 1; x++)
            grid.opacities[y * SIDE + x] = (uint16_t)(opacities[x] * SOLID);
    }
    r3d_xml_put(xml, "<g data-ground=\"shadow\" fill-rule=\"evenodd\" fill-opacity=\"");
    r3d_xml_number(xml, LAYER_OPACITY, 4);
    r3d_xml_put(xml, "\">\n");
    for (grid.level = SOLID * LAYER_OPACITY / 2;
         grid.level < 0.98f * SOLID && put_level(xml, &grid);)
        grid.level += (SOLID - grid.level) * LAYER_OPACITY;
    r3d_xml_put(xml, "</g>\n");
}

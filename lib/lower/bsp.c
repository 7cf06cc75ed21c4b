/* A small cycle is cut by the plane of one of its pieces, and what is still in a cycle is then
 * worked out afresh. A large one is first divided, as in a BSP tree. */
#include "lower/bsp.h"

#include "lower/splitter.h"

#include <string.h>

enum {
    SMALL = 24,         /* at most half the bits of a mask, as cutting may double it */
    HIDING_EFFORT = 800 /* for each new piece */
};

typedef enum step_kind {
    STEP_PAINT,  /* the set is in order */
    STEP_SOLVE,  /* nothing is known of it */
    STEP_NARROW, /* likewise, and it has a part of the screen to itself */
    STEP_RELATE, /* it is a small cycle that has just been cut */
    STEP_CUT     /* it is a small cycle, to be cut by `splitter` */
} step_kind;

/* A set that waits for its turn. They are kept on a stack of their own, so there is no limit to how
 * deep the division goes. */
typedef struct r3d_bsp_step {
    struct r3d_bsp_step *next;
    step_kind kind;
    r3d_pieces set;
    uint32_t occluders; /* how many of the listed ones may hide any of it */
    r3d_piece *splitter;
} r3d_bsp_step;

/* The last that is pushed is painted first. */
static void push(r3d_bsp *bsp, r3d_bsp_step step) {
    if (!step.set.count)
        return;
    r3d_bsp_step *top = bsp->spare_steps;
    if (top)
        bsp->spare_steps = top->next;
    else
        top = r3d_cursor_alloc(bsp->pass->cursors, sizeof *top);
    bsp->stopped |= !top;
    if (top) {
        step.next = bsp->pending;
        *top = step;
        bsp->pending = top;
    }
}

static void push_set(r3d_bsp *bsp, step_kind kind, r3d_pieces set, uint32_t occluders) {
    push(bsp, (r3d_bsp_step){.kind = kind, .set = set, .occluders = occluders});
}

/* ---- Pieces ---- */

static void add_piece(r3d_bsp *bsp, r3d_pieces *set, r3d_shape *shape, r3d_polygon polygon,
                      bool whole) {
    const size_t size = polygon.count * sizeof *polygon.at;
    r3d_piece *piece = bsp->spare[polygon.count];
    if (piece)
        bsp->spare[polygon.count] = piece->next;
    else
        piece = r3d_cursor_alloc(bsp->pass->cursors, sizeof *piece + size);
    if (!piece) {
        bsp->stopped = true;
        return;
    }
    *piece = (r3d_piece){NULL, shape, {memcpy(piece + 1, polygon.at, size), polygon.count}, whole};
    r3d_pieces_append(set, piece);
}

/* A part with too many corners to be cut again is added as two. */
static void add_part(r3d_bsp *bsp, r3d_pieces *set, r3d_shape *shape, r3d_polygon part) {
    if (part.count + 4 > R3D_MAX_CORNERS) {
        const uint32_t middle = part.count / 2, seam = part.at[middle].seam;
        part.at[middle].seam = R3D_NO_SEAM;
        add_piece(bsp, set, shape, (r3d_polygon){part.at, middle + 1}, false);
        part.at[middle].seam = seam;
        part.at[middle - 1] = (r3d_corner){part.at[0].x, part.at[0].y, R3D_NO_SEAM};
        part = (r3d_polygon){part.at + middle - 1, part.count - middle + 1};
    }
    add_piece(bsp, set, shape, part, false);
}

/* Replaces a piece by its parts on the two sides of a line, less any that is hidden. */
static void cut(r3d_bsp *bsp, r3d_piece *piece, r3d_plane side, r3d_pieces *negative,
                r3d_pieces *positive, uint32_t occluders) {
    if (bsp->cuts >= bsp->pass->max_pieces) {
        bsp->stopped = true;
        return;
    }
    /* Corners stay on an upright or level line when they are snapped, so it needs no mending. */
    const uint32_t number = R3D_FIRST_CUT + 2 * bsp->cuts++ + (fabs(side.a) > fabs(side.b));
    const uint32_t seam = fabs(side.a + side.b) == 1 && side.a * side.b == 0 ? R3D_NO_SEAM : number;
    for (uint32_t i = 0; i < 2; i++) {
        r3d_corner room[R3D_MAX_CORNERS];
        const r3d_polygon part =
            r3d_polygon_clip(piece->polygon, i ? side : r3d_plane_flip(side), seam, room);
        int64_t effort = HIDING_EFFORT;
        if (part.count >= 3 &&
            !r3d_is_hidden(bsp->occlusion, piece->shape, part, bsp->occluders, occluders, &effort))
            add_part(bsp, i ? positive : negative, piece->shape, part);
    }
    piece->next = bsp->spare[piece->polygon.count];
    bsp->spare[piece->polygon.count] = piece;
}

/* A sample on an edge belongs to the face to the right or below, so an upright or level cut must
 * round up, or a whole row could change sides. */
static r3d_plane rounded_up(r3d_plane line) {
    if (fabs(line.a) > 4096 * fabs(line.b) || fabs(line.b) > 4096 * fabs(line.a))
        line.c -= (line.a + line.b) / 2;
    return line;
}

/* ---- Dividing ---- */

/* Moves the occluders that have a piece in the set to the front, and counts them. */
static uint32_t keep_occluders(r3d_bsp *bsp, r3d_pieces set, uint32_t occluders) {
    bsp->stamp++;
    for (const r3d_piece *piece = set.first; piece; piece = piece->next)
        piece->shape->stamp = bsp->stamp;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < occluders; i++) {
        r3d_shape *shape = bsp->occluders[i];
        if (shape->stamp == bsp->stamp) {
            bsp->occluders[i] = bsp->occluders[kept];
            bsp->occluders[kept++] = shape;
        }
    }
    return kept;
}

/* Sets keep the order of submission, which is the order for faces that lie in the splitter. */
static void divide(r3d_bsp *bsp, r3d_pieces set, r3d_splitter splitter, uint32_t occluders) {
    r3d_pieces sides[R3D_CROSSING] = {{0}};
    for (r3d_piece *piece = set.first, *next; piece && !bsp->stopped; piece = next) {
        next = piece->next;
        r3d_plane line;
        const r3d_relation side = r3d_splitter_side(&splitter, piece, &line);
        if (side == R3D_CROSSING)
            cut(bsp, piece, splitter.kind == R3D_SPLIT_BY_PIECE ? rounded_up(line) : line,
                &sides[R3D_BEHIND], &sides[R3D_IN_FRONT], occluders);
        else
            r3d_pieces_append(&sides[side], piece);
    }
    const step_kind kind = splitter.kind == R3D_SPLIT_ON_SCREEN ? STEP_NARROW : STEP_SOLVE;
    push_set(bsp, kind, sides[R3D_IN_FRONT], occluders);
    push_set(bsp, STEP_PAINT, sides[R3D_APART], occluders);
    push_set(bsp, kind, sides[R3D_BEHIND], occluders);
}

/* ---- Small cycles ---- */

typedef struct piece_order {
    uint32_t count;
    r3d_piece *pieces[2 * SMALL];
    uint64_t behind[2 * SMALL]; /* a bit for each piece that must be painted no later */
    uint8_t crossings[2 * SMALL];
} piece_order;

static void relate_all(const r3d_bsp *bsp, r3d_pieces set, piece_order *c) {
    r3d_extent extents[2 * SMALL];
    c->count = 0;
    for (r3d_piece *a = set.first; a; a = a->next) {
        const uint32_t i = c->count++;
        c->pieces[i] = a;
        c->behind[i] = (uint64_t)1 << i;
        c->crossings[i] = 0;
        extents[i] = r3d_extent_of(bsp->shapes, r3d_polygon_bounds(a->polygon));
        for (uint32_t k = 0; k < i; k++) {
            const r3d_piece *b = c->pieces[k];
            if (!r3d_extents_meet(extents[i], extents[k]) || a->shape == b->shape ||
                !r3d_order_matters(bsp->shapes, a->shape, b->shape))
                continue;
            const r3d_relation relation = r3d_relate(a->shape, a->polygon, b->shape, b->polygon);
            const bool crossing = relation == R3D_CROSSING;
            c->behind[i] |= (uint64_t)(crossing || relation == R3D_IN_FRONT) << k;
            c->behind[k] |= (uint64_t)(crossing || relation == R3D_BEHIND) << i;
            c->crossings[i] += crossing;
            c->crossings[k] += crossing;
        }
    }
    for (uint32_t k = 0; k < c->count; k++)
        for (uint32_t i = 0; i < c->count; i++)
            c->behind[i] |= c->behind[i] >> k & 1 ? c->behind[k] : 0;
}

/* A stroke's plane is no surface, so it cuts only other strokes. */
static bool is_cut_by(const r3d_piece *piece, const r3d_piece *splitter) {
    return piece->shape != splitter->shape && piece->shape->corners >= splitter->shape->corners &&
           r3d_side_of(piece->polygon, r3d_shape_lead(piece->shape, splitter->shape)) ==
               R3D_CROSSING;
}

/* The piece whose plane resolves most crossings for the fewest cuts; NULL if no plane cuts. */
static r3d_piece *choose_splitter(const piece_order *c, uint64_t cycle) {
    r3d_piece *best = NULL;
    int32_t least = INT32_MAX;
    for (uint32_t i = 0; i < c->count; i++) {
        if (!(cycle >> i & 1))
            continue;
        int32_t cuts = 0;
        for (uint32_t k = 0; k < c->count; k++)
            cuts += cycle >> k & 1 && is_cut_by(c->pieces[k], c->pieces[i]);
        if (cuts && cuts - 2 * c->crossings[i] < least) {
            least = cuts - 2 * c->crossings[i];
            best = c->pieces[i];
        }
    }
    return best;
}

/* The sides of the splitter's plane would give an order too, but far from a small splitter its
 * plane is too rough to tell coplanar faces apart. */
static void cut_cycle(r3d_bsp *bsp, r3d_pieces set, r3d_piece *splitter, uint32_t occluders) {
    if (!splitter) {
        /* Only strokes, slivers or the depth tolerance close this cycle. */
        divide(bsp, set, r3d_splitter_for_cycle(set), occluders);
        return;
    }
    r3d_pieces parts = {0};
    for (r3d_piece *piece = set.first, *next; piece && !bsp->stopped; piece = next) {
        next = piece->next;
        if (is_cut_by(piece, splitter))
            cut(bsp, piece, rounded_up(r3d_shape_lead(piece->shape, splitter->shape)), &parts,
                &parts, occluders);
        else
            r3d_pieces_append(&parts, piece);
    }
    push_set(bsp, STEP_RELATE, parts, occluders);
}

static void find_cycles(r3d_bsp *bsp, r3d_pieces set, uint32_t occluders) {
    piece_order c;
    relate_all(bsp, set, &c);
    /* A cycle's members have the same mask, and one that lies behind has a part of it. So the least
     * mask is next. */
    uint64_t cycles[2 * SMALL];
    uint32_t count = 0;
    for (uint64_t left = ((uint64_t)1 << c.count) - 1; left; left &= ~cycles[count++]) {
        cycles[count] = left;
        for (uint32_t i = 0; i < c.count; i++)
            if (left >> i & 1 && (c.behind[i] & left) < cycles[count])
                cycles[count] = c.behind[i] & left;
    }
    while (count--) {
        r3d_bsp_step step = {.kind = STEP_SOLVE, .occluders = occluders};
        for (uint32_t i = 0; i < c.count; i++)
            if (cycles[count] >> i & 1)
                r3d_pieces_append(&step.set, c.pieces[i]);
        if (step.set.count > 1 && step.set.count <= SMALL) {
            step.kind = STEP_CUT;
            step.splitter = choose_splitter(&c, cycles[count]);
        }
        push(bsp, step);
    }
}

static void take_step(r3d_bsp *bsp, r3d_bsp_step step) {
    if (step.kind == STEP_PAINT || step.set.count == 1) {
        for (r3d_piece *piece = step.set.first, *next; piece; piece = next) {
            next = piece->next;
            r3d_pieces_append(&bsp->done, piece);
        }
        return;
    }
    if (step.kind == STEP_NARROW)
        step.occluders = keep_occluders(bsp, step.set, step.occluders);
    if (step.kind == STEP_CUT)
        cut_cycle(bsp, step.set, step.splitter, step.occluders);
    else if (step.set.count <= (step.kind == STEP_RELATE ? 2 * SMALL : SMALL))
        find_cycles(bsp, step.set, step.occluders);
    else
        divide(bsp, step.set, r3d_splitter_choose(step.set), step.occluders);
}

void r3d_bsp_split(r3d_bsp *bsp, const r3d_keyed *members, uint32_t count) {
    const r3d_shapes *shapes = bsp->shapes;
    if (!bsp->occlusion) {
        bsp->occluders = r3d_arena_alloc(bsp->pass->arena, shapes->count, sizeof(r3d_shape *));
        bsp->occlusion = r3d_occlusion_test_make(bsp->pass, shapes);
        bsp->stopped |= !bsp->occlusion;
    }
    r3d_pieces set = {0};
    uint32_t occluders = 0;
    for (uint32_t i = 0; i < count && !bsp->stopped; i++) {
        r3d_shape *shape = &shapes->items[members[i].value];
        r3d_corner corners[4], screen[4];
        r3d_clip_room room;
        r3d_polygon polygon = r3d_shape_polygon(shape, corners);
        /* A line's rectangle may reach off the screen. */
        polygon =
            r3d_polygon_within(polygon, r3d_polygon_rectangle(shapes->screen, screen), 0, &room);
        if (polygon.count >= 3)
            add_piece(bsp, &set, shape, polygon, true);
        if (shape->occludes)
            bsp->occluders[occluders++] = shape;
    }
    push_set(bsp, STEP_SOLVE, set, occluders);
    while (bsp->pending && !bsp->stopped) {
        r3d_bsp_step *top = bsp->pending;
        const r3d_bsp_step step = *top;
        bsp->pending = top->next;
        top->next = bsp->spare_steps;
        bsp->spare_steps = top;
        take_step(bsp, step);
    }
}

/* A pair of shoes: one mesh, shown twice with different materials, and mirrored for the left. */
#ifndef CONFIGURATOR_SHOES_H
#define CONFIGURATOR_SHOES_H

#include "showpiece.h"

enum { LEFT, RIGHT, SIDE_COUNT, BOTH = SIDE_COUNT };
enum { SOLE, UPPER, TOE, HEEL, TONGUE, LACES, PART_COUNT };
enum { CLOTH, LEATHER, RUBBER, FINISH_COUNT };
enum { TRIM_COUNT = 4 }; /* the parts that are not the customer's to change */

extern const char *const side_names[SIDE_COUNT + 1];
extern const char *const part_names[PART_COUNT];
extern const char *const finish_names[FINISH_COUNT];

typedef struct part_style {
    uint32_t color; /* 0xRRGGBB */
    int finish;
} part_style;

typedef struct shoes {
    showpiece shown;
    part_style styles[SIDE_COUNT][PART_COUNT];

    r3d_mesh *shoe;
    r3d_pattern *cloth, *leather;
    r3d_override overrides[SIDE_COUNT][PART_COUNT + TRIM_COUNT];
    r3d_object objects[SIDE_COUNT];
} shoes;

/* Call shoes_close whether or not it succeeds. */
bool shoes_open(shoes *s, r3d_error *error);
void shoes_close(shoes *s);

/* `side` may be BOTH. What is NULL stays as it is. */
void shoes_restyle(shoes *s, int side, int part, const uint32_t *color, const int *finish);
r3d_material shoes_material(const shoes *s, part_style choice);

typedef struct shoe_hit {
    int side, part;
    r3d_vec3 position;
} shoe_hit;

/* Returns false if no shoe is at that pixel. Trim counts as the part that it is sewn to. */
bool shoes_pick(shoes *s, int width, int height, int x, int y, shoe_hit *found);

#endif

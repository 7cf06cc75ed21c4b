/* A product from a model file: one of its variants, and the parts that the customer has painted. */
#ifndef CONFIGURATOR_PRODUCT_H
#define CONFIGURATOR_PRODUCT_H

#include "showpiece.h"

#define UNPAINTED UINT32_MAX

typedef struct product {
    showpiece shown;
    r3d_mesh *mesh;
    r3d_object object; /* set its `variant` at any time */
    uint32_t *colors;  /* of each part: 0xRRGGBB, or UNPAINTED */
    r3d_override *overrides;
} product;

/* Call product_close whether or not it succeeds. */
bool product_open(product *p, const char *path, r3d_error *error);
void product_close(product *p);

/* On failure the product stays as it was. */
r3d_status product_paint(product *p, uint32_t part, uint32_t color, r3d_error *error);

#endif

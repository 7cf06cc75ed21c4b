/* BMP files come with many headers, with gaps and in runs. stb_image reads one plain form well. */
#ifndef R3D_IMAGE_BMP_H
#define R3D_IMAGE_BMP_H

#include "base/heap.h"
#include "r3d/image.h"

typedef struct r3d_bmp {
    uint32_t width, height;
    uint32_t bits, compression;
    uint32_t header_size, pixel_offset;
    bool top_row_first;
} r3d_bmp;

/* The error's message is to follow the file's name. */
r3d_status r3d_bmp_read_header(r3d_bytes file, r3d_bmp *bmp, r3d_error *error);
/* The fewest bytes that could hold the image. */
uint64_t r3d_bmp_least_size(const r3d_bmp *bmp);
/* The same image in the plain form, as a block of the heap that is just large enough; or NULL if
 * memory ran out. A file that is cut short gives one that is too. */
uint8_t *r3d_bmp_simplify(r3d_heap *heap, r3d_bytes file, const r3d_bmp *bmp);

#endif

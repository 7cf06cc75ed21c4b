#include "frame/sides.h"

void r3d_find_longest_sides(float *longest, const float *places, const uint32_t *triangles,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t word = triangles[i];
        const uint32_t corners[4] = {word & 255, word >> 8 & 255, word >> 16 & 255, word & 255};
        float most = 0;
        for (size_t k = 0; k < 3; k++) {
            float square = 0;
            for (const float *row = places; row < places + 3 * (size_t)R3D_BATCH_VERTICES;
                 row += R3D_BATCH_VERTICES) {
                const float step = row[corners[k]] - row[corners[k + 1]];
                square += step * step;
            }
            most = square > most ? square : most;
        }
        for (size_t k = 0; k < 3; k++)
            longest[corners[k]] = most > longest[corners[k]] ? most : longest[corners[k]];
    }
}

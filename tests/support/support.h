/* What all tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <r3d/r3d.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* Zeroed, and never NULL. */
void *must_allocate(size_t count, size_t size);
void *must_reallocate(void *block, size_t count, size_t size);

/* A seeded number from `low` up to `high`, the same on every system. */
double random_in(uint64_t *seed, double low, double high);
r3d_vec3 random_vec3(uint64_t *seed, double reach);

/* Two pictures of R, G, B, A bytes are averaged in blocks of 2x2. Those where either differs from
 * the background are compared by their worst channel. */
typedef struct block_difference {
    double blocks, mean; /* in levels */
    double far_off;      /* the share that are more than 24 apart */
} block_difference;
block_difference compare_blocks(const uint8_t *a, const uint8_t *b, int width, int height,
                                uint32_t background);

/* An allocator that counts, and fails its `fail_at`th allocation (from 1; 0 for never). */
typedef struct allocation_counter {
    size_t allocations, fail_at, bytes, peak;
} allocation_counter;
r3d_allocator counting_allocator(allocation_counter *counter);

/* The path of a small scene that no sort of whole triangles can put in order. */
#define ORDER_SCENE(name) SOURCE_DIR "/tests/order/scenes/" name ".obj"

/* The path of a file in the folder "shared" beside the checkout, in a buffer that the next call
 * reuses. Skips the test, saying why, if the file is not there. */
const char *shared_file(const char *name);

#endif

#include "support/support.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

void *must_reallocate(void *block, size_t count, size_t size) {
    void *moved = realloc(block, count * size + !count);
    if (!moved)
        abort();
    return moved;
}

void *must_allocate(size_t count, size_t size) {
    return memset(must_reallocate(NULL, count, size), 0, count * size);
}

double random_in(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (*seed ^ *seed >> 29) * 0x9E3779B97F4A7C15u;
    return low + (high - low) * (double)(mixed >> 11) / 9007199254740992.0;
}

r3d_vec3 random_vec3(uint64_t *seed, double reach) {
    const double x = random_in(seed, -reach, reach), y = random_in(seed, -reach, reach);
    return (r3d_vec3){x, y, random_in(seed, -reach, reach)};
}

static void *counting_reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    allocation_counter *counter = user;
    if (new_size == 0) {
        free(block);
        counter->bytes -= old_size;
        return NULL;
    }
    void *moved = ++counter->allocations == counter->fail_at ? NULL : realloc(block, new_size);
    if (moved)
        counter->bytes += new_size - old_size;
    if (counter->bytes > counter->peak)
        counter->peak = counter->bytes;
    return moved;
}

r3d_allocator counting_allocator(allocation_counter *counter) {
    return (r3d_allocator){counting_reallocate, counter};
}

const char *shared_file(const char *name) {
    static char path[1024];
    (void)snprintf(path, sizeof path, "%s/../shared/%s", SOURCE_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        print_message("skipped: needs ../shared/%s, which is not part of the project\n", name);
        skip();
    }
    (void)fclose(file);
    return path;
}

static double block_at(const uint8_t *channel, size_t stride) {
    return (channel[0] + channel[4] + channel[stride] + channel[stride + 4]) / 4.0;
}

block_difference compare_blocks(const uint8_t *a, const uint8_t *b, int width, int height,
                                uint32_t background) {
    const size_t stride = 4 * (size_t)width;
    double blocks = 0, sum = 0, far_off = 0;
    for (size_t y = 0; y < (size_t)height; y += 2)
        for (size_t at = y * stride; at < (y + 1) * stride; at += 8) {
            double worst = 0;
            bool shows = false;
            for (size_t k = 0; k < 3; k++) {
                const double first = block_at(a + at + k, stride),
                             second = block_at(b + at + k, stride),
                             blank = background >> (16 - 8 * k) & 255;
                worst = fmax(worst, fabs(first - second));
                shows |= first != blank || second != blank;
            }
            blocks += shows;
            sum += worst;
            far_off += worst > 24;
        }
    return (block_difference){blocks, sum / blocks, far_off / blocks};
}

#include "readers.h"

#include "base/bytes.h"

picture read_frame(const char *path, int frame) {
#ifdef _WIN32
    print_message("skipped: this needs ImageMagick\n");
    skip();
#endif
    char command[512], name[32];
    (void)snprintf(command, sizeof command, "convert '%s' -coalesce png32:frame%%d.png", path);
    (void)snprintf(name, sizeof name, "frame%d.png", frame);
    assert_int_equal(run_shell(command), 0);
    const picture image = read_png(name);
    assert_int_equal(run_shell("rm frame*.png"), 0);
    return image;
}

webp_timing read_webp_timing(const char *path) {
    webp_timing timing = {0};
    uint8_t chunk[24];
    FILE *file = fopen(path, "rb");
    assert_true(file && fread(chunk, 12, 1, file) && memcmp(chunk + 8, "WEBP", 4) == 0);
    for (long at = 12; fseek(file, at, SEEK_SET) == 0 && fread(chunk, sizeof chunk, 1, file);
         at += 8 + ((long)r3d_little_endian(chunk + 4) + 1) / 2 * 2) {
        if (memcmp(chunk, "ANIM", 4) == 0)
            timing.loops_for_ever = r3d_little_endian_16(chunk + 12) == 0;
        if (memcmp(chunk, "ANMF", 4) == 0) {
            timing.frames++;
            timing.total_ms += r3d_little_endian(chunk + 20) & 0xFFFFFF;
        }
    }
    (void)fclose(file);
    return timing;
}

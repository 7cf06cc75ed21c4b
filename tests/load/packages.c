#include "packages.h"

#include "zip.h"

void require_3mf(void) {
#ifndef R3D_HAVE_3MF
    print_message("skipped: this build has no expat or no libzip\n");
    skip();
#endif
}

buffer pack(const char *listing, size_t size) {
    require_3mf();
    const r3d_bytes archive = pack_listing(listing, size ? size : strlen(listing));
    return (buffer){(char *)archive.data, archive.size, archive.size};
}

r3d_mesh *load_listing(const char *listing, size_t size) {
    const buffer archive = pack(listing, size);
    r3d_error error = {0};
    r3d_mesh *mesh = r3d_load_memory(archive.data, archive.size, NULL, NULL, &error);
    free(archive.data);
    assert_string_equal(error.message, "");
    return mesh;
}

void assert_listing_refused(const char *listing, r3d_status code, const char *part) {
    const buffer archive = pack(listing, 0);
    const r3d_load_options options = {.threads.count = 2,
                                      .limits.max_memory = 1000000 + 6 * archive.size};
    check_refused(archive.data, archive.size, &options, code, part, __FILE__, __LINE__);
    free(archive.data);
}

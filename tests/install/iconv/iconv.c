/* What iconv.h in this folder declares, done by the C library's own. */
#include <iconv.h>

iconv_t libiconv_open(const char *to, const char *from) { return iconv_open(to, from); }

size_t libiconv(iconv_t converter, char **from, size_t *left, char **to, size_t *room) {
    return iconv(converter, from, left, to, room);
}

int libiconv_close(iconv_t converter) { return iconv_close(converter); }

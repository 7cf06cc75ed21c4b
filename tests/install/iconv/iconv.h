/* Stands in for GNU libiconv, whose functions have names that the C library's do not. */
#include <stddef.h>

typedef void *iconv_t;

#define iconv_open libiconv_open
#define iconv libiconv
#define iconv_close libiconv_close

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(iconv_t converter);

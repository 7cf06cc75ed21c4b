/* Lets MinGW's headers stand in for Microsoft's, for clang-cl in .ci/ports. */
#include <_mingw.h>
/* MinGW's includes `extern`. */
#undef __forceinline

/* clang's intrin.h declares it with Microsoft's parameters. */
#define _setjmp mingw_setjmp
#include <setjmp.h>
#undef _setjmp

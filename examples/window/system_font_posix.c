#include "system_font.h"

#include <stddef.h>

#ifdef HAVE_FONTCONFIG
#include <SDL.h>
#include <fontconfig/fontconfig.h>

const char system_font_missing[] = "no font was found; install one, such as fonts-dejavu-core";

const uint8_t *system_font_read(bool bold, int *index) {
    const char *name =
        bold ? "sans-serif:fontformat=TrueType:bold" : "sans-serif:fontformat=TrueType";
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)name), *match = NULL;
    if (config && wanted && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        FcResult result;
        FcDefaultSubstitute(wanted);
        match = FcFontMatch(config, wanted, &result);
    }
    FcChar8 *path;
    const uint8_t *bytes = NULL;
    size_t size = 0;
    if (match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(match, FC_INDEX, 0, index);
        *index &= 0xffff; /* the other bits choose among a variable font's instances */
        bytes = SDL_LoadFile((const char *)path, &size);
    }
    if (match)
        FcPatternDestroy(match);
    if (wanted)
        FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    return size ? bytes : NULL;
}
#else
const char system_font_missing[] = "built without fontconfig (libfontconfig-dev)";

const uint8_t *system_font_read(bool bold, int *index) {
    (void)bold;
    (void)index;
    return NULL;
}
#endif

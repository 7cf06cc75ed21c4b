#include "system_font.h"

#ifdef HAVE_FONTCONFIG
#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    uint8_t *bytes = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size) : NULL;
    if (bytes && fread(bytes, (size_t)size, 1, file) != 1) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

uint8_t *system_font_read(bool bold, int *index, r3d_error *error) {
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
    uint8_t *bytes = NULL;
    *index = 0;
    if (match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(match, FC_INDEX, 0, index);
        *index &= 0xffff; /* the other bits choose among a variable font's instances */
        bytes = read_file((const char *)path);
    }
    if (match)
        FcPatternDestroy(match);
    if (wanted)
        FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    if (!bytes)
        r3d_error_set(error, R3D_ERROR_FILE,
                      "no font was found; install one, such as fonts-dejavu-core");
    return bytes;
}
#else
uint8_t *system_font_read(bool bold, int *index, r3d_error *error) {
    (void)bold;
    *index = 0;
    r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "built without fontconfig (libfontconfig-dev)");
    return NULL;
}
#endif

/* What pictures are called. */
#ifndef RENDER_NAMES_H
#define RENDER_NAMES_H

#include "programs/options.h"

/* For one such as ".png", in any case; FORMAT_FROM_NAME if it is no format's. */
render_format format_of_extension(const char *extension);

/* For each of the options' models, how many before it have its name. The caller frees the array.
 * NULL if memory ran out. */
uint32_t *count_duplicate_names(const program_options *options);

/* The path of the file that starts with one frame of one of the options' models, which no other
 * file or model shares. The caller frees it. NULL if memory ran out. */
char *picture_path(const program_options *options, uint32_t model, uint32_t duplicates,
                   uint32_t frame);

#endif

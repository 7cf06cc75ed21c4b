#include "image/libjpeg.h"

#include "image/header.h"
#include "image/reduce.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct jpeg_call {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    void *reserved;
    r3d_reducer *reducer; /* if spare levels are left after scale_down */
    uint8_t *row;         /* for a reducer, and for inks */
} jpeg_call;

/* libjpeg would print and exit. */
static void escape(j_common_ptr decoder) { longjmp(((jpeg_call *)(void *)decoder)->escape, 1); }
static void stay_silent(j_common_ptr decoder) { (void)decoder; }

/* A smaller inverse DCT gives a half, a quarter or an eighth of the size. It would round an odd
 * size up, and so shift the image on its faces. And it averages values, which is darker than light.
 */
static void scale_down(struct jpeg_decompress_struct *decoder, r3d_pixels *pixels) {
    enum { SMALLEST = 8 };
    decoder->scale_num = decoder->scale_denom = 1;
    while (!pixels->holds_light && r3d_spare_levels(pixels) && decoder->scale_denom < SMALLEST &&
           (pixels->width | pixels->height) % 2 == 0) {
        decoder->scale_denom *= 2;
        pixels->width /= 2;
        pixels->height /= 2;
    }
}

static bool make_room(jpeg_call *call, r3d_heap *heap, r3d_pixels *pixels) {
    call->row = r3d_heap_alloc(heap, pixels->width, 4);
    if (!call->row)
        return false;
    if (r3d_spare_levels(pixels)) {
        call->reducer = r3d_reducer_create(heap, pixels);
        if (!call->reducer)
            return false;
    }
    return r3d_pixels_alloc(heap, pixels);
}

/* Each of the four inks of print is stored as the light that it leaves. `rgb` may be `inks`. */
static void mix_inks(const uint8_t *inks, size_t width, uint8_t *rgb) {
    for (size_t x = 0; x < width; x++)
        for (size_t k = 0; k < 3; k++)
            rgb[3 * x + k] = (uint8_t)((inks[4 * x + k] * inks[4 * x + 3] + 127) / 255);
}

static r3d_status read_rows(jpeg_call *call, r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels) {
    struct jpeg_decompress_struct *decoder = &call->decoder;
    if (setjmp(call->escape))
        return call->errors.msg_code == JERR_OUT_OF_MEMORY ? R3D_ERROR_MEMORY : R3D_ERROR_FORMAT;
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, file.data, (unsigned long)file.size);
    jpeg_read_header(decoder, TRUE);
    if (decoder->image_width != pixels->width || decoder->image_height != pixels->height)
        return R3D_ERROR_FORMAT;
    /* It takes two bytes a sample from malloc for these, which must count against the limit. */
    const size_t samples = jpeg_has_multiple_scans(decoder) ? (size_t)decoder->num_components : 0;
    call->reserved = r3d_heap_alloc(heap, samples * r3d_pixels_count(pixels), 2);
    scale_down(decoder, pixels);
    if (!call->reserved || !make_room(call, heap, pixels))
        return R3D_ERROR_MEMORY;
    const bool has_inks = decoder->num_components == 4;
    decoder->out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(decoder);
    for (size_t y = 0; y < decoder->output_height; y++) {
        JSAMPROW row = call->reducer ? call->row : pixels->bytes + y * pixels->width * 3;
        jpeg_read_scanlines(decoder, has_inks ? &call->row : &row, 1);
        if (has_inks)
            mix_inks(call->row, decoder->output_width, row);
        if (call->reducer)
            r3d_reducer_add_row(call->reducer, row);
    }
    return R3D_OK;
}

r3d_status r3d_libjpeg_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels,
                              r3d_error *error) {
    jpeg_call call = {0};
    call.decoder.err = jpeg_std_error(&call.errors);
    call.errors.error_exit = escape;
    call.errors.output_message = stay_silent;
    const r3d_status status = read_rows(&call, heap, file, pixels);
    jpeg_destroy_decompress(&call.decoder);
    r3d_heap_free(heap, call.reserved);
    r3d_heap_free(heap, call.reducer);
    r3d_heap_free(heap, call.row);
    return status == R3D_ERROR_FORMAT ? r3d_image_damaged("it cannot be decoded", error) : status;
}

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
    /* If spare levels are left after scale_down: */
    r3d_reducer *reducer;
    uint8_t *row;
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
    if (r3d_spare_levels(pixels)) {
        call->row = r3d_heap_alloc(heap, pixels->width, 3);
        call->reducer = call->row ? r3d_reducer_create(heap, pixels) : NULL;
        if (!call->reducer)
            return false;
    }
    return r3d_pixels_alloc(heap, pixels);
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
    decoder->out_color_space = JCS_RGB;
    jpeg_start_decompress(decoder);
    for (size_t y = 0; y < decoder->output_height; y++) {
        JSAMPROW row = call->reducer ? call->row : pixels->bytes + y * pixels->width * 3;
        jpeg_read_scanlines(decoder, &row, 1);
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

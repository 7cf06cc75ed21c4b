#include "image/libjpeg.h"

#include "image/header.h"
#include "image/pixels.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct jpeg_call {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    void *reserved;
} jpeg_call;

/* libjpeg would print and exit. */
static void escape(j_common_ptr decoder) { longjmp(((jpeg_call *)(void *)decoder)->escape, 1); }
static void stay_silent(j_common_ptr decoder) { (void)decoder; }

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
    if (!call->reserved || !r3d_pixels_alloc(heap, pixels))
        return R3D_ERROR_MEMORY;
    decoder->out_color_space = JCS_RGB;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < pixels->height) {
        JSAMPROW row = pixels->bytes + (size_t)decoder->output_scanline * pixels->width * 3;
        jpeg_read_scanlines(decoder, &row, 1);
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
    return status == R3D_ERROR_FORMAT ? r3d_image_damaged("it cannot be decoded", error) : status;
}

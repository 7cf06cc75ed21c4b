#include "image/encoders/jpeg_encoder.h"

#ifdef R3D_HAVE_LIBJPEG

#include "image/rows.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* Huffman tables that are made for the picture shrink a plain background, but libjpeg must hold all
 * the coefficients for them. */
enum { MOST_OPTIMIZED_PIXELS = 1 << 22, COEFFICIENT_BYTES = 6 };

typedef struct jpeg_writer {
    struct jpeg_compress_struct encoder;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    r3d_encoded *file;
    uint8_t piece[4096];
} jpeg_writer;

static jpeg_writer *writer_of(void *encoder) { return encoder; }

/* libjpeg would print and exit. */
static void escape(j_common_ptr encoder) { longjmp(writer_of(encoder)->escape, 1); }
static void stay_silent(j_common_ptr encoder) { (void)encoder; }

static void begin_piece(j_compress_ptr encoder) {
    jpeg_writer *writer = writer_of(encoder);
    writer->destination.next_output_byte = writer->piece;
    writer->destination.free_in_buffer = sizeof writer->piece;
}

static void keep_piece(jpeg_writer *writer, size_t size) {
    if (r3d_encoded_append(writer->file, writer->piece, size))
        return;
    writer->errors.msg_code = JERR_OUT_OF_MEMORY;
    longjmp(writer->escape, 1);
}

static boolean keep_full_piece(j_compress_ptr encoder) {
    keep_piece(writer_of(encoder), sizeof writer_of(encoder)->piece);
    begin_piece(encoder);
    return TRUE;
}

static void keep_last_piece(j_compress_ptr encoder) {
    jpeg_writer *writer = writer_of(encoder);
    keep_piece(writer, sizeof writer->piece - writer->destination.free_in_buffer);
}

/* From four bytes a pixel to three, in place. */
static void put_on_white(uint8_t *row, size_t width) {
    for (size_t x = 0; x < width; x++) {
        const uint32_t alpha = row[4 * x + 3];
        for (size_t c = 0; c < 3; c++) {
            const uint8_t value = row[4 * x + c];
            row[3 * x + c] =
                alpha == 255 ? value : (uint8_t)(255 - ((255u - value) * alpha + 127) / 255);
        }
    }
}

static bool write_rows(jpeg_writer *writer, const r3d_memory_image *image, uint32_t quality,
                       bool optimized, uint8_t *row) {
    struct jpeg_compress_struct *encoder = &writer->encoder;
    if (setjmp(writer->escape))
        return false;
    jpeg_create_compress(encoder);
    encoder->dest = &writer->destination;
    encoder->image_width = image->width;
    encoder->image_height = image->height;
    encoder->input_components = 3;
    encoder->in_color_space = JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, (int)quality, TRUE);
    /* Colour at half the resolution would bleed across a drawing's sharp edges. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    encoder->optimize_coding = optimized ? TRUE : FALSE;
    jpeg_start_compress(encoder, TRUE);
    for (uint32_t y = 0; y < image->height; y++) {
        r3d_row_load(image, y, 4, row);
        put_on_white(row, image->width);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
    return true;
}

r3d_status r3d_jpeg_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error) {
    jpeg_writer writer = {.destination = {.init_destination = begin_piece,
                                          .empty_output_buffer = keep_full_piece,
                                          .term_destination = keep_last_piece},
                          .file = file};
    writer.encoder.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = escape;
    writer.errors.output_message = stay_silent;

    const size_t pixels = (size_t)image->width * image->height;
    const bool optimized = pixels <= MOST_OPTIMIZED_PIXELS;
    /* libjpeg takes as much from malloc, which must count against the host's limit. */
    void *reserved = r3d_heap_alloc(file->heap, optimized ? pixels : 0, COEFFICIENT_BYTES);
    uint8_t *row = r3d_heap_alloc(file->heap, (size_t)image->width + 1, 4);
    const bool allocated = reserved && row;
    const bool written = allocated && write_rows(&writer, image, quality, optimized, row);
    jpeg_destroy_compress(&writer.encoder);
    r3d_heap_free(file->heap, row);
    r3d_heap_free(file->heap, reserved);
    if (written)
        return R3D_OK;
    if (allocated && writer.errors.msg_code != JERR_OUT_OF_MEMORY)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "cannot write a JPEG: libjpeg failed with code %d",
                             writer.errors.msg_code);
    return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a JPEG of %ux%u pixels",
                         image->width, image->height);
}

#else

r3d_status r3d_jpeg_encode(r3d_encoded *file, const r3d_memory_image *image, uint32_t quality,
                           r3d_error *error) {
    (void)file;
    (void)image;
    (void)quality;
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "cannot write a JPEG: r3d was built without libjpeg (the feature jpeg)");
}

#endif

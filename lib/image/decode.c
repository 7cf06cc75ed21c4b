/* The table of image formats, and the checks that stand between a file and its decoder. */
#include "image/decode.h"

#include "base/bytes.h"
#include "base/file_kind.h"
#include "image/bmp.h"
#include "image/jpeg.h"
#include "image/pixels.h"
#include "image/png.h"
#include "image/stb.h"
#include "image/webp.h"

#include <limits.h>

/* ---- Headers. stb_image will not read that of an image whose size it could not hold. ---- */

static r3d_status read_gif_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    enum { BEST_LZW = 4096 };
    const uint8_t *bytes = file.data;
    if (file.size < 13)
        return r3d_error_set(error, R3D_ERROR_FORMAT, R3D_BAD_IMAGE_HEADER);
    header->width = r3d_little_endian_16(bytes + 6);
    header->height = r3d_little_endian_16(bytes + 8);
    header->least_size = (uint64_t)header->width * header->height / BEST_LZW;
    return R3D_OK;
}

static bool is_tga(const uint8_t *header) {
    const uint32_t has_palette = header[1], kind = header[2] & ~8u, bits = header[16];
    if (has_palette)
        return has_palette == 1 && kind == 1 && (bits == 8 || bits == 16);
    return (kind == 2 || kind == 3) && (bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

static r3d_status read_tga_header(r3d_bytes file, r3d_image_header *header, r3d_error *error) {
    const uint8_t *bytes = file.data;
    if (file.size < 18 || !is_tga(bytes)) {
        const char *what = file.size ? r3d_describe_file(file.data, file.size) : "empty";
        return r3d_error_set(error, R3D_ERROR_FORMAT, "is %s",
                             what ? what : "damaged, or in no image format that r3d knows");
    }
    header->width = r3d_little_endian_16(bytes + 12);
    header->height = r3d_little_endian_16(bytes + 14);
    const uint64_t count = (uint64_t)header->width * header->height;
    const bool in_runs = bytes[2] & 8;
    header->least_size = in_runs ? count / 64 : 18u + bytes[0] + count * ((bytes[16] + 7u) / 8);
    return R3D_OK;
}

/* ---- The table ---- */

typedef struct image_format {
    char signature[11];
    uint8_t length, offset;
    /* Fills in a zeroed header. NULL for a format that is only refused, by its `name`. */
    r3d_status (*read_header)(r3d_bytes file, r3d_image_header *header, r3d_error *error);
    /* `pixels` has the header's size. Its bytes are the caller's to free, also on failure. */
    r3d_status (*decode)(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);
    char name[24];
    const char *remark; /* follows the name, for a format that r3d could read */
} image_format;

#define AT(place, bytes) .signature = {bytes}, .length = sizeof(bytes) - 1, .offset = (place)

static const char NO_TIFF[] = "and this program does not use r3d_tiff_decoder";
static const char NO_KTX2[] = "which r3d does not read; `gltf-transform ktxdecompress IN.glb "
                              "OUT.glb` converts those of a model";

static const image_format FORMATS[] = {
    {AT(0, "\x89PNG"), .read_header = r3d_png_read_header, .decode = r3d_png_decode},
    {AT(0, "\xFF\xD8"), .read_header = r3d_jpeg_read_header, .decode = r3d_jpeg_decode},
    {AT(0, "BM"), .read_header = r3d_bmp_read_header, .decode = r3d_bmp_decode},
    {AT(0, "GIF8"), .read_header = read_gif_header, .decode = r3d_stb_decode},
#ifdef R3D_HAVE_WEBP
    {AT(8, "WEBP"), .read_header = r3d_webp_read_header, .decode = r3d_webp_decode},
#else
    {AT(8, "WEBP"), .name = "WebP", .remark = "and r3d was built without libwebp"},
#endif
    {AT(0, "II*\0"), .name = "a TIFF image", .remark = NO_TIFF},
    {AT(0, "MM\0*"), .name = "a TIFF image", .remark = NO_TIFF},
    {AT(0, "II+\0"), .name = "a TIFF image", .remark = NO_TIFF},
    {AT(0, "MM\0+"), .name = "a TIFF image", .remark = NO_TIFF},
    {AT(0, "DDS "), .name = "a DDS image"},
    {AT(0, "\xABKTX 2"), .name = "a KTX2 image", .remark = NO_KTX2},
    {AT(0, "\xABKTX"), .name = "a KTX image"},
    {AT(0, "v/1\1"), .name = "an OpenEXR image"},
    {AT(0, "#?RADIANCE"), .name = "a Radiance HDR image"},
    {AT(0, "#?RGBE"), .name = "a Radiance HDR image"},
    {AT(0, "8BPS"), .name = "a Photoshop (PSD) image"},
    {AT(0, "gimp xcf"), .name = "a GIMP (XCF) image"},
    {AT(4, "ftypavi"), .name = "an AVIF image"},
    {AT(4, "ftyphei"), .name = "a HEIC image"},
    {AT(4, "ftypmif1"), .name = "a HEIF image"},
    {AT(4, "jP  \r\n"), .name = "a JPEG 2000 image"},
    {AT(0, "\xFF\x4F\xFF\x51"), .name = "a JPEG 2000 image"},
    {AT(4, "JXL \r\n"), .name = "a JPEG XL image"},
    {AT(0, "\xFF\x0A"), .name = "a JPEG XL image"},
    {AT(0, "\0\0\1\0"), .name = "a Windows icon (ICO)"},
    {AT(0, "qoif"), .name = "a QOI image"},
    {AT(0, "PVR\3"), .name = "a PVR image"},
    {AT(0, "\x13\xAB\xA1\x5C"), .name = "an ASTC image"},
    {AT(0, "sB\x13\0"), .name = "a Basis Universal image"},
    {AT(0, "VTF\0"), .name = "a VTF image"},
    {AT(0, "\1\xDA"), .name = "an SGI image"},
    {AT(0, "\n\5\1"), .name = "a PCX image"},
    {AT(0, "P2"), .name = "a PGM image"},
    {AT(0, "P5"), .name = "a PGM image"},
    {AT(0, "P3"), .name = "a PPM image"},
    {AT(0, "P6"), .name = "a PPM image"},
    {AT(0, "PF\n"), .name = "a PFM image"},
    /* TGA has no signature, so it is what is left. */
    {AT(0, ""), .read_header = read_tga_header, .decode = r3d_stb_decode},
};

static const image_format *format_of(r3d_bytes file) {
    const image_format *format = FORMATS;
    while (!r3d_bytes_match(file, format->offset, format->signature, format->length))
        format++;
    return format;
}

bool r3d_is_tiff(r3d_bytes file) { return format_of(file)->remark == NO_TIFF; }

bool r3d_decodes_webp(void) { return format_of((r3d_bytes){"RIFF....WEBP", 12})->decode != NULL; }

/* ---- Decoding ---- */

static r3d_status check_size(const r3d_image_header *header, size_t file_size, uint32_t largest,
                             r3d_error *error) {
    const uint32_t width = header->width, height = header->height;
    const bool is_whole = width && height && header->least_size <= file_size;
    if (width > largest || height > largest)
        return r3d_error_set(error, is_whole ? R3D_ERROR_LIMIT : R3D_ERROR_FORMAT,
                             "%s %ux%u, past the texture size limit of %u (max_texture_size)",
                             is_whole ? "is" : "is damaged: it claims to be", width, height,
                             largest);
    if (!is_whole)
        return r3d_error_set(error, R3D_ERROR_FORMAT,
                             "is damaged: %zu bytes cannot hold %ux%u texels", file_size, width,
                             height);
    return R3D_OK;
}

static r3d_status read_header(const r3d_image_decoder *decoder, r3d_bytes file,
                              r3d_image_header *header, r3d_error *error) {
    if (decoder) {
        /* For a decoder that fails without a word. */
        r3d_error_set(error, R3D_ERROR_FORMAT, "cannot be decoded");
        return decoder->read_size(decoder->user, file, &header->width, &header->height, error);
    }
    const image_format *format = format_of(file);
    if (!format->read_header)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "is %s, %s", format->name,
                             format->remark ? format->remark : "which r3d does not read");
    if (file.size > INT_MAX / 2)
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "has more than 1 GiB, which r3d does not decode");
    return format->read_header(file, header, error);
}

r3d_status r3d_decode_image(r3d_heap *heap, const r3d_decode_options *options, r3d_bytes file,
                            r3d_pixels *pixels, r3d_error *error) {
    const r3d_image_decoder *decoder = NULL;
    for (uint32_t i = 0; !decoder && i < options->decoder_count; i++)
        if (options->decoders[i]->recognizes(options->decoders[i]->user, file))
            decoder = options->decoders[i];
    r3d_image_header header = {0};
    r3d_status status = read_header(decoder, file, &header, error);
    status = status ? status : check_size(&header, file.size, options->max_size, error);
    *pixels = (r3d_pixels){.width = header.width,
                           .height = header.height,
                           .channels = header.is_rgb ? 3 : 4,
                           .holds_light = options->holds_light,
                           .least_size = options->least_size};
    if (status || options->header_only)
        return status;
    if (!decoder)
        status = format_of(file)->decode(heap, file, pixels, error);
    else if (r3d_pixels_alloc(heap, pixels))
        status =
            decoder->decode(decoder->user, file, header.width, header.height, pixels->bytes, error);
    else
        status = R3D_ERROR_MEMORY;
    if (status)
        r3d_pixels_free(heap, pixels);
    return status;
}

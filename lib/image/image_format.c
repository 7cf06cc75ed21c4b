#include "image/image_format.h"

#include "base/bytes.h"

typedef struct signature {
    const char *bytes;
    uint8_t length, offset;
    r3d_image_format format;
    const char *name;
} signature;

#define AT(offset, bytes) bytes, sizeof(bytes) - 1, offset

static const signature SIGNATURES[] = {
    {AT(0, "\x89PNG"), R3D_IMAGE_PNG, "a PNG image"},
    {AT(0, "\xFF\xD8"), R3D_IMAGE_JPEG, "a JPEG image"},
    {AT(0, "BM"), R3D_IMAGE_BMP, "a BMP image"},
    {AT(0, "GIF8"), R3D_IMAGE_GIF, "a GIF image"},
    {AT(8, "WEBP"), R3D_IMAGE_WEBP, "a WebP image"},
    {AT(0, "II*\0"), R3D_IMAGE_TIFF, "a TIFF image"},
    {AT(0, "MM\0*"), R3D_IMAGE_TIFF, "a TIFF image"},
    {AT(0, "II+\0"), R3D_IMAGE_TIFF, "a TIFF image"},
    {AT(0, "MM\0+"), R3D_IMAGE_TIFF, "a TIFF image"},
    {AT(0, "DDS "), R3D_IMAGE_OTHER, "a DDS image"},
    {AT(0, "\xABKTX 2"), R3D_IMAGE_OTHER, "a KTX2 image"},
    {AT(0, "\xABKTX"), R3D_IMAGE_OTHER, "a KTX image"},
    {AT(0, "v/1\1"), R3D_IMAGE_OTHER, "an OpenEXR image"},
    {AT(0, "#?RADIANCE"), R3D_IMAGE_OTHER, "a Radiance HDR image"},
    {AT(0, "#?RGBE"), R3D_IMAGE_OTHER, "a Radiance HDR image"},
    {AT(0, "8BPS"), R3D_IMAGE_OTHER, "a Photoshop (PSD) image"},
    {AT(0, "gimp xcf"), R3D_IMAGE_OTHER, "a GIMP (XCF) image"},
    {AT(4, "ftypavi"), R3D_IMAGE_OTHER, "an AVIF image"},
    {AT(4, "ftyphei"), R3D_IMAGE_OTHER, "a HEIC image"},
    {AT(4, "ftypmif1"), R3D_IMAGE_OTHER, "a HEIF image"},
    {AT(4, "jP  \r\n"), R3D_IMAGE_OTHER, "a JPEG 2000 image"},
    {AT(0, "\xFF\x4F\xFF\x51"), R3D_IMAGE_OTHER, "a JPEG 2000 image"},
    {AT(4, "JXL \r\n"), R3D_IMAGE_OTHER, "a JPEG XL image"},
    {AT(0, "\xFF\x0A"), R3D_IMAGE_OTHER, "a JPEG XL image"},
    {AT(0, "\0\0\1\0"), R3D_IMAGE_OTHER, "a Windows icon (ICO)"},
    {AT(0, "qoif"), R3D_IMAGE_OTHER, "a QOI image"},
    {AT(0, "PVR\3"), R3D_IMAGE_OTHER, "a PVR image"},
    {AT(0, "\x13\xAB\xA1\x5C"), R3D_IMAGE_OTHER, "an ASTC image"},
    {AT(0, "sB\x13\0"), R3D_IMAGE_OTHER, "a Basis Universal image"},
    {AT(0, "VTF\0"), R3D_IMAGE_OTHER, "a VTF image"},
    {AT(0, "\1\xDA"), R3D_IMAGE_OTHER, "an SGI image"},
    {AT(0, "\n\5\1"), R3D_IMAGE_OTHER, "a PCX image"},
    {AT(0, "P2"), R3D_IMAGE_OTHER, "a PGM image"},
    {AT(0, "P5"), R3D_IMAGE_OTHER, "a PGM image"},
    {AT(0, "P3"), R3D_IMAGE_OTHER, "a PPM image"},
    {AT(0, "P6"), R3D_IMAGE_OTHER, "a PPM image"},
    {AT(0, "PF\n"), R3D_IMAGE_OTHER, "a PFM image"},
};

static signature signature_of(r3d_bytes file) {
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++)
        if (r3d_bytes_match(file, SIGNATURES[i].offset, SIGNATURES[i].bytes, SIGNATURES[i].length))
            return SIGNATURES[i];
    return (signature){.format = R3D_IMAGE_UNKNOWN};
}

r3d_image_format r3d_image_format_of(r3d_bytes file) { return signature_of(file).format; }

const char *r3d_image_format_name(r3d_bytes file) { return signature_of(file).name; }

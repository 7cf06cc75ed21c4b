#!/usr/bin/env bash
# Writes one small picture in each variety of each format, with ImageMagick. Commit what it writes.
set -euo pipefail
cd "$(dirname "$0")"

save() { convert "${@:1:$#-1}" -strip "${@: -1}"; }

# No symmetry, an odd width, and colours that 5 bits hold exactly.
save -size 13x10 xc:red +antialias -fill lime -draw 'rectangle 0,0 4,2' \
    -fill blue -draw 'line 0,9 12,3' -fill yellow -draw 'point 11,8' PNG24:opaque.png
save opaque.png -transparent lime PNG32:holed.png
save opaque.png -alpha set -channel A -fx '(i + 1) / 13' +channel -depth 8 PNG32:veiled.png

save opaque.png plain.gif
save opaque.png -interlace GIF interlaced.gif
save opaque.png \( opaque.png -flip \) animated.gif
save holed.png holed.gif

save opaque.png -type Palette BMP2:core.bmp
save opaque.png -type Palette -compress None BMP3:4-bit.bmp
save opaque.png -type Palette -compress RLE BMP3:rle8.bmp
save opaque.png -type TrueColor -define bmp:subtype=RGB565 565.bmp
save opaque.png -type TrueColor BMP3:24-bit.bmp
save holed.png -type TrueColorAlpha holed.bmp

save opaque.png -interlace JPEG progressive.jpg
save opaque.png -colorspace CMYK -sampling-factor 1x1 -quality 100 cmyk.jpg

save opaque.png -type TrueColor -compress LZW lzw.tif
save opaque.png -type TrueColor -depth 16 -define tiff:endian=msb -define tiff:tile-geometry=16x16 \
    -compress Zip tiled-16-bit.tif
save veiled.png -define tiff:alpha=unassociated -compress Zip straight.tif
save veiled.png -define tiff:alpha=associated -compress Zip premultiplied.tif

#!/bin/sh
# Has ImageMagick and libtiff's tools write the BMP, PSD and TIFF files that test_formats.c reads, and that the
# fuzzers start from. Run it in tests/fuzz/inputs. The test says what each picture holds.
set -e
magick=${MAGICK:-convert}

# paint WIDTH HEIGHT 'R, G, B, A' ARGUMENT...: the four are awk expressions of x and y.
paint() {
    size=$1x$2
    awk "BEGIN { for (y = 0; y < $2; y++) for (x = 0; x < $1; x++) printf \"%02X%02X%02X%02X\", $3 }" |
        basenc --base16 -d >picture.rgba
    shift 3
    $magick -size "$size" -depth 8 rgba:picture.rgba -strip "$@"
    rm picture.rgba
}
colors() { paint 19 18 '13 * x, 14 * y, x < 9 ? 77 : x * y % 256, 255' -alpha off "$@"; }
alpha() { paint 19 18 '13 * x, 14 * y, x < 9 ? 77 : x * y % 256, 255 - 7 * x' "$@"; }
greys() { paint 19 18 'g = 17 * ((int(x / 3) + y) % 16), g, g, 255' -alpha off "$@"; }
bits() { paint 19 18 'g = 255 * ((x + y) % 3 == 0), g, g, 255' -alpha off "$@"; }
few() { paint 19 18 '255 * (int(x / 4) % 2), 255 * (y % 2), 255 * (x == y), 255' -alpha off "$@"; }

colors bmp3:bmp/colors.bmp
colors bmp2:bmp/core-header.bmp
alpha bmp:bmp/alpha.bmp
few -define bmp:subtype=RGB565 bmp:bmp/565.bmp
few -type Palette -compress None bmp3:bmp/palette.bmp
few -type Palette -compress RLE bmp3:bmp/runs.bmp
bits -type Bilevel bmp3:bmp/bits.bmp

colors -compress None psd/raw.psd
colors -compress RLE -depth 16 psd/16-bit.psd
colors -compress RLE psb:psd/large.psb
colors -compress RLE -colorspace CMYK psd/cmyk.psd
greys -compress RLE -type Grayscale psd/grey.psd
few -compress RLE -type Palette psd/palette.psd

colors -compress None -define tiff:rows-per-strip=5 tiff/strips.tif
colors -compress LZW -depth 16 -define tiff:endian=msb tiff/16-bit.tif
colors -compress RLE -colorspace CMYK tiff/cmyk.tif
colors -flip -orient BottomLeft tiff/bottom-up.tif
alpha -compress LZW tiff/alpha.tif
alpha -compress LZW -define tiff:alpha=associated tiff/premultiplied.tif
greys -type Grayscale -depth 4 -compress RLE tiff/grey.tif
bits -negate -type Bilevel -compress None -define quantum:polarity=min-is-white tiff/bits.tif
few -type Palette tiff/palette.tif
tiffcp -c zip:2 -t -w 16 -l 16 tiff/strips.tif tiff/tiles-deflate.tif
tiffcp -c lzw -p separate tiff/alpha.tif tiff/planar.tif
paint 64 48 '(x * x * y + x) % 256, (x * y * y + y) % 256, (x + y) * (x + 3 * y) % 256, 255' -alpha off \
    -compress LZW -define tiff:predictor=1 -define tiff:rows-per-strip=48 tiff/long-lzw.tif

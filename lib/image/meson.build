sources += files('mips.c', 'pixels.c', 'png_encoder.c', 'rows.c', 'sampler.c')
branchy_sources += files('stb.c')
sources += files('reduce.c', 'texture.c', 'tiff.c')
cold_sources += files('bmp.c', 'decode.c', 'jpeg.c', 'map.c', 'png.c', 'srgb.c')
sources += files('environment.c', 'radiance.c')
long_kernels += files('convolve.c', 'pyramid.c')

deflate = dependency('libdeflate', required: get_option('deflate'))
library_deps += deflate
sources += deflate.found() ? files('png_filters.c', 'zlib_libdeflate.c') : files('zlib_stb.c')
library_args += deflate.found() ? ['-DR3D_HAVE_DEFLATE'] : []

jpeg = dependency('libjpeg', required: get_option('jpeg'))
if jpeg.found()
  cold_sources += files('libjpeg.c')
  library_deps += jpeg
  library_args += '-DR3D_HAVE_LIBJPEG'
endif

webp = dependency('libwebp', required: get_option('webp'))
if webp.found()
  cold_sources += files('webp.c')
  library_deps += webp
  library_args += '-DR3D_HAVE_WEBP'
endif

# Before 4.5, libtiff could be kept from printing only through global state.
tiff = dependency('libtiff-4', version: '>=4.5', required: get_option('tiff'))
if tiff.found()
  library_deps += tiff
  library_args += '-DR3D_HAVE_TIFF'
endif

subdir('encoders')

deflate = dependency('libdeflate', required: get_option('deflate'))
library_deps += deflate
sources += files('png.c', deflate.found() ? 'png_libdeflate.c' : 'png_stb.c')

sources += files('bins.c', 'rows.c')
cold_sources += files('memory.c')
kernels += files('forward.c', 'occlusion.c', 'opaque.c', 'resolve.c', 'shade.c', 'strokes.c', 'tile.c', 'visibility.c')

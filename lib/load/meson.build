sources += files(
  'lines.c',
  'obj.c',
  'obj_indices.c',
  'obj_parse.c',
  'obj_quick.c',
  'obj_store.c',
  'pixels.c',
  'stb.c',
  'stl.c',
  'tiff.c',
  'words.c',
)

webp = dependency('libwebp', required: get_option('webp'))
if webp.found()
  library_deps += webp
  library_args += '-DR3D_HAVE_WEBP'
endif

# Before 4.5, libtiff could be kept from printing only through global state.
tiff = dependency('libtiff-4', version: '>=4.5', required: get_option('tiff'))
if tiff.found()
  library_deps += tiff
  library_args += '-DR3D_HAVE_TIFF'
endif

if not windows
  library_deps += dependency('iconv')
endif

cold_sources += files(
  'bmp.c',
  'colors.c',
  'detect.c',
  'find.c',
  'folders.c',
  'image.c',
  'image_format.c',
  'image_set.c',
  'input.c',
  'jpeg.c',
  'load.c',
  'maps.c',
  'materials.c',
  'max_text.c',
  'mtl.c',
  'obj_files.c',
  'report.c',
  'stl_colors.c',
  'webp.c',
)

sources += files('color_range.c', 'scanner.c', 'text_block.c', 'word_stream.c')
cold_sources += files('detect.c', 'find.c', 'folders.c', 'formats.c', 'image_set.c', 'input.c', 'intern.c', 'load.c', 'loader.c')
cold_sources += files('texture_sizes.c')

foreach format : ['3mf', 'gltf', 'max_text', 'obj', 'ply', 'stl']
  subdir(format)
endforeach

iconv = dependency(windows ? '' : 'iconv', required: not windows)
library_deps += iconv
cold_sources += files('color_maps.c', 'hdr.c')

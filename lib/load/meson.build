sources += files('lines.c', 'words.c')
cold_sources += files('detect.c', 'find.c', 'folders.c', 'image_set.c', 'input.c', 'load.c', 'report.c')

foreach format : ['max_text', 'obj', 'stl']
  subdir(format)
endforeach

if not windows
  library_deps += dependency('iconv')
endif

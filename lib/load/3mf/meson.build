# Debian 12's minizip cannot read the ZIP64 fields that lib3mf and slicers write in small archives.
libzip = dependency('libzip', version: '>=1.0', required: get_option('3mf'))
expat = dependency('expat', required: get_option('3mf').require(libzip.found()))
reads_3mf = expat.found() and libzip.found()

cold_sources += files('3mf.c')
if reads_3mf
  sources += files('layers.c', 'mesh.c', 'numbers.c', 'stream.c', 'xml.c')
  cold_sources += files('archive.c', 'assembly.c', 'document.c', 'geometry.c', 'looks.c', 'model.c')
  cold_sources += files('package.c', 'painting.c', 'properties.c', 'slicer.c', 'textures.c')
  library_deps += [expat, libzip]
  library_args += '-DR3D_HAVE_3MF'
endif

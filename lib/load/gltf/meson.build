cold_sources += files('buffers.c', 'document.c', 'gltf.c', 'materials.c', 'meshopt.c', 'nodes.c')
cold_sources += files('scene.c', 'textures.c', 'variants.c')
sources += files('accessors.c', 'data_uri.c', 'json.c', 'json_tokens.c', 'meshes.c', 'vertices.c')

# Debian's jsmn and meshoptimizer have no pkg-config files.
jsmn = dependency('jsmn', required: get_option('gltf').enabled() and not cc.has_header('jsmn.h'))
jsmn = jsmn.partial_dependency(compile_args: true, includes: true).as_system()
if get_option('gltf').allowed() and (jsmn.found() or cc.has_header('jsmn.h'))
  library_args += '-DR3D_HAVE_JSMN'
endif

meshopt = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: get_option('meshopt'))
if meshopt.found()
  library_args += '-DR3D_HAVE_MESHOPT'
endif

cold_sources += files('encoded.c', 'jpeg_encoder.c', 'webp_encoder.c', 'webp_muxer.c')

webpmux = dependency('libwebpmux', required: get_option('webpmux').require(webp.found(), error_message: 'it needs the feature webp'))
if webpmux.found()
  library_deps += webpmux
  library_args += '-DR3D_HAVE_WEBPMUX'
endif

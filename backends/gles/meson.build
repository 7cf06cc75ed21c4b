sources += files('images.c', 'studio_maps.c', 'vertices.c')
cold_sources += files('device.c', 'gl.c', 'gles.c', 'host_state.c', 'paint.c', 'programs.c', 'textures.c')

stages = {
  'VERTEX': ['varyings', 'vertex'],
  'FRAGMENT': ['precision', 'varyings', 'common', 'darkening', 'environment', 'physical', 'ground', 'fragment'],
}
shader_lines = configuration_data()
foreach stage, names : stages
  text = ''
  foreach name : names
    text += import('fs').read('shaders' / name + '.glsl')
  endforeach
  shader_lines.set(stage, text.replace('\n', '\\n",\n"'))
endforeach
cold_sources += configure_file(input: 'shaders.c.in', output: 'shaders.c', configuration: shader_lines)

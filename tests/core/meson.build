shapes = static_library('shapes', 'shapes.c', dependencies: conformance_dep)
foreach name : ['buffers', 'coverage', 'depth_pass', 'hosting', 'lists', 'materials', 'math', 'physical', 'placing', 'shading', 'strokes', 'supersampling']
  program = executable('core-' + name, name + '.c', link_with: shapes, dependencies: conformance_dep)
  test(name, program, suite: 'core', workdir: meson.current_build_dir(), timeout: 300)
endforeach

shapes = static_library('shapes', 'shapes.c', dependencies: conformance_dep)
names = ['buffers', 'coverage', 'depth_pass', 'displays', 'environment', 'ground', 'hosting', 'lists', 'materials', 'math']
foreach name : names + ['occlusion', 'physical', 'placing', 'sections', 'shading', 'shadows', 'strokes', 'supersampling']
  program = executable('core-' + name, name + '.c', link_with: shapes, dependencies: conformance_dep)
  slow = name in ['coverage', 'physical', 'shading'] ? ['slow'] : []
  test(name, program, suite: ['core'] + slow, workdir: meson.current_build_dir(), timeout: 300)
endforeach

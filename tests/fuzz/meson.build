# tests/fuzz/run adds the sanitizers and the coverage hooks to the whole build.
targets = {
  'obj': 'model.obj',
  'mtl': 'model.mtl',
  'stl': 'model.stl',
  'ply': 'model.ply',
  '3mf': 'model.3mf',
  'gltf': 'model.gltf',
  'max_text': 'model.txt',
  'hdr': 'sky.hdr',
  'image': 'quad.png',
}
foreach name, file : targets
  executable(
    'fuzz_' + name,
    'target.c',
    '../load/zip.c',
    c_args: '-DFUZZED="@0@"'.format(file),
    link_args: '-fsanitize=fuzzer',
    dependencies: r3d_dep,
  )
endforeach

executable(
  'frame-bench',
  'main.c',
  'model.c',
  'peer.c',
  'processes.c',
  'scale.c',
  'scenes.c',
  dependencies: [flags_dep, dependency('egl'), dependency('opengl'), dependency('stb').as_system()],
)

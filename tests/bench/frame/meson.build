executable(
  'frame-bench',
  'crowds.c',
  'engineering.c',
  'main.c',
  'model.c',
  'peer.c',
  'processes.c',
  'scale.c',
  'scenes.c',
  'targets.c',
  dependencies: [flags_dep, dependency('egl'), dependency('opengl'), dependency('stb').as_system()],
)

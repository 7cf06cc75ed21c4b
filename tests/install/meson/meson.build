project('app', 'c', default_options: ['buildtype=release'])
executable('app', 'hello.c', dependencies: dependency('r3d'))
executable('features', 'features.c', dependencies: dependency('r3d'))

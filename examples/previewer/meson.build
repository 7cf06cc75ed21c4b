previewer = executable('r3d-previewer', 'previewer.c', dependencies: r3d_dep)

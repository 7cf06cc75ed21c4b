executable('bench-svg', 'bench.c', dependencies: flags_dep)

executable('bench-windows', 'bench.c', dependencies: flags_dep)

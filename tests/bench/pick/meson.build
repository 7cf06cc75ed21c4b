executable('pick-bench', 'main.c', dependencies: flags_dep)

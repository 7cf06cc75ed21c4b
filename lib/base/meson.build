sources += files('arena.c', 'bits.c', 'heap.c', 'jobs.c', 'math.c', 'sort.c')
sources += windows ? files('thread_windows.c') : files('thread_posix.c')
cold_sources += files('cpu.c', 'error.c', 'output.c', 'path.c')
cold_sources += windows ? files('file_windows.c', 'output_windows.c') : files('file_posix.c', 'output_posix.c', 'output_signals.c', 'quota.c')

project(
  'r3d',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=static'],
)

cc = meson.get_compiler('c')
windows = host_machine.system() == 'windows'
msvc = cc.get_argument_syntax() == 'msvc'

# Pictures are to be the same bytes everywhere. A fused multiply-add rounds differently, and so does
# x87, which is not the default of MSVC or clang-cl.
if cc.get_id() == 'clang-cl'
  # Its /fp:precise turns fusing on.
  rounding_args = ['/clang:-ffp-contract=off']
elif msvc
  rounding_args = ['/fp:precise', '/FI' + meson.current_source_dir() / 'lib/base/no_contraction.h']
else
  rounding_args = ['-ffp-contract=off'] + (host_machine.cpu_family() == 'x86' ? ['-msse2', '-mfpmath=sse'] : [])
endif
add_project_arguments(rounding_args, msvc ? '/utf-8' : '-fno-math-errno', language: 'c')
add_project_arguments(windows ? ['-D_WIN32_WINNT=0x0601', '-D_CRT_SECURE_NO_WARNINGS'] : ['-D_GNU_SOURCE'], language: 'c')

public_include = include_directories('include')
private_include = include_directories('include', 'lib')

# The folders below add to these. Each of `kernels` is compiled once per instruction set. Little
# time is spent in `cold_sources`, which are compiled for size; and `branchy_sources` have no loops
# that gain from vectors.
sources = []
branchy_sources = []
cold_sources = []
kernels = []
# Kernels whose loops have such long bodies that a jump more in each costs nothing.
long_kernels = []
library_args = []
library_deps = [cc.find_library('m', required: false)]
if not windows
  library_deps += dependency('threads')
endif

# Only stb's headers are used: Debian's stb.pc would also link its shared library.
stb = dependency('stb', required: not cc.has_header('stb_image.h'))
stb = stb.partial_dependency(compile_args: true, includes: true).as_system()

foreach folder : ['base', 'image', 'mesh', 'load', 'scene', 'shade', 'raster', 'lower', 'frame']
  subdir('lib' / folder)
endforeach
foreach folder : ['gles', 'memory', 'polylines', 'svg'] + (windows ? ['win32', 'gdi', 'd2d'] : [])
  subdir('backends' / folder)
endforeach

instruction_sets = {'scalar': []}
if host_machine.cpu_family() in ['x86', 'x86_64']
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt', '-mprfchw']
  avx512 = avx2 + ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl']
  if windows and cc.get_id() == 'gcc'
    # On Windows, gcc spills wide vectors to a stack that it has not aligned for them.
    avx2 += '-Wa,-muse-unaligned-vector-move'
    avx512 += '-Wa,-muse-unaligned-vector-move'
  endif
  instruction_sets += {
    'sse2': [],
    'avx2': msvc ? ['/arch:AVX2'] : avx2,
    'avx512': msvc ? ['/arch:AVX512'] : avx512,
  }
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += {'neon': []}
endif

# The smallest app stays under 800 KB, so only the optimisations that pay for their size are used.
# And an app's debug build is no reason to draw many times more slowly.
optimization = get_option('optimization')
tuned = not msvc and (optimization == '3' or (meson.is_subproject() and optimization in ['0', 'g']))
compact_args = []
small_loop_args = []
kernel_args = []
kernel_level = '3'
size_args = []
if tuned
  compact_args = cc.get_supported_arguments('-fno-align-functions', '-fno-align-jumps')
  if not windows and not get_option('debug')
    compact_args += '-fno-asynchronous-unwind-tables'
  endif
  library_args += cc.get_supported_arguments('-fvect-cost-model=cheap', '-freorder-blocks-algorithm=simple')
  if cc.get_id() == 'gcc'
    compact_args += ['-fno-align-loops', '-fno-thread-jumps', '-fno-tree-pre', '-fira-region=one']
    # No loop gets a second copy of its test. Without one, gcc does not vectorize it either.
    small_loop_args = ['-fno-tree-ch']
    # Of what -O3 adds, the kernels gain most from this.
    kernel_args = ['-fpeel-loops']
    kernel_level = '2'
    size_args = ['-fno-move-loop-invariants', '-fno-tree-loop-im', '-fno-caller-saves'] + cc.get_supported_arguments('-Oz')
    library_args += ['-fno-inline-functions', '--param=max-inline-insns-single=30']
    library_args += cc.get_supported_arguments('--param=vect-epilogues-nomask=0', '--param=max-completely-peel-times=4')
  endif
endif

objects = []
foreach name, flags : instruction_sets
  for_size = name == 'scalar' and instruction_sets.keys().length() > 1
  level = for_size ? 's' : kernel_level
  # Kernels keep integers in floats. Unoptimised, 32-bit x86 passes a float through x87, which changes
  # one that looks like a signalling NaN.
  sets_level = tuned or (for_size and host_machine.cpu_family() == 'x86' and not msvc)
  foreach kind, kind_files : {'kernels_': kernels, 'long_kernels_': long_kernels}
    # Few processors have no more than SSE2, so all its kernels trade some speed for size.
    loop_args = kernel_args + (name == 'sse2' or kind == 'long_kernels_' ? small_loop_args : [])
    objects += static_library(
      kind + name,
      kind_files,
      c_args: flags + ['-DR3D_FOR_' + name.to_upper()] + compact_args + (for_size ? ['-DR3D_FOR_SIZE'] + size_args : loop_args),
      include_directories: private_include,
      override_options: sets_level ? ['optimization=' + level] : [],
    ).extract_all_objects(recursive: false)
  endforeach
endforeach

foreach name, kind : {'cold': [cold_sources, 's', size_args], 'branchy': [branchy_sources, '2', small_loop_args]}
  objects += static_library(
    name,
    kind[0],
    c_args: library_args + compact_args + kind[2],
    override_options: tuned ? ['optimization=' + kind[1]] : [],
    include_directories: private_include,
    dependencies: library_deps + [stb, meshopt],
  ).extract_all_objects(recursive: false)
endforeach

r3d = static_library(
  'r3d',
  sources,
  objects: objects,
  c_args: library_args + compact_args,
  override_options: tuned ? ['optimization=2'] : [],
  include_directories: private_include,
  dependencies: library_deps + [stb, jsmn, meshopt],
  install: not meson.is_subproject(),
)
r3d_dep = declare_dependency(link_with: r3d, include_directories: public_include, dependencies: library_deps + [meshopt])
meson.override_dependency('r3d', r3d_dep)

subdir('lib/packaging')

examples = get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
if examples
  subdir('examples')
endif
subdir('tests')

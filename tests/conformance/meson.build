conformance_dep = declare_dependency(
  link_with: static_library(
    'conformance',
    ['conformance.c', 'engineering.c', 'picture.c', 'sketch.c', 'trial.c'],
    link_with: reference,
    dependencies: test_dep,
  ),
  dependencies: test_dep,
)

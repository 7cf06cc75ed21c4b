/* meson.build puts this before every source that MSVC compiles. Before Visual Studio 2022,
 * /fp:precise lets it fuse a multiplication with an addition, and only /fp:strict, which is slow,
 * or this pragma forbids that. */
#pragma fp_contract(off)

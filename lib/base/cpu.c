#include "base/cpu.h"

#include <stdio.h>

#ifdef R3D_X86
#ifdef _MSC_VER
#include <intrin.h>
static void cpuid(uint32_t leaf, uint32_t out[4]) { __cpuidex((int *)out, (int)leaf, 0); }
static uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>
static void cpuid(uint32_t leaf, uint32_t out[4]) {
    __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3]);
}
static uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static r3d_simd best_simd(void) {
    const uint32_t popcnt_xsave_avx = 1u << 23 | 1u << 27 | 1u << 28;
    const uint32_t bmi_avx2 = 1u << 3 | 1u << 5 | 1u << 8;
    const uint32_t avx512_f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;
    const uint32_t ymm_state = 0x06, zmm_state = 0xE6;
    uint32_t top[4], basic[4], extended[4];
    cpuid(0, top);
    cpuid(1, basic);
    if (top[0] < 7 || !has_all(basic[2], popcnt_xsave_avx))
        return R3D_SIMD_SSE2;
    cpuid(7, extended);
    const uint32_t saved = saved_registers();
    if (!has_all(saved, ymm_state) || !has_all(extended[1], bmi_avx2))
        return R3D_SIMD_SSE2;
    return has_all(saved, zmm_state) && has_all(extended[1], avx512_f_dq_bw_vl) ? R3D_SIMD_AVX512
                                                                                : R3D_SIMD_AVX2;
}
#elif defined(R3D_ARM64)
static r3d_simd best_simd(void) { return R3D_SIMD_NEON; }
#else
static r3d_simd best_simd(void) { return R3D_SIMD_SCALAR; }
#endif

const char *r3d_simd_name(r3d_simd simd) {
    static const char names[R3D_SIMD_COUNT][8] = {"auto", "scalar", "sse2",
                                                  "avx2", "avx512", "neon"};
    return (uint32_t)simd < R3D_SIMD_COUNT ? names[simd] : "unknown";
}

bool r3d_simd_available(r3d_simd simd) {
    const r3d_simd best = best_simd();
    const r3d_simd implied = best == R3D_SIMD_NEON ? R3D_SIMD_SCALAR : best;
    return simd == best || (uint32_t)simd <= (uint32_t)implied;
}

r3d_status r3d_simd_choose(r3d_simd wanted, r3d_simd *chosen, r3d_error *error) {
    if (wanted == R3D_SIMD_AUTO || r3d_simd_available(wanted)) {
        *chosen = wanted == R3D_SIMD_AUTO ? best_simd() : wanted;
        return R3D_OK;
    }
    char others[64] = "";
    size_t length = 0;
    for (uint32_t i = R3D_SIMD_SSE2; i < R3D_SIMD_COUNT; i++)
        if (r3d_simd_available((r3d_simd)i))
            length += (size_t)snprintf(others + length, sizeof others - length, ", %s",
                                       r3d_simd_name((r3d_simd)i));
    return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                         "this processor lacks the instruction set %s; it has scalar%s",
                         r3d_simd_name(wanted), others);
}

/* The trigonometry of r3d/math.h, from operations that IEEE 754 rounds one way everywhere. */
#include "r3d/math.h"

/* Taylor's series in Horner's form, for |x| <= pi / 4: of cos x if `last` is even, and of
 * sin x / x if it is odd. */
static double series(double x, int last) {
    double sum = 1;
    for (int n = last; n > 1; n -= 2)
        sum = 1 - sum * (x * x) / (n * (n - 1));
    return sum;
}

/* The sine of x, from 0 to pi / 2. `rest` is pi / 2 - x; the smaller of the two must be exact. */
static double acute_sine(double x, double rest) {
    return x <= rest ? x * series(x, 17) : series(rest, 18);
}

/* remainder() is exact, and so is a difference of two numbers within a factor of 2. */
double r3d_sine(double radians) {
    const double turned = remainder(radians, 2 * R3D_PI), x = fabs(turned);
    return copysign(acute_sine(x > R3D_PI / 2 ? R3D_PI - x : x, fabs(R3D_PI / 2 - x)), turned);
}

double r3d_cosine(double radians) {
    const double x = fabs(remainder(radians, 2 * R3D_PI));
    return x > R3D_PI / 2 ? -acute_sine(x - R3D_PI / 2, R3D_PI - x) : acute_sine(R3D_PI / 2 - x, x);
}

double r3d_tangent(double radians) { return r3d_sine(radians) / r3d_cosine(radians); }

/* Euler's series, for t from 0 to 1. Each term is less than half the one before. */
static double small_arctangent(double t) {
    const double ratio = t * t / (1 + t * t);
    double sum = 1;
    for (int n = 108; n > 0; n -= 2)
        sum = 1 + sum * ratio * n / (n + 1);
    return sum * t / (1 + t * t);
}

double r3d_arctangent(double y, double x) {
    const double rise = fabs(y), run = fabs(x);
    const double acute = rise == run  ? (rise > 0 ? R3D_PI / 4 : 0)
                         : rise < run ? small_arctangent(rise / run)
                                      : R3D_PI / 2 - small_arctangent(run / rise);
    return copysign(x < 0 ? R3D_PI - acute : acute, y);
}

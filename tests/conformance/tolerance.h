#ifndef TESTS_TOLERANCE_H
#define TESTS_TOLERANCE_H

/* A pixel is wrong if no pixel of the other picture within `reach` steps has all its channels
 * within `levels` of it. At most `share` (0 to 1) of the pixels may be wrong. */
typedef struct tolerance {
    int reach, levels;
    double share;
} tolerance;

#endif

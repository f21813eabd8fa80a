// The functions of libm whose last bits differ between C libraries, made from IEEE 754's exact
// operations alone, so that the same input gives the same bytes on every system. They are good to
// about one part in 10^15. sqrt, floor, round, fmod and ldexp are exact everywhere.
#ifndef KILN_BASE_MATHS_H
#define KILN_BASE_MATHS_H

#include <math.h>

#define PI 3.14159265358979323846
#define ROOT_2 1.41421356237309504880
#define LN_2 0.69314718055994530942
#define LN_10 2.30258509299404568402

// In radians, of up to a million.
double exact_sin(double angle);
double exact_cos(double angle);
double exact_tan(double angle);

double exact_atan2(double y, double x);

// Whole powers of two, and their logarithms, have no error at all.
double exact_exp2(double power);
double exact_log2(double value);

double exact_exp(double power);
double exact_log(double value);
double exact_log10(double value);

// `base` is not negative, unless `power` is a whole number of up to 64.
double exact_pow(double base, double power);

#endif

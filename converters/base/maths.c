// Each function brings its argument into a small range, and sums a Taylor series there.
#include "converters/base/maths.h"

#include <stddef.h>

// Terms enough that the first one left out is under 2^-53 of the sum.
enum { CIRCLE_TERMS = 9, EXPONENT_TERMS = 14, TANGENT_TERMS = 13 };

// 1 / n!
static const double inverse_factorials[2 * CIRCLE_TERMS] = {
    1.0,
    1.0,
    1.0 / 2,
    1.0 / 6,
    1.0 / 24,
    1.0 / 120,
    1.0 / 720,
    1.0 / 5040,
    1.0 / 40320,
    1.0 / 362880,
    1.0 / 3628800,
    1.0 / 39916800,
    1.0 / 479001600,
    1.0 / 6227020800,
    1.0 / 87178291200,
    1.0 / 1307674368000,
    1.0 / 20922789888000,
    1.0 / 355687428096000,
};

// The sine of `angle` plus so many quarter turns.
static double turned_sine(double angle, unsigned quarters) {
    if (!isfinite(angle))
        return NAN;
    // A quarter turn in two parts, the first short enough that its multiples are exact.
    const double quarter_high = 0x1.921fb544p0, quarter_low = 0x1.0b4611a626331p-34;
    const double turns = floor(angle * (2 / PI) + 0.5);
    const double x = angle - turns * quarter_high - turns * quarter_low;
    const unsigned quadrant = (unsigned)(turns - 4 * floor(turns / 4)) + quarters;
    const size_t first_power = quadrant % 2 ? 0 : 1;
    double sum = 0;
    for (size_t i = CIRCLE_TERMS; i-- > 0;)
        sum = inverse_factorials[2 * i + first_power] - x * x * sum;
    if (first_power)
        sum *= x;
    return quadrant & 2 ? -sum : sum;
}

double exact_sin(double angle) {
    return turned_sine(angle, 0);
}

double exact_cos(double angle) {
    return turned_sine(angle, 1);
}

double exact_tan(double angle) {
    return exact_sin(angle) / exact_cos(angle);
}

// x + x * square / 3 + x * square^2 / 5...: atanh(x) if `square` is x^2, and atan(x) if it is -x^2.
static double odd_series(double x, double square) {
    double sum = 0;
    for (int i = TANGENT_TERMS; i-- > 0;)
        sum = 1.0 / (2 * i + 1) + square * sum;
    return x * sum;
}

double exact_atan2(double y, double x) {
    const double large = fmax(fabs(x), fabs(y));
    double tangent = large > 0 ? fmin(fabs(x), fabs(y)) / large : 0;
    for (int halvings = 0; halvings < 2; halvings++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle = 4 * odd_series(tangent, -tangent * tangent);
    if (fabs(y) > fabs(x))
        angle = PI / 2 - angle;
    return copysign(signbit(x) ? PI - angle : angle, y);
}

double exact_exp2(double power) {
    enum { PAST_ANY_DOUBLE = 1100 };
    if (isnan(power))
        return power;
    power = fmax(-PAST_ANY_DOUBLE, fmin(power, PAST_ANY_DOUBLE));
    const double whole = floor(power + 0.5), x = (power - whole) * LN_2;
    double sum = 0;
    for (size_t i = EXPONENT_TERMS; i-- > 0;)
        sum = inverse_factorials[i] + x * sum;
    return ldexp(sum, (int)whole);
}

double exact_log2(double value) {
    if (value == 0)
        return -INFINITY;
    if (value < 0 || !isfinite(value))
        return value < 0 ? NAN : value;
    int exponent;
    double fraction = frexp(value, &exponent);
    if (fraction < ROOT_2 / 2) {
        fraction *= 2;
        exponent--;
    }
    const double x = (fraction - 1) / (fraction + 1);
    return exponent + odd_series(x, x * x) * (2 / LN_2);
}

double exact_exp(double power) {
    return exact_exp2(power / LN_2);
}

double exact_log(double value) {
    return exact_log2(value) * LN_2;
}

double exact_log10(double value) {
    return exact_log2(value) * (LN_2 / LN_10);
}

double exact_pow(double base, double power) {
    enum { MOST_MULTIPLICATIONS = 64 };
    if (power != floor(power) || fabs(power) > MOST_MULTIPLICATIONS)
        return exact_exp2(power * exact_log2(base));
    double product = 1; // so that 10 squared is just 100
    for (int left = (int)fabs(power); left; left--)
        product *= base;
    return power < 0 ? 1 / product : product;
}

// The integer routines that GCC expects of libgcc ("Integer library routines" in GCC Internals).
// Debian's libgcc is built for later CPUs than any of the consoles'. Each is weak, so that a game's
// own takes its place, and none uses an operation for which GCC would call another.
#include <stdint.h>

#define ROUTINE(declaration)                                                                       \
    declaration __attribute__((weak));                                                             \
    declaration

static uint32_t high_half(uint64_t value) {
    return (uint32_t)(value >> 32);
}

static uint64_t joined(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

// --- Shifts and multiplication

ROUTINE(uint64_t __ashldi3(uint64_t value, int count)) {
    const uint32_t high = high_half(value), low = (uint32_t)value;
    if (count >= 32)
        return joined(low << (count - 32), 0);
    return joined(high << count | low >> 1 >> (31 - count), low << count);
}

ROUTINE(uint64_t __lshrdi3(uint64_t value, int count)) {
    const uint32_t high = high_half(value), low = (uint32_t)value;
    if (count >= 32)
        return high >> (count - 32);
    return joined(high >> count, low >> count | high << 1 << (31 - count));
}

ROUTINE(int64_t __ashrdi3(int64_t value, int count)) {
    const uint64_t sign = value < 0 ? UINT64_MAX : 0;
    return (int64_t)(__lshrdi3((uint64_t)value ^ sign, count) ^ sign);
}

ROUTINE(uint64_t __muldi3(uint64_t a, uint64_t b)) {
    uint32_t low_a = (uint32_t)a, low_b = (uint32_t)b;
    __asm__("" : "+r"(low_a), "+r"(low_b)); // or GCC sees a product of 64 bits, and calls this
    return (uint64_t)low_a * low_b + joined(high_half(a) * low_b + low_a * high_half(b), 0);
}

// --- Division

ROUTINE(uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t *remainder)) {
    uint64_t quotient = 0;
    int bits = 1;
    for (; divisor <= dividend >> 1 && bits < 64; bits++)
        divisor <<= 1;
    for (; bits; bits--, divisor >>= 1) {
        quotient <<= 1;
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient++;
        }
    }
    if (remainder)
        *remainder = dividend;
    return quotient;
}

ROUTINE(uint64_t __udivdi3(uint64_t dividend, uint64_t divisor)) {
    return __udivmoddi4(dividend, divisor, 0);
}

ROUTINE(uint64_t __umoddi3(uint64_t dividend, uint64_t divisor)) {
    __udivmoddi4(dividend, divisor, &dividend);
    return dividend;
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

ROUTINE(int64_t __divmoddi4(int64_t dividend, int64_t divisor, int64_t *remainder)) {
    uint64_t left;
    const uint64_t quotient = __udivmoddi4(magnitude(dividend), magnitude(divisor), &left);
    *remainder = (int64_t)(dividend < 0 ? -left : left);
    return (int64_t)((dividend ^ divisor) < 0 ? -quotient : quotient);
}

ROUTINE(int64_t __divdi3(int64_t dividend, int64_t divisor)) {
    return __divmoddi4(dividend, divisor, &dividend);
}

ROUTINE(int64_t __moddi3(int64_t dividend, int64_t divisor)) {
    __divmoddi4(dividend, divisor, &dividend);
    return dividend;
}

// --- Bits, for __builtin_popcount() and its kin

ROUTINE(int __popcountsi2(uint32_t value)) {
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    return (int)(((value + (value >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}

ROUTINE(int __popcountdi2(uint64_t value)) {
    return __popcountsi2(high_half(value)) + __popcountsi2((uint32_t)value);
}

ROUTINE(int __clzsi2(uint32_t value)) {
    for (int shift = 1; shift < 32; shift *= 2)
        value |= value >> shift;
    return __popcountsi2(~value);
}

ROUTINE(int __clzdi2(uint64_t value)) {
    return high_half(value) ? __clzsi2(high_half(value)) : 32 + __clzsi2((uint32_t)value);
}

ROUTINE(int __ctzsi2(uint32_t value)) {
    return __popcountsi2(~value & (value - 1));
}

ROUTINE(int __ctzdi2(uint64_t value)) {
    return __popcountdi2(~value & (value - 1));
}

ROUTINE(uint32_t __bswapsi2(uint32_t value)) {
    uint32_t halves = value << 16 | value >> 16;
    __asm__("" : "+r"(halves)); // or GCC sees a byte swap, and calls this
    return (halves & 0x00FF00FF) << 8 | (halves >> 8 & 0x00FF00FF);
}

ROUTINE(uint64_t __bswapdi2(uint64_t value)) {
    return joined(__bswapsi2((uint32_t)value), __bswapsi2(high_half(value)));
}

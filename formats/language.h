// What C11 and C++17 spell differently, so that every public header serves both.
#ifndef KILN_FORMATS_LANGUAGE_H
#define KILN_FORMATS_LANGUAGE_H

// A header's declarations stand between KILN_BEGIN_C and KILN_END_C, after its includes.
// KILN_LITERAL(KilnBytes){data, size} is a struct's value; C++17 has no designators in one.
#ifdef __cplusplus
#define KILN_BEGIN_C extern "C" {
#define KILN_END_C }
#define KILN_LITERAL(type) type
#define KILN_STATIC_ASSERT static_assert
#else
#define KILN_BEGIN_C
#define KILN_END_C
#define KILN_LITERAL(type) (type)
#define KILN_STATIC_ASSERT _Static_assert
#endif

// With underscores, since other SDKs define `printf` and `noreturn` as macros.
#define KILN_NORETURN __attribute__((__noreturn__))
#define KILN_ALIGNED(bytes) __attribute__((__aligned__(bytes)))
#if defined(__MINGW32__) &&                                                                        \
    !defined(__clang__) // where plain printf means Microsoft's, which has no %zu
#define KILN_FORMAT(format_index, first)                                                           \
    __attribute__((__format__(__gnu_printf__, format_index, first)))
#else
#define KILN_FORMAT(format_index, first)                                                           \
    __attribute__((__format__(__printf__, format_index, first)))
#endif
#define KILN_PRINTF(format_index) KILN_FORMAT(format_index, (format_index) + 1)

#endif

#include "converters/read/model/wavefront.h"

#include <string.h>

// Gives the start of the next line.
static char *end_line(char *end, char filler) {
    if (end[0] == '\r' && end[1] == '\n')
        *end++ = filler;
    if (*end)
        *end++ = filler;
    return end;
}

char *next_statement(Statements *statements) {
    while (*statements->rest) {
        char *start = statements->rest;
        while (is_blank(*start))
            start++;
        statements->line = ++statements->next_line;
        char *end = start + strcspn(start, "\r\n");
        // A comment that ends in a Windows folder does not go on.
        while (*start != '#' && end > start && end[-1] == '\\' && *end) {
            end[-1] = ' ';
            end = end_line(end, ' ');
            end += strcspn(end, "\r\n");
            statements->next_line++;
        }
        statements->rest = end_line(end, '\0');
        while (end > start && is_blank(end[-1]))
            *--end = '\0';
        if (*start && *start != '#')
            return start;
    }
    return NULL;
}

char *next_word(char **text) {
    char *const word = *text;
    char *at = word;
    while (*at && !is_blank(*at))
        at++;
    while (is_blank(*at))
        *at++ = '\0';
    *text = at;
    return word;
}

char *rest_as_name(char *text) {
    char *end = text;
    while (*end && !(is_blank(end[0]) && end[1] == '#' && (!end[2] || is_blank(end[2]))))
        end++;
    while (end > text && is_blank(end[-1]))
        end--;
    const bool quoted = *text == '"' && end - text >= 2 && strchr(text + 1, '"') == end - 1;
    end[-quoted] = '\0';
    return text + quoted;
}

static double times_power_of_ten(double value, int power) {
    static const double exact[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    enum { STEP = KILN_COUNT(exact) - 1 };
    for (; power > STEP; power -= STEP)
        value *= exact[STEP];
    for (; power < -STEP; power += STEP)
        value /= exact[STEP];
    return power < 0 ? value / exact[-power] : value * exact[power];
}

static int take_exponent(char **text) {
    enum { BEYOND_ANY_DOUBLE = 1000 };
    char *at = *text + 1;
    const bool negative = *at == '-';
    at += negative || *at == '+';
    int exponent = 0;
    for (; is_digit(*at); *text = ++at)
        exponent = KILN_MIN(10 * exponent + (*at - '0'), BEYOND_ANY_DOUBLE);
    return negative ? -exponent : exponent;
}

// strtod() would be most of the time that an OBJ takes, and it follows the locale.
bool take_number(char **text, double *number) {
    const uint64_t full = UINT64_C(1) << 59;
    char *at = *text;
    const bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(at[*at == '.' || *at == ',']))
        return false;
    uint64_t digits = 0;
    int power = 0;
    for (; is_digit(*at); at++) {
        power += digits >= full;
        digits = digits < full ? 10 * digits + (uint64_t)(*at - '0') : digits;
    }
    if (*at == '.' || *at == ',') {
        for (at++; is_digit(*at); at++) {
            power -= digits < full;
            digits = digits < full ? 10 * digits + (uint64_t)(*at - '0') : digits;
        }
    }
    if (*at == 'e' || *at == 'E')
        power += take_exponent(&at);
    const double size = times_power_of_ten((double)digits, power);
    // Not even at a '#': Windows writes infinity as 1.#INF.
    if ((*at && !is_blank(*at)) || !isfinite(size))
        return false;
    while (is_blank(*at))
        at++;
    *text = at;
    *number = negative ? -size : size;
    return true;
}

size_t take_numbers(char **text, double *numbers, size_t most) {
    size_t count = 0;
    while (count < most && take_number(text, &numbers[count]))
        count++;
    return count;
}

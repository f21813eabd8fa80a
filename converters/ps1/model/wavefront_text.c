#include "converters/ps1/model/wavefront.h"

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

#include "converters/ps1/disc/loose_xml.h"

#include <ctype.h>
#include <string.h>

static void blank(char *from, const char *end) {
    for (; from < end; from++)
        *from = *from == '\n' ? '\n' : ' ';
}

// Stops at a comment that is never closed, for libxml2 to report.
static void blank_comments(char *text) {
    for (char *end; (text = strstr(text, "<!--")) && (end = strstr(text + strlen("<!--"), "-->"));)
        blank(text, end + strlen("-->"));
}

// One that does not start the file is an error to libxml2, and UTF-16 has been decoded by now.
static void blank_declaration(char *text) {
    char *start = text + strspn(text, " \t\r\n");
    const char *end = strncmp(start, "<?xml", strlen("<?xml")) == 0 ? strstr(start, "?>") : NULL;
    const char *wide = text_find_any_case(start, "utf-16");
    if (end && (start != text || (wide && wide < end)))
        blank(start, end + strlen("?>"));
}

static bool starts_reference(const char *text) {
    const char *end = text + (*text == '#');
    while (isalnum((unsigned char)*end))
        end++;
    return end > text && *end == ';';
}

static KilnBytes escape_ampersands(Arena *arena, const char *text) {
    KilnWriter escaped = arena_writer(arena);
    for (const char *at; (at = strchr(text, '&')); text = at + 1) {
        kiln_write_bytes(&escaped, text, (size_t)(at - text));
        kiln_write_text(&escaped, starts_reference(at + 1) ? "&" : "&amp;");
    }
    kiln_write_text(&escaped, text);
    return kiln_written(&escaped);
}

bool loose_xml_read(Job *job, const char *path, const xmlNode **first) {
    char *text;
    if (!input_text(job, path, &text))
        return false;
    blank_comments(text);
    blank_declaration(text);
    const KilnBytes strict = escape_ampersands(job->arena, text);
    arena_release(job->arena, text);
    const Source source = source_in_memory(path, strict);
    const bool parsed = xml_parse_several(job, &source, first);
    arena_release(job->arena, strict.data);
    return parsed;
}

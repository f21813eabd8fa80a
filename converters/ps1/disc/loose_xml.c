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

static void write_with_ampersands_escaped(KilnWriter *escaped, const char *text) {
    for (const char *at; (at = strchr(text, '&')); text = at + 1) {
        kiln_write_bytes(escaped, text, (size_t)(at - text));
        kiln_write_text(escaped, starts_reference(at + 1) ? "&" : "&amp;");
    }
    kiln_write_text(escaped, text);
}

// The end of the tag that starts at `at`, or of the text. A quoted value may hold a '>'.
static char *tag_end(char *at) {
    for (char quote = 0; *at && (quote || *at != '>'); at++)
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote ^= *at;
    return at;
}

// Ends the text at a closing tag that closes nothing, and gives its first element.
static char *find_elements(char *text) {
    char *first = NULL;
    size_t depth = 0;
    for (char *tag = text; (tag = strchr(tag, '<')); tag = tag_end(tag)) {
        if (tag[1] == '/' && !depth--) {
            *tag = '\0';
            break;
        }
        if (strchr("/?!", tag[1]))
            continue;
        first = first ? first : tag;
        depth += tag_end(tag)[-1] != '/';
    }
    return first ? first : text + strlen(text);
}

bool loose_xml_read(Job *job, const char *path, const xmlNode **first) {
    char *text;
    if (!input_text(job, path, &text))
        return false;
    blank_comments(text);
    blank_declaration(text);
    // XML has one root, and a project file one for each disc, so they all go into another.
    const char *elements = find_elements(text);
    KilnWriter strict = arena_writer(job->arena);
    kiln_write_bytes(&strict, text, (size_t)(elements - text));
    kiln_write_text(&strict, "<end_of_file>");
    write_with_ampersands_escaped(&strict, elements);
    kiln_write_text(&strict, "</end_of_file>");
    arena_release(job->arena, text);
    const Source source = source_in_memory(path, kiln_written(&strict));
    const xmlNode *root;
    if (!xml_parse(job, &source, &root))
        return false;
    arena_release(job->arena, strict.data);
    for (const xmlNode *at = root->children; at; at = at->next)
        if (at->type == XML_TEXT_NODE && !xmlIsBlankNode(at))
            return job_fail_at(job, path, xml_line(at), "there is text after a last closing tag");
    *first = xml_first(root);
    return *first || job_fail(job, path, "is empty, where a project in XML is needed");
}

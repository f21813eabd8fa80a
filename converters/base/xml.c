#include "converters/base/xml.h"

#include <errno.h>
#include <inttypes.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

// What the parser's callbacks learn. They may not allocate from the arena, which can longjmp.
typedef struct {
    int code;
    unsigned line;
    char text[200];
} FirstError;

#if LIBXML_VERSION >= 21200
typedef const xmlError *ParserError;
#else
typedef xmlError *ParserError;
#endif

static void keep_first_error(void *context, ParserError error) {
    FirstError *first = context;
    // Under a DTD that is not read, newer releases only warn as they drop an unknown entity.
    if (first->code || (error->level < XML_ERR_ERROR && error->code != XML_WAR_UNDECLARED_ENTITY))
        return;
    *first = (FirstError){.code = error->code, .line = (unsigned)error->line};
    const char *text = error->message ? error->message : "";
    snprintf(first->text, sizeof first->text, "%.*s", (int)strcspn(text, "\n"), text);
}

static void free_document(void *document) {
    xmlFreeDoc(document);
}

static const xmlNode *first_entity(const xmlDoc *document) {
    const xmlDtd *declarations = xmlGetIntSubset(document);
    const xmlNode *node = declarations ? declarations->children : NULL;
    while (node && node->type != XML_ENTITY_DECL)
        node = node->next;
    return node;
}

bool xml_parse(Job *job, const Source *source, const xmlNode **root) {
    const char *path = source->path;
    KilnBytes bytes;
    if (!source->size || source->size > TEXT_LIMIT)
        return job_fail(job, path, "is %s, where XML of up to %s is needed",
                        source->size ? text_size(job->arena, source->size) : "empty",
                        text_size(job->arena, TEXT_LIMIT));
    if (!source_bytes(job, source, &bytes))
        return false;
    source_close(source);

    xmlInitParser();
    FirstError error = {0};
    xmlSetStructuredErrorFunc(&error, keep_first_error); // for this thread alone
    xmlDoc *document = xmlReadMemory((const char *)bytes.data, (int)bytes.size, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOCDATA);
    xmlSetStructuredErrorFunc(NULL, NULL);
    arena_defer(job->arena, free_document, document);
    if (error.code == XML_ERR_NO_MEMORY)
        arena_exhausted(job->arena);
    if (error.code || !document)
        return job_fail_at(job, path, error.line, "is not well-formed XML: %s", error.text);
    const xmlNode *entity = first_entity(document);
    *root = xmlDocGetRootElement(document);
    return !entity ||
           job_fail(job, path, "declares the entity \"%s\"; write its value in its place",
                    xml_name(entity));
}

bool xml_read(Job *job, const char *path, const xmlNode **root) {
    Source source;
    return source_open(job, path, &source) && xml_parse(job, &source, root);
}

static const xmlNode *skip_to_element(const xmlNode *node) {
    while (node && node->type != XML_ELEMENT_NODE)
        node = node->next;
    return node;
}

const xmlNode *xml_first(const xmlNode *parent) {
    return skip_to_element(parent->children);
}

const xmlNode *xml_next(const xmlNode *element) {
    return skip_to_element(element->next);
}

const char *xml_name(const xmlNode *element) {
    return (const char *)element->name;
}

bool xml_is(const xmlNode *element, const char *name) {
    return text_same_any_case(xml_name(element), name);
}

unsigned xml_line(const xmlNode *element) {
    return (unsigned)xmlGetLineNo(element);
}

const char *xml_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *at = element->properties; at; at = at->next)
        if (text_same_any_case((const char *)at->name, name))
            return at->children && at->children->content ? (const char *)at->children->content : "";
    return NULL;
}

bool xml_integer(Job *job, const char *path, const xmlNode *element, const char *name, int64_t low,
                 int64_t high, int64_t *value) {
    const char *text = xml_attribute(element, name);
    if (!text)
        return true;
    text += strspn(text, " ");
    char *end;
    errno = 0;
    *value = strtoll(text, &end, text_order_any_case(text, "0x", 2) == 0 ? 16 : 10);
    if (!errno && end != text && !end[strspn(end, " ")] && *value >= low && *value <= high)
        return true;
    return job_fail_at(job, path, xml_line(element),
                       "<%s> needs a whole number from %" PRId64 " to %" PRId64
                       " for %s, not \"%s\"",
                       xml_name(element), low, high, name, text);
}

static bool check_name(Job *job, const char *path, unsigned line, const xmlNode *element,
                       const char *kind, const char *name, const char *valid) {
    if (text_in_list(name, valid))
        return true;
    if (!*valid)
        return job_fail_at(job, path, line, "<%s> takes no %ss, but has \"%s\"", xml_name(element),
                           kind, name);
    const Texts names = text_words(job->arena, valid);
    return job_fail_at(job, path, line, "<%s> has no %s \"%s\"; did you mean \"%s\"?",
                       xml_name(element), kind, name, text_nearest(name, names.items, names.count));
}

bool xml_only(Job *job, const char *path, const xmlNode *element, const char *attributes,
              const char *children) {
    for (const xmlAttr *at = element->properties; at; at = at->next)
        if (!at->ns && !check_name(job, path, xml_line(element), element, "attribute",
                                   (const char *)at->name, attributes))
            return false;
    for (const xmlNode *at = xml_first(element); at; at = xml_next(at))
        if (!check_name(job, path, xml_line(at), element, "element", xml_name(at), children))
            return false;
    return true;
}

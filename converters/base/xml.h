// XML through libxml2, with no network and no entities. Names match in any letter case.
#ifndef KILN_BASE_XML_H
#define KILN_BASE_XML_H

#include <libxml/tree.h>

#include "converters/base/input.h"

// These give the root element, which the job's arena owns.
bool xml_read(Job *job, const char *path, const xmlNode **root);
bool xml_parse(Job *job, const Source *source, const xmlNode **root);

// Elements only: `for (const xmlNode *at = xml_first(node); at; at = xml_next(at))`.
const xmlNode *xml_first(const xmlNode *parent);
const xmlNode *xml_next(const xmlNode *element);

const char *xml_name(const xmlNode *element);
bool xml_is(const xmlNode *element, const char *name);
unsigned xml_line(const xmlNode *element);

// The attribute's value, or NULL.
const char *xml_attribute(const xmlNode *element, const char *name);

// Reads a whole number, decimal or 0x, from `low` to `high`. An absent attribute leaves `*value`.
bool xml_integer(Job *job, const char *path, const xmlNode *element, const char *name, int64_t low,
                 int64_t high, int64_t *value);

// Fails, with the line and the nearest valid spelling, on an attribute or a child element that is
// not in these space-separated lists.
bool xml_only(Job *job, const char *path, const xmlNode *element, const char *attributes,
              const char *children);

#endif

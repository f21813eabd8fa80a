// mkpsxiso's parser takes files that are not quite XML, so projects that work with it have rows of
// hyphens and legacy accents in their comments, bare ampersands, lines before the declaration,
// several roots and a stray closing tag.
#ifndef KILN_PS1_DISC_LOOSE_XML_H
#define KILN_PS1_DISC_LOOSE_XML_H

#include "converters/base/xml.h"

// Gives the first top-level element. Line numbers are those of the file.
bool loose_xml_read(Job *job, const char *path, const xmlNode **first);

#endif

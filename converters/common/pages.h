// The pages that lie beside a table, whichever console they were made for.
#ifndef KILN_COMMON_PAGES_H
#define KILN_COMMON_PAGES_H

#include "converters/base/input.h"
#include "converters/read/image/image.h"

// Finds page `number` of the table at `table`. `first` names page 0, or is NULL if the pages have
// the table's name.
bool page_find(Job *job, const char *table, const char *first, size_t number, const char **path);

// What a page's file shows through one of its palettes.
bool page_picture(Job *job, const char *path, int palette, Image *image);

#endif

// File names as strings, with '/' between their parts. Nothing here touches a disk.
#ifndef KILN_BASE_PATH_H
#define KILN_BASE_PATH_H

#include "converters/base/arena.h"

// Of "/" or, on Windows, "C:/" or the "//" before a server's name; 0 for a relative path.
size_t path_root_length(const char *path);

const char *path_name(const char *path);              // "art/a.PNG" gives "a.PNG"
const char *path_extension(const char *path);         // "PNG"; "" if it has none
char *path_stem(Arena *arena, const char *path);      // "a"
char *path_directory(Arena *arena, const char *path); // "art"; "" if it has none

// Whether the extension is one of the space-separated `extensions`, in any letter case.
bool path_has_extension(const char *path, const char *extensions);

// With "" for `extension`, the dot goes too.
char *path_with_extension(Arena *arena, const char *path, const char *extension);

// `name` itself if it is absolute or `directory` is "".
char *path_join(Arena *arena, const char *directory, const char *name);

// Backslashes become slashes; "." and empty parts go; ".." cancels the part before it.
char *path_normalise(Arena *arena, const char *path);

// Whether a name taken from a disc or an archive stays inside the folder it is joined to.
bool path_stays_inside(const char *path);

#endif

// What Kiln does to an OBJ file before Assimp reads it. Left to itself, Assimp passes over a vertex
// that it cannot parse, which shifts every later index; drops all of a mesh's UVs for one bad
// index; carries on without a missing MTL; and ignores a texture's scale and offset.
#ifndef KILN_PS1_MODEL_WAVEFRONT_H
#define KILN_PS1_MODEL_WAVEFRONT_H

#include "converters/ps1/model/surface.h"

typedef struct {
    LIST(Surface) surfaces;
    Map numbers; // from a material's name
} MaterialLibrary;

// The number of the surface called `name`. A new one is plain.
size_t library_number(Arena *arena, MaterialLibrary *library, const char *name);

bool mtl_read(Job *job, const char *path, MaterialLibrary *library);

// Checks the file, reads its materials, and restates it in the plainest OBJ, where the name of each
// material or object is its number in `library` or `object_names`. It spoils `text`.
bool obj_restate(Job *job, const char *path, char *text, MaterialLibrary *library,
                 Texts *object_names, KilnBytes *plain);

// The statements of either kind of file. The text is cut up in place.
typedef struct {
    char *rest;
    unsigned line, next_line; // start both at 0
} Statements;

// The next that is not empty, with continued lines joined and no blanks at either end, or NULL.
char *next_statement(Statements *statements);

static inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

// Takes the first word off `*text`; "" at its end.
char *next_word(char **text);

// The rest of a statement as a name, without quotes round it or a comment after it. Only a '#' that
// stands alone starts one, since 3ds Max calls its materials "Material #25".
char *rest_as_name(char *text);

#endif

// What OBJ and MTL files have in common.
#ifndef KILN_READ_MODEL_WAVEFRONT_H
#define KILN_READ_MODEL_WAVEFRONT_H

#include "converters/read/model/reader.h"

typedef struct {
    MaterialDraft draft;
    bool defined; // by an MTL file, not just named
} LibraryEntry;

typedef struct {
    LIST(LibraryEntry) entries;
    Map numbers; // from a material's name
} MaterialLibrary;

// The number of the material called `name`. A new one is plain.
size_t library_number(Arena *arena, MaterialLibrary *library, const char *name);

bool mtl_read(Job *job, const char *path, MaterialLibrary *library);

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

// Takes a finite number, and the blanks after it, off `*text`. Some exporters write decimal commas.
// Gives false, and takes nothing, if the first word is anything else.
bool take_number(char **text, double *number);

// Takes up to `most`, and gives how many.
size_t take_numbers(char **text, double *numbers, size_t most);

// The rest of a statement as a name, without quotes round it or a comment after it. Only a '#' that
// stands alone starts one, since 3ds Max calls its materials "Material #25".
char *rest_as_name(char *text);

#endif

// FBX, COLLADA and the kinds of glTF that Kiln does not read itself go to the program kiln-assimp.
// Assimp keeps global state, takes long to load, and may crash or hang on a damaged file.
//
// The program opens no file. Its standard input is the call, and its standard output the model, as
// bytes for this version of Kiln on this kind of machine. It fails with a line on standard error.
#ifndef KILN_READ_MODEL_ASSIMP_CALL_H
#define KILN_READ_MODEL_ASSIMP_CALL_H

#include "converters/read/model/source_model.h"

typedef struct {
    const char *name; // as the model gives it
    KilnBytes bytes;
} AssimpFile;

typedef struct {
    const char *format;    // for messages
    const char *extension; // which picks the importer
    KilnBytes model;
    LIST(AssimpFile) others;
    unsigned seconds; // of processor time; assimp_read() sets it
} AssimpCall;

// Replaces all of the model but its path.
bool assimp_read(Job *job, AssimpCall *call, SourceModel *model);

// Copies structures to `writer`, or from `reader` if that is NULL.
typedef struct {
    Arena *arena;
    KilnWriter *writer;
    KilnReader reader;
} Transfer;

void transfer_call(Transfer *transfer, AssimpCall *call);
void transfer_model(Transfer *transfer, SourceModel *model);

#endif

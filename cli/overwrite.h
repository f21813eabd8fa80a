// Which files a tool's outputs may replace: the one that -o names, and those that Kiln wrote and
// nobody has edited since. Kiln knows those by their signatures, which are hashes of their bytes.
#ifndef KILN_CLI_OVERWRITE_H
#define KILN_CLI_OVERWRITE_H

#include "converters/base/tool.h"

// What the command line says of the outputs.
typedef struct {
    const char *output; // after -o, or NULL
    Texts option_files; // the values of the other options that take a file
    bool are_sources;   // for people to edit, as an export's are
} OutputNames;

OutputNames output_names(Arena *arena, const Tool *tool, const Request *request,
                         const void *settings);

bool is_named_output(const Job *job, const OutputNames *names, const char *path);

// A signature, worked out as a file is written. NULL data stands for zeros.
typedef struct Signer Signer;
Signer *signer_new(Arena *arena);
void signer_add(Signer *signer, KilnBytes bytes);
uint64_t signer_finish(const Signer *signer);

// Fails if the job's output `index`, whose new bytes are in the file `made`, would lose a file.
bool overwrite_check(Job *job, const OutputNames *names, size_t index, const char *made,
                     uint64_t signature);

#endif

// The list of the files that Kiln wrote into an output folder, with a hash of each one's bytes.
#ifndef KILN_BUILD_LEDGER_H
#define KILN_BUILD_LEDGER_H

#include "converters/base/job.h"

// What Kiln may do with a file that still holds an entry's bytes. These numbers are stored: each
// seeds its entry's checksum.
typedef enum {
    // Kiln 0.1 listed it. That release also listed files that it found with the right bytes, such
    // as a copied source that a link made its own output. It may be replaced.
    CLAIM_INHERITED = 1,
    CLAIM_WRITTEN = 2, // it may be replaced or removed
    CLAIM_NONE = 3,    // somebody else's, which happens to hold the right bytes
} Claim;

typedef struct {
    const char *name; // under the folder
    uint64_t key;     // stands for what it was made from
    uint64_t hash, stamp;
    Claim claim;
    bool wanted;  // by this build
    size_t older; // one more than the index of the entry before it for this name, or 0
} LedgerEntry;

// A name has several entries while its file is being replaced, since a kill may leave either.
typedef struct {
    LIST(LedgerEntry) entries;
    Map latest; // entry, by name
    bool changed;
} Ledger;

// Gives false if the bytes are empty or damaged; the entries before the damage are kept.
bool ledger_read(Arena *arena, KilnBytes bytes, Ledger *ledger);
void ledger_write_entry(KilnWriter *writer, const LedgerEntry *entry);

void ledger_add(Arena *arena, Ledger *ledger, LedgerEntry entry);
LedgerEntry *ledger_latest(const Ledger *ledger, const char *name); // or NULL

// The claim on the file `name`, if it holds bytes with this hash.
Claim ledger_claim(const Ledger *ledger, const char *name, uint64_t hash);

// What a build signs a file with. It covers the name, so that an output which someone has kept
// under another name is theirs.
uint64_t ledger_signature(const char *name, uint64_t hash);

// --- ledger_recovery.c

// Lists again what an earlier build left in `folder`, from its assets.h, its archives and its
// signatures. Gives whether it found an assets.h with no signature, beside which no other file has
// one either.
bool ledger_recover(const Job *job, const char *folder, Ledger *ledger);

bool is_built_header(const Job *job, const char *path); // an assets.h that Kiln wrote

#endif

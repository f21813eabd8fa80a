#include "converters/build/ledger.h"

#include "converters/base/path.h"
#include "converters/base/stored.h"
#include "converters/build/fingerprint.h"

void ledger_write_entry(KilnWriter *writer, const LedgerEntry *entry) {
    const size_t start = writer->size;
    write_string(writer, entry->name);
    kiln_write_le64(writer, entry->key);
    kiln_write_le64(writer, entry->hash);
    kiln_write_le64(writer, entry->stamp);
    const KilnBytes fields = {writer->data + start, writer->size - start};
    kiln_write_le64(writer, hash_bytes(fields, entry->claim));
}

static bool read_entry(KilnReader *reader, LedgerEntry *entry) {
    const size_t start = reader->offset;
    *entry = (LedgerEntry){.name = read_string(reader)};
    entry->key = kiln_read_le64(reader);
    entry->hash = kiln_read_le64(reader);
    entry->stamp = kiln_read_le64(reader);
    const KilnBytes fields = kiln_slice(reader->bytes, start, reader->offset - start);
    const uint64_t checksum = kiln_read_le64(reader);
    for (entry->claim = CLAIM_INHERITED; entry->claim <= CLAIM_NONE; entry->claim++)
        if (checksum == hash_bytes(fields, entry->claim))
            return path_stays_inside(entry->name);
    return false;
}

bool ledger_read(Arena *arena, KilnBytes bytes, Ledger *ledger) {
    LedgerEntry entry;
    for (KilnReader reader = kiln_reader(bytes); kiln_reader_left(&reader);) {
        if (!read_entry(&reader, &entry))
            return false;
        ledger_add(arena, ledger, entry);
    }
    ledger->changed = false;
    return bytes.size;
}

void ledger_add(Arena *arena, Ledger *ledger, LedgerEntry entry) {
    entry.older = 0;
    if (!map_add(arena, &ledger->latest, text_bytes(entry.name), ledger->entries.count)) {
        size_t *latest = map_find(&ledger->latest, text_bytes(entry.name));
        entry.older = *latest + 1;
        *latest = ledger->entries.count;
    }
    LIST_PUSH(arena, &ledger->entries, entry);
    ledger->changed = true;
}

LedgerEntry *ledger_latest(const Ledger *ledger, const char *name) {
    const size_t *index = map_find(&ledger->latest, text_bytes(name));
    return index ? &ledger->entries.items[*index] : NULL;
}

Claim ledger_claim(const Ledger *ledger, const char *name, uint64_t hash) {
    const LedgerEntry *entry = ledger_latest(ledger, name);
    while (entry && entry->hash != hash)
        entry = entry->older ? &ledger->entries.items[entry->older - 1] : NULL;
    return entry ? entry->claim : CLAIM_NONE;
}

uint64_t ledger_signature(const char *name, uint64_t hash) {
    return hash_text(hash, name);
}

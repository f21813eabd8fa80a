// The card's directory. It is read afresh for every job, so nothing that is remembered can be
// stale.
#include "runtime/ps1/card.h"

enum { SLOTS = KILN_COUNT(kiln_card_link.seen) };

CardDirectory kiln_card_directory;

static KilnCardEntry *const entries = kiln_card_directory.entries;

static struct {
    CardStep next;
    uint32_t index;
    bool minds_swap, formats;
    const char *name;
    uint32_t kept;
    KilnCardFile file;
} job;

static void end(KilnStatus status) {
    kiln_card_link.status = status;
}

static void count_free_blocks(void) {
    kiln_card_directory.facts.free_blocks = 0;
    for (uint32_t free = kiln_card_free_blocks(entries); free; free >>= 1)
        kiln_card_directory.facts.free_blocks += free & 1;
}

void kiln_card_succeed(void) {
    count_free_blocks();
    end(KILN_OK);
}

// --- Opening -------------------------------------------------------------------------------------

// The list of broken sectors is filled from its start.
static void take_broken_sector(void) {
    CardDirectory *const directory = &kiln_card_directory;
    const uint32_t sector = kiln_le32(kiln_card_link.bytes);
    const bool listed =
        sector >= KILN_CARD_BLOCK_SECTORS && sector < KILN_CARD_BYTES / KILN_CARD_SECTOR_BYTES;
    if (listed)
        directory->broken[directory->broken_count++] = (uint16_t)sector;
    if (listed && directory->broken_count < KILN_CARD_BROKEN_LIMIT) {
        kiln_card_read(KILN_CARD_FIRST_BROKEN + directory->broken_count, take_broken_sector);
        return;
    }
    count_free_blocks();
    job.next();
}

static void take_entry(void) {
    entries[job.index++] = kiln_card_entry(kiln_card_link.bytes);
    kiln_card_read(1 + job.index, job.index < KILN_CARD_BLOCKS ? take_entry : take_broken_sector);
}

static void read_entries(void) {
    job.index = 0;
    kiln_card_read(1, take_entry);
}

// From the last sector to the first, so that a card pulled half way is still unformatted.
static void format_sector(void) {
    kiln_card_put_blank(kiln_card_link.bytes, --job.index);
    kiln_card_write(job.index, job.index ? format_sector : read_entries);
}

static void take_first_sector(void) {
    if (kiln_has_text((KilnBytes){kiln_card_link.bytes, KILN_CARD_SECTOR_BYTES}, 0,
                      KILN_CARD_MAGIC)) {
        read_entries();
    } else if (job.formats) {
        job.index = KILN_CARD_FORMATTED_SECTORS;
        format_sector();
    } else {
        end(KILN_CARD_UNFORMATTED);
    }
}

static void after_test_write(void) {
    const bool swapped = kiln_card_link.seen[kiln_card_link.slot];
    kiln_card_link.seen[kiln_card_link.slot] = true;
    kiln_card_link.may_be_new = false;
    if (swapped && job.minds_swap)
        end(KILN_CARD_SWAPPED);
    else
        kiln_card_read(0, take_first_sector);
}

// A card says that it is new until it is written to, for which it has a sector.
static void clear_new_flag(void) {
    if (kiln_card_link.is_new) {
        kiln_card_write(KILN_CARD_TEST_SECTOR, after_test_write);
        return;
    }
    kiln_card_link.seen[kiln_card_link.slot] = true;
    kiln_card_link.may_be_new = false;
    take_first_sector();
}

static void open_card(unsigned slot, bool minds_swap, bool formats, CardStep next) {
    kiln_card_directory = (CardDirectory){0};
    kiln_card_link.status = KILN_BUSY;
    kiln_card_link.slot = slot;
    kiln_card_link.may_be_new = true;
    job.minds_swap = minds_swap;
    job.formats = formats;
    job.next = next;
    if (slot < SLOTS)
        kiln_card_read(0, clear_new_flag);
    else
        end(KILN_BAD_ARGUMENT);
}

void kiln_card_open(unsigned slot, bool minds_swap, CardStep next) {
    open_card(slot, minds_swap, false, next);
}

static KilnStatus start(unsigned slot, bool formats) {
    if (kiln_card_link.status == KILN_BUSY)
        return KILN_BUSY;
    open_card(slot, true, formats, kiln_card_succeed);
    return slot < SLOTS ? KILN_OK : KILN_BAD_ARGUMENT;
}

KilnStatus kiln_card_check(unsigned slot) {
    return start(slot, false);
}

KilnStatus kiln_card_format(unsigned slot) {
    return start(slot, true);
}

KilnStatus kiln_card_poll(void) {
    return kiln_card_link.status;
}

KilnCard kiln_card(void) {
    return kiln_card_directory.facts;
}

// --- Files ---------------------------------------------------------------------------------------

static bool is_named(uint32_t block, const char *name) {
    size_t same = 0;
    while (name[same] && name[same] == entries[block].name[same])
        same++;
    return entries[block].state == KILN_BLOCK_FIRST && name[same] == entries[block].name[same];
}

KilnCardFile kiln_card_find(const char *name) {
    KilnCardFile best = {0};
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++) {
        if (!is_named(block, name))
            continue;
        const KilnCardFile file = kiln_card_file(entries, block);
        if (file.whole && file.count > best.count)
            best = file;
    }
    return best;
}

KilnCardFile kiln_card_allocate(uint32_t count) {
    const uint32_t free = kiln_card_free_blocks(entries);
    KilnCardFile file = {0};
    for (uint8_t block = 0; block < KILN_CARD_BLOCKS && file.count < count; block++)
        if (free >> block & 1)
            file.blocks[file.count++] = block;
    return file.count == count ? file : (KilnCardFile){0};
}

uint32_t kiln_card_locate(const KilnCardFile *file, uint32_t index) {
    const uint32_t sector = kiln_card_file_sector(file, index);
    for (uint32_t i = 0; i < kiln_card_directory.broken_count; i++)
        if (kiln_card_directory.broken[i] == sector)
            return KILN_CARD_FORMATTED_SECTORS + i;
    return sector;
}

static void write_entry(uint32_t block, CardStep next) {
    kiln_card_put_entry(kiln_card_link.bytes, &entries[block]);
    kiln_card_write(1 + block, next);
}

static void enter_block(void) {
    const uint32_t block = job.file.blocks[--job.index];
    const bool last = job.index + 1 == job.file.count;
    KilnCardEntry *const entry = &entries[block];
    *entry = (KilnCardEntry){.state = last ? KILN_BLOCK_LAST : KILN_BLOCK_MIDDLE,
                             .next = last ? KILN_NO_BLOCK : job.file.blocks[job.index + 1]};
    if (!job.index) {
        entry->state = KILN_BLOCK_FIRST;
        entry->size = job.file.count * (uint32_t)KILN_CARD_BLOCK_BYTES;
        for (size_t i = 0; job.name[i]; i++)
            entry->name[i] = job.name[i];
    }
    write_entry(block, job.index ? enter_block : job.next);
}

void kiln_card_enter(const char *name, const KilnCardFile *file, CardStep next) {
    job.name = name;
    job.file = *file;
    job.index = file->count;
    job.next = next;
    enter_block();
}

// A file's first entry goes first, and frees it. A damaged chain may lead into another file, whose
// blocks are left alone.
static void remove_block(void) {
    for (; job.index < job.file.count; job.index++) {
        const uint32_t block = job.file.blocks[job.index], state = entries[block].state;
        const bool chained = state == KILN_BLOCK_MIDDLE || state == KILN_BLOCK_LAST;
        if (!job.index || (chained && kiln_card_free_blocks(entries) >> block & 1)) {
            entries[block].state += KILN_BLOCK_DELETED;
            job.index++;
            write_entry(block, remove_block);
            return;
        }
    }
    kiln_card_remove(job.name, job.kept, job.next);
}

void kiln_card_remove(const char *name, uint32_t kept, CardStep next) {
    uint32_t block = 0;
    while (block < KILN_CARD_BLOCKS && (block == kept || !is_named(block, name)))
        block++;
    if (block == KILN_CARD_BLOCKS) {
        next();
        return;
    }
    job.name = name;
    job.kept = kept;
    job.next = next;
    job.file = kiln_card_file(entries, block);
    job.index = 0;
    remove_block();
}

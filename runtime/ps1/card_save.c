// Saving, loading and deleting. Whenever the card is pulled out, it holds the old save or the new:
// only the older of a file's two copies is written over, and its header goes last.
#include "formats/crc32.h"
#include "runtime/ps1/card.h"

static struct {
    char name[KILN_CARD_NAME_LIMIT + 1];
    uint8_t front[KILN_SAVE_FIRST_SECTOR][KILN_CARD_SECTOR_BYTES]; // the title and the icon
    const uint8_t *from;                                           // when saving
    uint8_t *to;                                                   // when loading
    size_t size;                                                   // of either

    KilnCardFile file;
    bool is_new;
    KilnSaveHeader headers[KILN_SAVE_COPIES];
    KilnStatus statuses[KILN_SAVE_COPIES];
    uint32_t copy;      // in hand
    uint32_t done, crc; // of its bytes
    CardStep after_search;
} job;

static uint8_t *const bytes = kiln_card_link.bytes;

static void end(KilnStatus status) {
    kiln_card_link.status = status;
}

// Of the copy in hand, where 0 is its header.
static uint32_t copy_sector(uint32_t index) {
    return kiln_card_locate(&job.file, kiln_save_copy_start(job.file.count, job.copy) + index);
}

// --- Finding the newest copy that is whole

static void try_newest_copy(void);

static void take_data(void) {
    const KilnSaveHeader *const header = &job.headers[job.copy];
    const uint32_t size = KILN_MIN(header->size - job.done, KILN_CARD_SECTOR_BYTES);
    job.crc = kiln_crc32(job.crc, (KilnBytes){bytes, size});
    if (job.to && header->size <= job.size)
        __builtin_memcpy(job.to + job.done, bytes, size);
    job.done += size;
    if (job.done < header->size) {
        kiln_card_read(copy_sector(1 + job.done / KILN_CARD_SECTOR_BYTES), take_data);
    } else if (job.crc == header->crc) {
        job.after_search();
    } else {
        job.statuses[job.copy] = KILN_BAD_CHECKSUM;
        try_newest_copy();
    }
}

// Ends with `copy` at one whose status is KILN_OK, if there is one.
static void try_newest_copy(void) {
    const bool second_is_newer = job.headers[1].generation > job.headers[0].generation;
    job.copy = job.statuses[1] == KILN_OK && (job.statuses[0] != KILN_OK || second_is_newer);
    job.done = job.crc = 0;
    if (job.statuses[job.copy] == KILN_OK)
        kiln_card_read(copy_sector(1), take_data);
    else
        job.after_search();
}

static void take_header(void) {
    job.statuses[job.copy] = kiln_save_header(bytes, job.file.count, &job.headers[job.copy]);
    if (job.statuses[job.copy] == KILN_NEWER_VERSION)
        end(KILN_NEWER_VERSION);
    else if (++job.copy < KILN_SAVE_COPIES)
        kiln_card_read(copy_sector(0), take_header);
    else
        try_newest_copy();
}

static void search(CardStep next) {
    job.after_search = next;
    kiln_card_read(copy_sector(0), take_header);
}

// --- Loading and deleting

static void finish_loading(void) {
    if (job.statuses[job.copy] != KILN_OK) {
        const bool foreign =
            job.statuses[0] == KILN_WRONG_FORMAT && job.statuses[1] == KILN_WRONG_FORMAT;
        end(foreign ? KILN_WRONG_FORMAT : KILN_BAD_CHECKSUM);
        return;
    }
    kiln_card_directory.facts.size = job.headers[job.copy].size;
    end(job.headers[job.copy].size <= job.size ? KILN_OK : KILN_NO_ROOM);
}

static void start_loading(void) {
    job.file = kiln_card_find(job.name);
    if (job.file.count)
        search(finish_loading);
    else
        end(KILN_NOT_FOUND);
}

static void delete_last(void) {
    kiln_card_remove(job.name, KILN_NO_BLOCK, kiln_card_succeed);
}

// An older file of the same name goes first, or a pulled card could be left with it.
static void start_deleting(void) {
    job.file = kiln_card_find(job.name);
    if (job.file.count)
        kiln_card_remove(job.name, job.file.blocks[0], delete_last);
    else
        end(KILN_NOT_FOUND);
}

// --- Saving

static void remove_older_files(void) {
    kiln_card_remove(job.name, job.file.blocks[0], kiln_card_succeed);
}

static void write_front(void) {
    job.front[0][KILN_ICON_BLOCKS_AT] = job.file.count;
    if (job.done <= job.front[0][KILN_ICON_FRAMES_AT] - (uint32_t)KILN_ICON_FRAMES_BASE) {
        __builtin_memcpy(bytes, job.front[job.done], KILN_CARD_SECTOR_BYTES);
        kiln_card_write(kiln_card_locate(&job.file, job.done++), write_front);
    } else if (job.is_new) {
        kiln_card_enter(job.name, &job.file, remove_older_files);
    } else {
        remove_older_files();
    }
}

static void write_data(void) {
    if (job.done == job.size) {
        const uint32_t generation =
            KILN_MAX(job.headers[0].generation, job.headers[1].generation) + 1;
        kiln_save_put_header(
            bytes, &(KilnSaveHeader){.generation = generation, .size = job.done, .crc = job.crc});
        job.done = 0;
        kiln_card_write(copy_sector(0), write_front);
        return;
    }
    const uint32_t size = (uint32_t)KILN_MIN(job.size - job.done, KILN_CARD_SECTOR_BYTES);
    __builtin_memset(bytes, 0, KILN_CARD_SECTOR_BYTES);
    __builtin_memcpy(bytes, job.from + job.done, size);
    job.crc = kiln_crc32(job.crc, (KilnBytes){bytes, size});
    kiln_card_write(copy_sector(1 + job.done / KILN_CARD_SECTOR_BYTES), write_data);
    job.done += size;
}

static void write_other_copy(void) {
    job.copy ^= 1;
    job.done = job.crc = 0;
    write_data();
}

// A save that outgrows its file gets a new one, and the old is deleted once that exists.
static void start_saving(void) {
    uint32_t blocks = 1;
    while (kiln_save_capacity(blocks) < job.size)
        blocks++;
    kiln_card_directory.facts.needed_blocks = blocks;
    job.file = kiln_card_find(job.name);
    if (job.file.count >= blocks) {
        search(write_other_copy);
        return;
    }
    job.is_new = true;
    job.file = kiln_card_allocate(blocks);
    if (!job.file.count) {
        end(KILN_CARD_FULL);
        return;
    }
    job.copy = 1; // where a deleted save may have left a header
    __builtin_memset(bytes, 0, KILN_CARD_SECTOR_BYTES);
    kiln_card_write(copy_sector(0), write_other_copy);
}

// --- The calls

static bool take_name(const char *name) {
    __builtin_memset(&job, 0, sizeof job);
    for (size_t i = 0; name && name[i]; i++) {
        if (i == KILN_CARD_NAME_LIMIT || !kiln_icon_wide_character(name[i]) || name[i] == '*' ||
            name[i] == '?')
            return false;
        job.name[i] = name[i];
    }
    return job.name[0];
}

static bool take_title(const char *title) {
    uint8_t *const field = job.front[0] + KILN_ICON_TITLE_AT;
    __builtin_memset(field, 0, KILN_ICON_TITLE_BYTES);
    for (size_t i = 0; title[i]; i++) {
        const uint16_t wide = kiln_icon_wide_character(title[i]);
        if (2 * i == KILN_ICON_TITLE_BYTES || !wide)
            return false;
        kiln_put_be16(field + 2 * i, wide);
    }
    return true;
}

static bool take_front(const KilnSave *save) {
    enum { GREY = 0x4210 };
    const uint32_t frames = kiln_icon_frames(save->icon);
    if (frames) {
        __builtin_memcpy(job.front, save->icon.data, (1 + frames) * KILN_CARD_SECTOR_BYTES);
    } else {
        __builtin_memcpy(job.front, KILN_ICON_MAGIC, KILN_ICON_FRAMES_AT);
        job.front[0][KILN_ICON_FRAMES_AT] = KILN_ICON_FRAMES_BASE + 1;
        kiln_put_le16(job.front[0] + KILN_ICON_PALETTE_AT, GREY);
    }
    if (save->icon.size && !frames)
        return false;
    if (save->title)
        return take_title(save->title);
    return job.front[0][KILN_ICON_TITLE_AT] || take_title(job.name);
}

static KilnStatus start(const KilnSave *save, bool valid, bool minds_swap, CardStep step) {
    if (valid)
        kiln_card_open(save->slot, minds_swap, step);
    else
        end(KILN_BAD_ARGUMENT);
    return kiln_card_link.status == KILN_BUSY ? KILN_OK : kiln_card_link.status;
}

KilnStatus kiln_card_save(const KilnSave *save, const void *data, size_t size) {
    if (kiln_card_link.status == KILN_BUSY)
        return KILN_BUSY;
    const bool valid =
        take_name(save->name) && take_front(save) && size <= kiln_save_capacity(KILN_CARD_BLOCKS);
    job.from = data;
    job.size = size;
    return start(save, valid, true, start_saving);
}

KilnStatus kiln_card_load(const KilnSave *save, void *to, size_t capacity) {
    if (kiln_card_link.status == KILN_BUSY)
        return KILN_BUSY;
    const bool valid = take_name(save->name);
    job.to = to;
    job.size = capacity;
    return start(save, valid, false, start_loading);
}

KilnStatus kiln_card_delete(const KilnSave *save) {
    if (kiln_card_link.status == KILN_BUSY)
        return KILN_BUSY;
    return start(save, take_name(save->name), true, start_deleting);
}

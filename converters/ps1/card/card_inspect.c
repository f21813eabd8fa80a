// Memory cards in info, check and export.
#include <string.h>

#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/ps1/card/card_image.h"
#include "converters/ps1/card/icon.h"

static const char *fault_text(KilnStatus status) {
    if (status == KILN_CARD_UNFORMATTED)
        return "is not formatted";
    return status == KILN_TRUNCATED ? "is cut short: a memory card has 131072 bytes"
                                    : "is too large for a memory card";
}

static bool starts_file(const CardImage *card, uint32_t block) {
    return card->entries[block].state == KILN_BLOCK_FIRST;
}

// --- check ---------------------------------------------------------------------------------------

static void check_file(Arena *arena, const CardImage *card, uint32_t block,
                       const KilnCardFile *file, KilnChecker *checker) {
    const KilnBytes bytes = card_file_bytes(arena, card, file);
    KilnBytes data;
    const KilnStatus status = card_save_data(bytes, &data);
    if (!file->whole)
        kiln_report(checker, KILN_ERROR, "card-chain",
                    "its chain of blocks loops, breaks off or does not match its size of %u bytes",
                    (unsigned)card->entries[block].size);
    else if (status != KILN_OK && status != KILN_WRONG_FORMAT)
        kiln_report(checker, KILN_ERROR, "card-save", "its data %s", kiln_status_text(status));
    if (!kiln_icon_frames(bytes))
        kiln_report(checker, KILN_WARNING, "card-icon", "does not open with a title and an icon");
    for (uint32_t other = 0; other < block; other++)
        if (starts_file(card, other) &&
            strcmp(card->entries[other].name, card->entries[block].name) == 0)
            kiln_report(checker, KILN_WARNING, "card-name", "is on the card twice");
}

static void check_files(Arena *arena, const CardImage *card, Findings *findings) {
    const char *owner = findings->owner;
    uint32_t taken = 0;
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++) {
        if (!starts_file(card, block))
            continue;
        const KilnCardFile file = kiln_card_file(card->entries, block);
        findings->owner = text_printable(findings->arena, card->entries[block].name);
        check_file(arena, card, block, &file, &findings->checker);
        if (taken & file.mask)
            kiln_report(&findings->checker, KILN_ERROR, "card-shared",
                        "shares a block with another file");
        taken |= file.mask;
    }
    findings->owner = owner;
}

static bool check(Job *job, const Source *source, Findings *findings) {
    KilnChecker *checker = &findings->checker;
    KilnBytes bytes;
    CardImage card;
    if (!source_bytes(job, source, &bytes))
        return false;
    const KilnStatus status = card_image_open(job->arena, bytes, &card);
    if (status != KILN_OK) {
        // On a disc these extensions may mean anything.
        kiln_report(checker, source->container ? KILN_NOTE : KILN_ERROR, "card-header", "%s",
                    fault_text(status));
        return true;
    }
    for (size_t sector = 0; sector < KILN_CARD_FIRST_BROKEN; sector++)
        if (kiln_card_sum(card_sector(&card, sector), KILN_CARD_SECTOR_BYTES))
            kiln_report(checker, KILN_ERROR, "card-checksum",
                        "sector %zu of the directory fails its checksum", sector);
    const uint32_t free = kiln_card_free_blocks(card.entries);
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++)
        if (free >> block & 1 && card.entries[block].state - KILN_BLOCK_FREE > 3)
            kiln_report(checker, KILN_NOTE, "card-orphan",
                        "block %u is not marked free, but is in no file", (unsigned)block + 1);
    check_files(job->arena, &card, findings);
    return true;
}

// --- info and export -----------------------------------------------------------------------------

static bool open_card(Job *job, const Source *source, CardImage *card) {
    KilnBytes bytes;
    if (!source_bytes(job, source, &bytes))
        return false;
    const KilnStatus status = card_image_open(job->arena, bytes, card);
    return status == KILN_OK || job_fail(job, source->path, "%s", fault_text(status));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    CardImage card;
    if (!open_card(job, source, &card))
        return false;
    cJSON_AddNumberToObject(facts, "free_blocks",
                            __builtin_popcount(kiln_card_free_blocks(card.entries)));
    cJSON *rows = cJSON_AddArrayToObject(facts, "files");
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++) {
        if (!starts_file(&card, block))
            continue;
        const KilnCardFile file = kiln_card_file(card.entries, block);
        const KilnBytes bytes = card_file_bytes(job->arena, &card, &file);
        KilnBytes data = bytes;
        const bool is_kilns = card_save_data(bytes, &data) == KILN_OK;
        cJSON *row = json_append_object(rows);
        cJSON_AddStringToObject(row, "name", card.entries[block].name);
        cJSON_AddStringToObject(row, "title",
                                kiln_icon_frames(bytes) ? icon_title(job->arena, bytes) : "");
        cJSON_AddNumberToObject(row, "blocks", file.count);
        cJSON_AddNumberToObject(row, "icon_frames", kiln_icon_frames(bytes));
        cJSON_AddBoolToObject(row, "kiln_save", is_kilns);
        cJSON_AddNumberToObject(row, "data_bytes", (double)data.size);
    }
    return true;
}

// A name may hold anything, and two may differ only in case, so the block's number goes first.
static char *exported_stem(Arena *arena, const char *folder, const CardImage *card,
                           uint32_t block) {
    char *name = text_format(arena, "%02u-%s", (unsigned)block + 1, card->entries[block].name);
    for (char *at = name; *at; at++)
        if (!strchr("0123456789abcdefghijklmnopqrstuvwxyz-", text_lower(*at)))
            *at = '_';
    return path_join(arena, folder, name);
}

static bool export_file(Job *job, const char *folder, const CardImage *card, uint32_t block) {
    const char *stem = exported_stem(job->arena, folder, card, block);
    const KilnCardFile file = kiln_card_file(card->entries, block);
    const KilnBytes bytes = card_file_bytes(job->arena, card, &file);
    Output *save = output_open(job, text_format(job->arena, "%s.mcs", stem));
    if (!output_write(job, save,
                      (KilnBytes){card_sector(card, 1 + block), KILN_CARD_SECTOR_BYTES}) ||
        !output_write(job, save, bytes) || !output_close(job, save))
        return false;
    if (!file.whole)
        job_warn(job, save->path, "has only what is left of a damaged chain of blocks");
    KilnBytes data;
    if (card_save_data(bytes, &data) == KILN_OK &&
        !output_bytes(job, text_format(job->arena, "%s.bin", stem), data))
        return false;
    if (!kiln_icon_frames(bytes))
        return true;
    const Image icon = icon_image(job->arena, bytes);
    return image_output_png(job, text_format(job->arena, "%s.png", stem), &icon);
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    CardImage card;
    if (!open_card(job, source, &card) || !output_directory(job, settings->output))
        return false;
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++)
        if (starts_file(&card, block) && !export_file(job, settings->output, &card, block))
            return false;
    return true;
}

const Format card_format = {
    .name = "memory card",
    .extensions = "mcd mcr mcs gme vmp",
    .recognise = card_image_recognise,
    .check_source = check,
    .describe = describe,
    .export = export,
};

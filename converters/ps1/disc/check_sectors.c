#include "converters/ps1/disc/check.h"

#include "converters/pack/sector.h"

enum { FILLER_CHANNEL = 0xFF };

// Something that pressed discs have in thousands of sectors, and that gets one note for all.
typedef struct {
    uint32_t count, first;
    const char *owner;
} Oddity;

typedef struct {
    const Volume *volume;
    Findings *findings;
    const VolumeExtent *next;      // the first extent that does not end before the current sector
    const VolumeEntry *wrong_form; // the last file to be reported for that
    Oddity no_edc, covers_address, filler, unlisted;
} Scan;

static void count_oddity(Oddity *oddity, uint32_t lba, const char *owner) {
    if (!oddity->count++)
        *oddity = (Oddity){.count = 1, .first = lba, .owner = owner};
}

static void report_oddity(const Scan *scan, const Oddity *oddity, const char *code,
                          const char *what) {
    if (oddity->count)
        report_at(scan->findings, oddity->first, oddity->owner, KILN_NOTE, code,
                  "%u sector%s, the first here, with %s", oddity->count, text_plural(oddity->count),
                  what);
}

static void report_damage(const Scan *scan, unsigned found, uint32_t lba, const char *owner) {
    static const struct {
        unsigned bit;
        const char *code, *text;
    } kinds[] = {
        {SECTOR_BAD_SYNC, "sector-sync", "the sync pattern is damaged"},
        {SECTOR_BAD_ADDRESS, "sector-address",
         "the header gives another address than the sector's"},
        {SECTOR_BAD_MODE, "sector-mode", "the header gives another mode than the track's"},
        {SECTOR_BAD_SUBHEADER, "sector-subheader", "the two copies of the subheader differ"},
        {SECTOR_BAD_EDC, "sector-edc", "the data does not match its EDC: one of them is damaged"},
        {SECTOR_BAD_P, "sector-ecc-p", "the P parity is wrong, though the data matches its EDC"},
        {SECTOR_BAD_Q, "sector-ecc-q", "the Q parity is wrong, though the data matches its EDC"},
    };
    // Older XA encoders set the end flag in one copy alone, and such discs play.
    const KilnSeverity severity =
        (found & SECTOR_DAMAGED) == SECTOR_BAD_SUBHEADER ? KILN_WARNING : KILN_ERROR;
    for (size_t i = 0; i < KILN_COUNT(kinds); i++)
        if (found & kinds[i].bit)
            report_at(scan->findings, lba, owner, severity, kinds[i].code, "%s", kinds[i].text);
}

static void check_form(Scan *scan, const VolumeEntry *entry, bool form2, uint32_t lba) {
    const unsigned attributes = entry->xa.attributes;
    const bool allowed =
        attributes & KILN_ISO_XA_INTERLEAVED ||
        (form2 ? attributes & KILN_ISO_XA_FORM2
               : attributes & KILN_ISO_XA_FORM1 || !(attributes & KILN_ISO_XA_FORM2));
    if (allowed || (!attributes && !entry->is_directory) || entry == scan->wrong_form)
        return;
    scan->wrong_form = entry;
    report_at(scan->findings, lba, entry->path, form2 ? KILN_ERROR : KILN_WARNING, "xa-form",
              "has a Form %d sector, which its XA attributes rule out", form2 ? 2 : 1);
}

static const VolumeExtent *extent_at(Scan *scan, uint32_t lba) {
    const VolumeExtent *end = scan->volume->extents.items + scan->volume->extents.count;
    while (scan->next < end && scan->next->lba + scan->next->sectors <= lba)
        scan->next++;
    return scan->next < end && scan->next->lba <= lba ? scan->next : NULL;
}

static void check_sector(Scan *scan, const TrackFormat *format, const uint8_t *sector,
                         uint32_t lba) {
    const VolumeExtent *extent = extent_at(scan, lba);
    const char *owner = extent ? extent->owner : NULL;
    unsigned found = cd_verify(format, sector, lba);
    // The drive would "correct" such a sector, which is harmless only where nothing reads it.
    if (found & SECTOR_ECC_COVERS_ADDRESS && extent && cd_has_data(scan->volume->image, lba, 2))
        found |= SECTOR_BAD_P;
    if (found & SECTOR_DAMAGED) {
        report_damage(scan, found, lba, owner);
        return;
    }
    if (found & SECTOR_NO_EDC)
        count_oddity(&scan->no_edc, lba, owner);
    if (found & SECTOR_ECC_COVERS_ADDRESS)
        count_oddity(&scan->covers_address, lba, owner);
    if (!extent && scan->volume->is_complete &&
        !is_all_zeros(sector + cd_data_at(format), KILN_CD_FORM1_BYTES))
        count_oddity(&scan->unlisted, lba, NULL);
    if (!cd_has_subheaders(format))
        return;
    if (sector[KILN_CD_SUBHEADER_AT + offsetof(Subheader, channel)] == FILLER_CHANNEL)
        count_oddity(&scan->filler, lba, owner);
    if (extent && extent->entry)
        check_form(scan, extent->entry, sector[KILN_CD_SUBMODE_AT] & KILN_CD_FORM2, lba);
}

bool check_sectors(const Volume *volume) {
    const CdImage *image = volume->image;
    Scan scan = {.volume = volume, .findings = volume->findings, .next = volume->extents.items};
    uint8_t *sectors = arena_resize(image->job->arena, NULL, CD_RUN_SECTORS, KILN_CD_SECTOR_BYTES);
    for (size_t i = 0; i < image->pieces.count; i++) {
        const CdPiece *piece = &image->pieces.items[i];
        if (!piece->source || !piece->format->mode)
            continue;
        const CdTrack *track = cd_track_at(image, piece->lba);
        const uint32_t end = piece->lba + piece->count;
        for (uint32_t lba = piece->lba; lba < end; lba += CD_RUN_SECTORS) {
            const uint32_t count = KILN_MIN(end - lba, CD_RUN_SECTORS);
            if (!cd_read(image, lba, count, sectors))
                return false;
            for (uint32_t k = 0; k < count; k++) {
                const uint8_t *sector = sectors + (size_t)k * KILN_CD_SECTOR_BYTES;
                // The gap before a later data track may start as audio.
                if (lba + k >= track->lba || sector_resembles_data(sector))
                    check_sector(&scan, piece->format, sector, lba + k);
            }
        }
    }
    if (image->tracks.items[0].format->sector_bytes == KILN_CD_FORM1_BYTES)
        report_at(scan.findings, NO_LBA, NULL, KILN_NOTE, "image-cooked",
                  "stores 2048 bytes a sector, so it has no EDC or ECC to check and no XA sound");
    report_oddity(&scan, &scan.no_edc, "sector-no-edc",
                  "no Form 2 EDC, so damage there cannot show");
    report_oddity(&scan, &scan.covers_address, "sector-ecc-address", "ECC over the real address");
    report_oddity(&scan, &scan.filler, "sector-filler", "the filler channel 0xFF");
    report_oddity(&scan, &scan.unlisted, "sector-unlisted", "data that no directory lists");
    return true;
}

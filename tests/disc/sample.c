#include "tests/disc/sample.h"

#include <stdlib.h>
#include <string.h>

#include "converters/pack/sector.h"
#include "converters/ps1/disc/build.h"
#include "formats/iso9660.h"
#include "tests/support/random.h"

void sample_elf(uint8_t elf[SAMPLE_ELF_BYTES], bool big_endian) {
    KilnWriter writer = {.capacity = SAMPLE_ELF_BYTES};
    writer.data = elf;
    void (*half)(KilnWriter *, uint32_t) = big_endian ? kiln_write_be16 : kiln_write_le16;
    void (*word)(KilnWriter *, uint32_t) = big_endian ? kiln_write_be32 : kiln_write_le32;
    kiln_write_padded(&writer, big_endian ? "\177ELF\1\2\1" : "\177ELF\1\1\1", 16, 0);
    half(&writer, 2);
    half(&writer, 8);
    const uint32_t places[] = {1, 0x80010004, 52, 0, 0};
    const uint32_t shapes[] = {52, 32, 1, 40, 0, 0};
    const uint32_t segment[] = {1, 84, 0x80010000, 0x80010000, 16, 80, 7, 4};
    for (size_t i = 0; i < KILN_COUNT(places); i++)
        word(&writer, places[i]);
    for (size_t i = 0; i < KILN_COUNT(shapes); i++)
        half(&writer, shapes[i]);
    for (size_t i = 0; i < KILN_COUNT(segment); i++)
        word(&writer, segment[i]);
    kiln_write_text(&writer, "sixteen letters.");
}

void sample_sources(Job *job) {
    Random random = {8};
    uint8_t bytes[4 * KILN_CD_MODE2_BYTES];
    memory_job_add(
        job, "SYSTEM.CNF",
        text_bytes("BOOT = cdrom:\\MAIN.EXE;1\r\nTCB = 4\r\nEVENT = 10\r\nSTACK = 801FFF00\r\n"));
    sample_elf(bytes, false);
    memory_job_add(job, "main.elf", (KilnBytes){bytes, SAMPLE_ELF_BYTES});
    random_fill(&random, bytes, sizeof bytes);
    memory_job_add(job, "a.dat", (KilnBytes){bytes, 5000});
    memory_job_add(job, "b.dat", (KilnBytes){bytes + 1, 2048});
    memory_job_add(job, "song.pcm", (KilnBytes){bytes + 2, 2 * KILN_CD_SECTOR_BYTES});
    for (size_t i = 0; i < 8; i++) {
        const Subheader subheader = {1, 0, i / 2 % 2 ? 0x64 : 0x48};
        memcpy(bytes + i / 2 * KILN_CD_MODE2_BYTES + i % 2 * sizeof subheader, &subheader,
               sizeof subheader);
    }
    memory_job_add(job, "song.xa", (KilnBytes){bytes, sizeof bytes});
}

bool sample_build(Job *job, const char *project) {
    const char *path = text_format(job->arena, "%zu.xml", job->dependencies.count);
    memory_job_add(job, path, text_bytes(project));
    job->outputs.count = 0;
    return disc_build_project(job, path, &(DiscSettings){0}, "game.bin");
}

bool sample_build_tree(Job *job, const char *elements) {
    return sample_build(job, text_format(job->arena,
                                         "<iso_project><track type='data'><directory_tree>\n%s"
                                         "</directory_tree></track></iso_project>",
                                         elements));
}

SampleDisc sample_output(Job *job) {
    const KilnBytes image = memory_job_output(job, "game.bin");
    return (SampleDisc){arena_copy(job->arena, image.data, image.size), image.size,
                        text_from_bytes(job->arena, memory_job_output(job, "game.cue"))};
}

SampleDisc sample_disc(Job *job) {
    sample_sources(job);
    if (!sample_build(job, "<iso_project><track type='data'><directory_tree>"
                           "<file name='SYSTEM.CNF'/><file name='MAIN.EXE' source='main.elf'/>"
                           "<dir name='DATA'><file source='a.dat'/><file source='b.dat'/></dir>"
                           "<file name='MIXED.DAT' source='song.xa' type='mixed'/>"
                           "<file name='SONG.DA' source='song.pcm' type='da'/>"
                           "<dummy sectors='4'/></directory_tree></track></iso_project>"))
        abort();
    return sample_output(job);
}

uint8_t *sample_sector(SampleDisc disc, uint32_t lba) {
    return disc.bytes + (size_t)lba * KILN_CD_SECTOR_BYTES;
}

uint8_t *sample_data(SampleDisc disc, uint32_t lba) {
    return sample_sector(disc, lba) + KILN_CD_DATA_AT;
}

uint8_t *sample_record(SampleDisc disc, uint32_t lba, const char *name) {
    uint8_t *directory = sample_data(disc, lba);
    KilnIsoRecord record;
    if (kiln_iso_find((KilnBytes){directory, KILN_ISO_BLOCK_BYTES}, text_bytes(name), &record) !=
        KILN_OK)
        abort();
    return directory + (record.bytes.data - directory);
}

void sample_put_pair(uint8_t *at, uint32_t value) {
    kiln_put_le32(at, value);
    kiln_put_be32(at + 4, value);
}

void sample_reseal(SampleDisc disc, uint32_t count) {
    for (uint32_t lba = 0; lba < count; lba++)
        sector_seal(sample_sector(disc, lba), lba);
}

Job *sample_open(SampleDisc disc, Source *source, const Format **format) {
    Job *job = memory_job_new();
    memory_job_add(job, "game.bin", (KilnBytes){disc.bytes, disc.size});
    if (disc.cue)
        memory_job_add(job, "game.cue", text_bytes(disc.cue));
    if (!source_open(job, disc.cue ? "game.cue" : "game.bin", source) ||
        !format_identify(job, source, format))
        abort();
    return job;
}

Findings sample_check(Arena *arena, SampleDisc disc) {
    Source source;
    const Format *format;
    Findings findings = findings_new(arena);
    Job *job = sample_open(disc, &source, &format);
    format_check(job, format, &source, &findings);
    findings.owner = NULL;
    findings_adopt_messages(&findings, job, 0, source.path);
    memory_job_free(job);
    return findings;
}

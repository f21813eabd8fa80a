// The input as a project file, a cue sheet, a SYSTEM.CNF, a patch and the start of an ELF.
#include "converters/common/elf.h"
#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/build.h"
#include "converters/ps1/disc/patch.h"
#include "tests/disc/sample.h"

static void as_cue_sheet(Job *job, KilnBytes input) {
    static SampleDisc valid;
    static Job *owner;
    if (!owner) {
        owner = memory_job_new();
        valid = sample_disc(owner);
    }
    memory_job_add(job, "game.bin",
                   (KilnBytes){valid.bytes, SAMPLE_DATA_END * KILN_CD_SECTOR_BYTES});
    const Source source = source_in_memory("game.cue", input);
    const Format *format;
    Findings findings = findings_new(job->arena);
    if (format_identify(job, &source, &format))
        format_check(job, format, &source, &findings);
    bios_read_config(job->arena, input, &findings.checker);
}

static void as_patch(Job *job, KilnBytes input) {
    KilnWriter patch = arena_writer(job->arena);
    kiln_write_padded(&patch, "KILNSECT\1", 20, 0);
    kiln_write_bytes(&patch, input.data, input.size);
    kiln_write_fill(&patch, 0, PATCH_RECORD_BYTES);
    memory_job_add(job, "a.patch", kiln_written(&patch));
    PatchReader reader = {0};
    if (patch_open(job, "a.patch", 0, &reader))
        patch_apply(job, &reader, 1, 1, ARENA_NEW(job->arena, uint8_t, KILN_CD_SECTOR_BYTES));
}

// Laid over a valid one, so that the fuzzer need not find the header by itself.
static void as_elf(Job *job, KilnBytes input) {
    const size_t size = KILN_MAX(input.size, SAMPLE_ELF_BYTES);
    uint8_t *elf = ARENA_NEW(job->arena, uint8_t, size);
    sample_elf(elf, input.size % 2);
    for (size_t i = 0; i < input.size; i++)
        elf[(i + 24) % size] ^= input.data[i];
    ElfProgram program;
    elf_load(job, "a.elf", (KilnBytes){elf, size}, 1 << 16, &program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const KilnBytes input = {data, size};
    Job *job = memory_job_new();
    sample_sources(job);
    memory_job_add(job, "a.xml", input);
    disc_build_project(job, "a.xml",
                       &(DiscSettings){.minutes = 1, .header = "a.h", .listing = "a.txt"}, NULL);
    as_cue_sheet(job, input);
    as_patch(job, input);
    as_elf(job, input);
    memory_job_free(job);
    return 0;
}

#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/build.h"
#include "formats/iso9660.h"
#include "tests/disc/sample.h"
#include "tests/support/unit.h"

// A job that holds the exported files, or NULL if the export was refused.
static Job *exported(SampleDisc disc, bool *exact) {
    Source source;
    const Format *format;
    Job *exporter = sample_open(disc, &source, &format), *job = NULL;
    if (format->export(exporter, &source, &(ExportSettings){.output = "out"})) {
        job = memory_job_new();
        *exact = cJSON_IsTrue(
            cJSON_GetObjectItem(exporter->outputs.items[0]->facts, "rebuilds_same_image"));
        for (size_t i = 0; i < exporter->outputs.count; i++) {
            const Output *output = exporter->outputs.items[i];
            assert_memory_equal(output->path, "out/", 4);
            assert_true(path_stays_inside(output->path + 4));
            memory_job_add(job, text_copy(job->arena, output->path), kiln_written(&output->kept));
        }
    }
    memory_job_free(exporter);
    return job;
}

static SampleDisc rebuild(Job *job) {
    if (!disc_build_project(job, "out/project.xml", &(DiscSettings){0}, "game.bin"))
        fail_msg("%s", job->messages.items[job->messages.count - 1].text);
    return sample_output(job);
}

static void assert_same_disc(SampleDisc rebuilt, SampleDisc disc) {
    assert_string_equal(rebuilt.cue, disc.cue);
    assert_int_equal(rebuilt.size, disc.size);
    for (uint32_t lba = 0; lba < disc.size / KILN_CD_SECTOR_BYTES; lba++)
        if (memcmp(sample_sector(rebuilt, lba), sample_sector(disc, lba), KILN_CD_SECTOR_BYTES) !=
            0)
            fail_msg("sector %u differs", lba);
}

static void assert_round_trip(SampleDisc disc, bool patched) {
    bool exact = false;
    Job *job = exported(disc, &exact);
    assert_true(job && exact);
    assert_int_equal(input_examine(job, "out/sectors.patch").kind != FILE_ABSENT, patched);
    assert_same_disc(rebuild(job), disc);
    memory_job_free(job);
}

static void write_random_elements(KilnWriter *text, Random *random, unsigned level,
                                  uint32_t *forced) {
    static const char *const files[] = {"source='a.dat'", "source='b.dat' type='mixed'",
                                        "source='empty'",
                                        "source='song.xa' type='mixed' xa_attrib='48'"};
    for (uint32_t count = random_below(random, 7); count--;) {
        const uint32_t kind = random_below(random, 7), name = random_below(random, 1000000);
        if (kind == 6)
            write_format(text, "<dummy sectors='2' type='%u'", name % 256);
        else
            write_format(text, kind >= 4 ? "<dir name='D%u'" : "<file name='F%u'", name);
        if (!random_below(random, 12)) {
            *forced += 5;
            write_format(text, " offs='%u'", *forced);
        }
        if (kind != 6)
            write_format(text, " hidden='%u' order='%u' xa_uid='%u' gmt_offs='%u' %s", name % 2,
                         name % 3, name % 5, name % 4, kind < 4 ? files[kind] : "");
        write_format(text, kind == 4 || kind == 5 ? ">" : "/>");
        if ((kind == 4 || kind == 5) && level < 3)
            write_random_elements(text, random, level + 1, forced);
        write_format(text, kind == 4 || kind == 5 ? "</dir>\n" : "\n");
    }
}

static void random_discs_of_our_own_rebuild_with_no_patch(void **state) {
    Job *job = *state;
    assert_round_trip(sample_disc(job), false);
    memory_job_add(job, "empty", text_bytes(""));
    Random random = {9};
    for (unsigned i = 0; i < 40; i++) {
        KilnWriter text = arena_writer(job->arena);
        write_format(&text,
                     "<iso_project><track type='data' xa_edc='%u' new_type='%u'><directory_tree>",
                     i % 2, i / 2 % 2);
        write_random_elements(&text, &random, 1, &(uint32_t){200});
        write_format(&text, "</directory_tree></track></iso_project>");
        assert_true(sample_build(job, written_text(&text)));
        assert_round_trip(sample_output(job), false);
    }
}

static void hidden_things_and_twins_rebuild(void **state) {
    Job *job = *state;
    sample_sources(job);
    assert_true(sample_build_tree(
        job, "<file source='a.dat' offs='50'/><file source='b.dat' hidden='2'/>"
             "<dir name='D' hidden='3'><file name='TWIN' source='a.dat' offs='50'/></dir>"));
    assert_round_trip(sample_output(job), false);
}

static void boot_files_that_a_build_would_mend_or_refuse_rebuild(void **state) {
    Job *job = *state;
    sample_sources(job);
    memory_job_add(job, "marked.cnf", text_bytes("\xEF\xBB\xBFTCB=4\nBOOT=cdrom:A.DAT;1\n"));
    const char *const trees[] = {
        "<file name='SYSTEM.CNF'/>", "<file name='PSX.EXE' source='main.elf'/>",
        "<file name='SYSTEM.CNF' source='marked.cnf'/><file source='a.dat'/>"};
    for (size_t i = 0; i < KILN_COUNT(trees); i++) {
        assert_true(sample_build(
            job, text_format(job->arena,
                             "<iso_project><track type='data' check_boot='false'>"
                             "<directory_tree>%s</directory_tree></track></iso_project>",
                             trees[i])));
        assert_round_trip(sample_output(job), false);
    }
}

// Whatever the export accepts and calls exact must come back byte for byte.
static void discs_with_random_oddities_rebuild(void **state) {
    Job *job = *state;
    const SampleDisc sound = sample_disc(job), disc = sample_output(job);
    Random random = {10};
    unsigned rebuilt = 0;
    for (unsigned i = 0; i < 150; i++) {
        memcpy(disc.bytes, sound.bytes, disc.size);
        const uint32_t lba = random_below(&random, SAMPLE_DATA_END + 2);
        const uint32_t reach = random_below(&random, 4) ? 400 : KILN_CD_SECTOR_BYTES;
        sample_sector(disc, lba)[random_below(&random, reach)] ^=
            (uint8_t)(1 << random_below(&random, 8));
        sample_reseal(disc, i % 4 ? SAMPLE_DATA_END : 0);
        bool exact = false;
        Job *files = exported(disc, &exact);
        if (exact)
            assert_same_disc(rebuild(files), disc);
        rebuilt += exact;
        if (files)
            memory_job_free(files);
    }
    assert_true(rebuilt > 100);
}

static void names_cannot_lead_out_of_the_folder(void **state) {
    static const char *const names[] = {"../../X",  "..\\..\\X", "/ETC/PW", "..;1   ",
                                        "C:\\X.YZ", "B.DAT;1",   "${HOME}", "\"><\1\xFF&x"};
    const SampleDisc disc = sample_disc(*state);
    uint8_t *record = sample_record(disc, SAMPLE_FOLDER, "A.DAT");
    for (size_t i = 0; i < KILN_COUNT(names); i++) {
        memcpy(record + KILN_ISO_RECORD_NAME_AT, names[i], strlen("A.DAT;1"));
        sample_reseal(disc, SAMPLE_DATA_END);
        bool exact = false;
        Job *job = exported(disc, &exact);
        assert_true(job && exact);
        assert_same_disc(rebuild(job), disc);
        memory_job_free(job);
    }
}

static void a_damaged_file_is_extracted_with_an_error(void **state) {
    const SampleDisc disc = sample_disc(*state);
    sample_sector(disc, SAMPLE_A)[KILN_CD_Q_AT] ^= 1;
    assert_round_trip(disc, true);
    sample_data(disc, SAMPLE_A)[0] ^= 1;
    assert_round_trip(disc, true);
    Source source;
    const Format *format;
    Job *job = sample_open(disc, &source, &format);
    assert_true(format->export(job, &source, &(ExportSettings){.output = "out"}));
    assert_true(memory_job_said(job, "A.DAT is damaged from LBA"));
    memory_job_free(job);
}

static void assert_edit_survives(SampleDisc disc, size_t new_size) {
    bool exact;
    Job *files = exported(disc, &exact), *job = memory_job_new();
    rebuild(files);
    uint8_t *edited = ARENA_NEW(job->arena, uint8_t, new_size);
    memset(edited, 'e', new_size);
    for (size_t i = 0; i < files->dependencies.count; i++) {
        const Dependency file = files->dependencies.items[i];
        KilnBytes bytes = {edited, new_size};
        if (file.info.kind == FILE_REGULAR &&
            (strstr(file.path, "A.DAT") || input_bytes(files, file.path, &bytes)))
            memory_job_add(job, file.path, bytes);
    }
    const SampleDisc rebuilt = rebuild(job);
    assert_memory_equal(sample_data(rebuilt, SAMPLE_A + 2), edited, 100);
    assert_int_equal(
        kiln_le32(sample_record(rebuilt, SAMPLE_FOLDER, "A.DAT") + KILN_ISO_RECORD_SIZE_AT),
        new_size);
    assert_int_equal(sample_check(job->arena, rebuilt).totals[KILN_ERROR], 0);
    memory_job_free(job);
    memory_job_free(files);
}

static void a_patch_never_undoes_an_edit(void **state) {
    const SampleDisc disc = sample_disc(*state);
    sample_data(disc, SAMPLE_A + 2)[2000] = 'x';
    sample_data(disc, SAMPLE_FOLDER)[2000] = 'x';
    sample_reseal(disc, SAMPLE_DATA_END);
    assert_round_trip(disc, true);
    assert_edit_survives(disc, 5000);
    assert_edit_survives(disc, 9000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(random_discs_of_our_own_rebuild_with_no_patch),
        JOB_TEST(hidden_things_and_twins_rebuild),
        JOB_TEST(boot_files_that_a_build_would_mend_or_refuse_rebuild),
        JOB_TEST(discs_with_random_oddities_rebuild),
        JOB_TEST(names_cannot_lead_out_of_the_folder),
        JOB_TEST(a_damaged_file_is_extracted_with_an_error),
        JOB_TEST(a_patch_never_undoes_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <string.h>

#include "converters/common/elf.h"
#include "converters/ps1/disc/build.h"
#include "formats/iso9660.h"
#include "formats/psexe.h"
#include "tests/disc/sample.h"
#include "tests/support/unit.h"

static uint32_t lba_of(SampleDisc disc, uint32_t directory, const char *name) {
    return kiln_le32(sample_record(disc, directory, name) + KILN_ISO_RECORD_LBA_AT);
}

static void an_elf_of_either_byte_order_is_flattened(void **state) {
    uint8_t elf[SAMPLE_ELF_BYTES];
    ElfProgram program;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        sample_elf(elf, big_endian);
        assert_true(elf_load(*state, "a.elf", (KilnBytes){elf, sizeof elf}, 16, &program));
        assert_int_equal(program.big_endian, big_endian);
        assert_int_equal(program.load_address, 0x80010000);
        assert_int_equal(program.entry, 0x80010004);
        assert_int_equal(program.zeroed_bytes, 64);
        assert_int_equal(program.image.size, 16);
        assert_memory_equal(program.image.data, "sixteen letters.", 16);
    }
    assert_false(elf_load(*state, "a.elf", (KilnBytes){elf, sizeof elf}, 15, &program));
    const Job *job = *state;
    for (size_t size = 1; size < sizeof elf; size++)
        assert_false(elf_load(*state, "a.elf", (KilnBytes){arena_copy(job->arena, elf, size), size},
                              16, &program));
}

static void the_runtime_view_finds_files_by_name(void **state) {
    const SampleDisc disc = sample_disc(*state);
    KilnIsoRecord record;
    assert_int_equal(
        kiln_iso_root((KilnBytes){sample_data(disc, SAMPLE_DESCRIPTOR), 2048}, &record), KILN_OK);
    assert_int_equal(record.lba, SAMPLE_ROOT);
    const KilnBytes folder = {sample_data(disc, lba_of(disc, SAMPLE_ROOT, "data")), 2048};
    assert_int_equal(kiln_iso_find(folder, text_bytes("a.dat;1"), &record), KILN_OK);
    assert_int_equal(record.lba, SAMPLE_A);
    assert_int_equal(record.size, 5000);
    assert_int_equal(kiln_iso_find(folder, text_bytes("A.DA"), &record), KILN_NOT_FOUND);
    assert_int_equal(lba_of(disc, SAMPLE_ROOT, "SONG.DA"), SAMPLE_AUDIO);
    assert_int_equal(kiln_iso_root(folder, &record), KILN_WRONG_FORMAT);
}

static void files_in_memory_make_a_disc_that_boots(void **state) {
    Job *job = *state;
    sample_sources(job);
    const DiscFile files[] = {{"scenes/cave.bin", "cave", text_bytes("cave")}, {"a.dat", "a.dat"}};
    const DiscSettings settings = {.executable = "main.elf", .header = "lbas.h"};
    assert_true(disc_build_files(job, "art", files, KILN_COUNT(files), &settings, "game.bin"));
    const SampleDisc disc = sample_output(job);
    assert_memory_equal(sample_data(disc, SAMPLE_CONFIG), "BOOT = cdrom:\\SLUS_000.00;1\r\n", 29);
    KilnPsexe exe;
    assert_int_equal(kiln_psexe_view((KilnBytes){sample_data(disc, SAMPLE_PROGRAM), 2048}, &exe),
                     KILN_OK);
    assert_int_equal(exe.entry, 0x80010004);
    assert_int_equal(exe.clear_address, 0x80010010);
    assert_int_equal(exe.clear_bytes, 64);
    assert_string_equal(sample_data(disc, SAMPLE_PROGRAM + 1), "sixteen letters.");
    assert_string_equal(
        sample_data(disc, lba_of(disc, lba_of(disc, SAMPLE_ROOT, "SCENES"), "CAVE.BIN")), "cave");
    assert_non_null(strstr(text_from_bytes(job->arena, memory_job_output(job, "lbas.h")),
                           "#define LBA_SCENES_CAVE_BIN 27\n"));
}

// The LBAs are those that mkpsxiso 2.20 gives.
static void a_forced_file_still_moves_the_next_one_on(void **state) {
    Job *job = *state;
    sample_sources(job);
    memory_job_add(job, "empty", text_bytes(""));
    assert_true(sample_build_tree(job, "<file source='a.dat' offs='100'/><file source='empty'/>"
                                       "<dummy sectors='0'/><file source='b.dat'/>"
                                       "<file name='TWIN' source='a.dat' offs='100'/>"));
    const SampleDisc disc = sample_output(job);
    assert_int_equal(lba_of(disc, SAMPLE_ROOT, "A.DAT"), 100);
    assert_int_equal(lba_of(disc, SAMPLE_ROOT, "TWIN"), 100);
    assert_int_equal(lba_of(disc, SAMPLE_ROOT, "EMPTY"), 26);
    assert_int_equal(lba_of(disc, SAMPLE_ROOT, "B.DAT"), 28);
    assert_int_equal(disc.size, 103 * KILN_CD_SECTOR_BYTES);
    assert_int_equal(sample_check(job->arena, disc).totals[KILN_ERROR], 0);
}

static void a_raw_stream_gives_the_same_disc(void **state) {
    Job *job = *state;
    const SampleDisc sample = sample_disc(job);
    const KilnBytes raw = {sample_sector(sample, SAMPLE_STREAM), 4 * KILN_CD_SECTOR_BYTES};
    KilnWriter riff = arena_writer(job->arena);
    kiln_write_padded(&riff, "RIFF....CDXA", 44, 0);
    kiln_write_bytes(&riff, raw.data, raw.size);
    memory_job_add(job, "raw.xa", raw);
    memory_job_add(job, "riff.xa", kiln_written(&riff));
    assert_true(sample_build_tree(job, "<file name='S' source='song.xa' type='xa'/>"));
    const SampleDisc expected = sample_output(job);
    assert_true(sample_build_tree(job, "<file name='S' source='raw.xa' type='str'/>"));
    assert_memory_equal(sample_output(job).bytes, expected.bytes, expected.size);
    assert_true(sample_build_tree(job, "<file name='S' source='riff.xa' type='MIXED'/>"));
    assert_memory_equal(sample_output(job).bytes, expected.bytes, expected.size);
}

static void what_mkpsxiso_takes_for_xml_is_read(void **state) {
    static const char *const starts[] = {
        "\r\n <?xml version='1.0'?>", "<!-- mine -->\n<?xml version='1.0' encoding='UTF-8'?>",
        "<?xml version='1.0' encoding='UTF-16'?>", "<!-- ----- a ---><!---->", "<!-- caf\xE9 -->"};
    Job *job = *state;
    for (size_t i = 0; i < KILN_COUNT(starts); i++) {
        assert_true(sample_build(
            job, text_format(job->arena,
                             "%s<iso_project><track type='data'><!-- -- <dummy/> -->"
                             "<identifiers volume='R&D &amp; &#65; & B'/><directory_tree/>"
                             "</track></iso_project>",
                             starts[i])));
        assert_memory_equal(sample_data(sample_output(job), SAMPLE_DESCRIPTOR) + 40, "R&D & A & B ",
                            12);
    }
    assert_false(sample_build_tree(job, "<!--\n\n--><fiel/>"));
    assert_int_equal(job->messages.items[0].line, 4);
}

static void a_bad_project_is_refused_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"<fiel source='a.dat'/>", "did you mean \"file\""},
        {"<file sorce='a.dat'/>", "did you mean \"source\""},
        {"<file source='${DIR}/a.dat'/>", "${DIR} has not been filled in"},
        {"${more_files}\n\n", "${more_files} has not been filled in"},
        {"<file source='c.dat'/>", "there is no file \"c.dat\""},
        {"file source='a.dat'/>\n\n", "does not start with \"<\""},
        {"<file source='&secret;'/>", "Entity 'secret' not defined"},
        {"<file/>", "names no file"},
        {"<file source='a.dat' type='audio'/>", "data, mixed or da"},
        {"<file source='a.dat' type='mixed'/>", "is not a stream"},
        {"<file source='a.dat' date='yesterday'/>", "1998041412583300+36"},
        {"<file source='a.dat' offs='20'/>", "would overlap a path table"},
        {"<file source='a.dat'/><file source='b.dat' offs='25'/>",
         "B.DAT at LBA 25 would overlap A.DAT"},
        {"<file source='a.dat'/><file name='A.Dat' source='b.dat'/>", "is A.DAT too"},
        {"<file name='A' source='a.dat'/><dir name='a.'/>", "is A too"},
        {"<file name='a;b' source='a.dat'/>", "only A-Z, 0-9 and _"},
        {"<dir name='D'/><dir name='/D'/>", "only A-Z, 0-9 and _"},
        {"<dir name='..'/>", "only A-Z, 0-9 and _"},
        {"<file name='A2345678901234567890123456789012' source='a.dat'/>", "has 32 characters"},
        {"<dir name='A'><dir name='B'><dir name='C'><dir name='D'><dir name='E'><dir name='F'>"
         "<dir name='G'><dir name='H'/></dir></dir></dir></dir></dir></dir></dir>",
         "eighth folder down"},
        {"<file name='A.DA' type='da' trackid='2'/>", "no audio track has the trackid"},
        {"<dummy sectors='332978'/>", "which is 1 (2.0 KiB) more than a 74-minute disc holds"},
        {"<file name='SYSTEM.CNF'/>", "boots MAIN.EXE"},
    };
    Job *job = *state;
    sample_sources(job);
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        job->messages.count = 0;
        assert_false(sample_build_tree(job, cases[i][0]));
        const Message *message = &job->messages.items[0];
        if (!strstr(message->text, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], message->text);
        if (strstr(message->file, ".xml") && !strstr(cases[i][0], "dummy"))
            assert_int_equal(message->line, 2);
        assert_int_equal(job->outputs.count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(an_elf_of_either_byte_order_is_flattened),
        JOB_TEST(the_runtime_view_finds_files_by_name),
        JOB_TEST(files_in_memory_make_a_disc_that_boots),
        JOB_TEST(a_forced_file_still_moves_the_next_one_on),
        JOB_TEST(a_raw_stream_gives_the_same_disc),
        JOB_TEST(what_mkpsxiso_takes_for_xml_is_read),
        JOB_TEST(a_bad_project_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

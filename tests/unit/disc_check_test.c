#include <string.h>

#include "converters/pack/sector.h"
#include "formats/iso9660.h"
#include "tests/disc/sample.h"
#include "tests/support/unit.h"

static const Finding *find(const Findings *findings, const char *code) {
    for (size_t i = 0; i < findings->kept.count; i++)
        if (strcmp(findings->kept.items[i].code, code) == 0)
            return &findings->kept.items[i];
    return NULL;
}

// What is less than an error must come with nothing worse.
static const Finding *expect(Job *job, SampleDisc disc, KilnSeverity severity, const char *code) {
    const Findings findings = sample_check(job->arena, disc);
    const Finding *finding = find(&findings, code);
    if (!finding || finding->severity != severity)
        fail_msg("no %s %s", severity_name(severity), code);
    for (size_t i = 0; i < findings.kept.count; i++)
        if (findings.kept.items[i].severity > severity)
            fail_msg("%s came with %s", code, findings.kept.items[i].code);
    return finding;
}

static SampleDisc copy_of(Job *job, SampleDisc disc) {
    disc.bytes = arena_copy(job->arena, disc.bytes, disc.size);
    return disc;
}

static void the_sample_is_valid_with_or_without_its_cue(void **state) {
    Job *job = *state;
    SampleDisc disc = sample_disc(job);
    assert_int_equal(disc.size, SAMPLE_END * KILN_CD_SECTOR_BYTES);
    expect(job, disc, KILN_NOTE, "licence-absent");
    expect(job, disc, KILN_NOTE, "cue-short-track");
    disc.cue = NULL;
    assert_int_equal(expect(job, disc, KILN_WARNING, "image-no-cue")->lba, SAMPLE_DATA_END);
}

static void every_flipped_bit_fails_and_names_its_sector(void **state) {
    static const struct {
        uint32_t start, end;
        const char *code;
    } parts[] = {{0, 12, "sector-sync"},       {12, 15, "sector-address"},
                 {15, 16, "sector-mode"},      {16, 24, "sector-subheader"},
                 {24, 2072, "sector-edc"},     {2072, 2076, "sector-edc"},
                 {2076, 2248, "sector-ecc-p"}, {2248, 2352, "sector-ecc-q"}};
    Job *job = *state;
    SampleDisc disc = sample_disc(job);
    const char *cue = disc.cue;
    Random random = {5};
    for (uint32_t lba = 0; lba < SAMPLE_DATA_END; lba++) {
        uint8_t *sector = sample_sector(disc, lba);
        for (size_t part = 0; part < KILN_COUNT(parts); part++) {
            const bool is_ecc = parts[part].start >= KILN_CD_P_AT;
            const char *code = is_ecc && sector[KILN_CD_SUBMODE_AT] & KILN_CD_FORM2
                                   ? "sector-edc"
                                   : parts[part].code;
            const uint32_t at =
                parts[part].start + random_below(&random, parts[part].end - parts[part].start);
            const uint8_t bit = (uint8_t)(1 << random_below(&random, 8));
            disc.cue = lba && random_below(&random, 2) ? cue : NULL;
            sector[at] ^= bit;
            const Finding *finding = expect(job, disc, KILN_ERROR, code);
            sector[at] ^= bit;
            assert_int_equal(finding->lba, lba);
            if (lba >= SAMPLE_A && lba < SAMPLE_B)
                assert_string_equal(finding->owner, "DATA/A.DAT");
        }
    }
}

static void a_ruined_image_gives_a_summary(void **state) {
    Job *job = *state;
    SampleDisc disc = sample_disc(job);
    disc.cue = "FILE game.bin BINARY\nTRACK 1 MODE2/2352\nINDEX 1 0:0:0";
    random_fill(&(Random){6}, disc.bytes, disc.size);
    const Findings findings = sample_check(job->arena, disc);
    assert_true(findings.totals[KILN_ERROR] > 4 * SAMPLE_END);
    assert_true(findings.kept.count <= 6 * FINDINGS_KEPT_PER_CODE);
}

// Bytes put over a sector's data, or over one of the records in it; the sector is sealed again.
typedef struct {
    const char *code;
    KilnSeverity severity;
    uint32_t lba;
    const char *record;
    int offset;
    KilnBytes bytes;
} Edit;

#define BYTES(text)                                                                                \
    { (const uint8_t *)(text), sizeof(text) - 1 }
#define PAIR(low_byte) BYTES(low_byte "\0\0\0\0\0\0" low_byte)

static const Edit edits[] = {
    {"iso-descriptor", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 1, BYTES("CD002")},
    {"iso-descriptor", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 128, BYTES("\0\2\2\0")},
    {"iso-descriptor", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 881, BYTES("\2")},
    {"iso-terminator", KILN_ERROR, SAMPLE_DESCRIPTOR + 1, NULL, 0, BYTES("\2")},
    {"iso-byte-order", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 87, BYTES("\1")},
    {"iso-byte-order", KILN_ERROR, SAMPLE_FOLDER, "A.DAT", 17, BYTES("\1")},
    {"iso-volume-size", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 80, PAIR("\xFF")},
    {"iso-volume-size", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 80, PAIR("\x1C")},
    {"iso-volume-size", KILN_WARNING, SAMPLE_DESCRIPTOR, NULL, 80, PAIR("\x30")},
    {"iso-path-table", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 140, BYTES("\xF0")},
    {"iso-path-table", KILN_ERROR, SAMPLE_DESCRIPTOR, NULL, 132, PAIR("\x0A")},
    {"iso-path-table", KILN_ERROR, SAMPLE_PATH_TABLES, NULL, 12, BYTES("\x1B")},
    {"iso-path-table", KILN_ERROR, SAMPLE_PATH_TABLES + 1, NULL, 18, BYTES("E")},
    {"iso-path-table", KILN_ERROR, SAMPLE_PATH_TABLES + 2, NULL, 17, BYTES("\2")},
    {"iso-path-table", KILN_ERROR, SAMPLE_PATH_TABLES + 3, NULL, 5, BYTES("\x1A")},
    {"iso-sort-order", KILN_WARNING, SAMPLE_FOLDER, "A.DAT", 33, BYTES("C")},
    {"iso-duplicate-name", KILN_ERROR, SAMPLE_FOLDER, "A.DAT", 33, BYTES("B")},
    {"iso-name", KILN_WARNING, SAMPLE_FOLDER, "A.DAT", 33, BYTES("-")},
    {"iso-record", KILN_ERROR, SAMPLE_FOLDER, "B.DAT", 32, BYTES("\xF0")},
    {"iso-parent-link", KILN_ERROR, SAMPLE_FOLDER, NULL, 2, PAIR("\x16")},
    {"iso-parent-link", KILN_ERROR, SAMPLE_FOLDER, "\1", 2, PAIR("\x1A")},
    {"iso-directory-size", KILN_WARNING, SAMPLE_FOLDER, NULL, 10, PAIR("\1")},
    {"iso-loop", KILN_ERROR, SAMPLE_ROOT, "DATA", 2, PAIR("\x16")},
    {"iso-extent-range", KILN_ERROR, SAMPLE_FOLDER, "A.DAT", 2, PAIR("\x25")},
    {"iso-extent-range", KILN_ERROR, SAMPLE_FOLDER, "A.DAT", 10,
     BYTES("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF")},
    {"iso-overlap", KILN_ERROR, SAMPLE_FOLDER, "B.DAT", 2, PAIR("\x1C")},
    {"iso-overlap", KILN_ERROR, SAMPLE_FOLDER, "B.DAT", 2, PAIR("\x13")},
    {"iso-shared-extent", KILN_NOTE, SAMPLE_FOLDER, "B.DAT", 2,
     BYTES("\x1B\0\0\0\0\0\0\x1B\x88\x13\0\0\0\0\x13\x88")},
    {"iso-year", KILN_NOTE, SAMPLE_FOLDER, "A.DAT", 18, BYTES("\0")},
    {"iso-year", KILN_NOTE, SAMPLE_DESCRIPTOR, NULL, 813, BYTES("0000")},
    {"xa-absent", KILN_NOTE, SAMPLE_DESCRIPTOR, NULL, 1024, BYTES("  ")},
    {"xa-form", KILN_ERROR, SAMPLE_ROOT, "MIXED.DAT", 48, BYTES("\x0D")},
    {"xa-form", KILN_WARNING, SAMPLE_FOLDER, "A.DAT", 44, BYTES("\x15")},
    {"xa-attributes", KILN_WARNING, SAMPLE_FOLDER, "A.DAT", 44, BYTES("\x8D")},
    {"xa-audio-link", KILN_ERROR, SAMPLE_ROOT, "SONG.DA", 2, PAIR("\x24")},
    {"xa-audio-link", KILN_WARNING, SAMPLE_ROOT, "SONG.DA", 2, PAIR("\xBE")},
    {"sector-unlisted", KILN_NOTE, SAMPLE_DUMMY, NULL, 0, BYTES("secret")},
    {"sector-filler", KILN_NOTE, SAMPLE_STREAM + 1, NULL, -8, BYTES("\1\xFF\x64\0\1\xFF")},
    {"licence-region", KILN_NOTE, 4, NULL, 40, BYTES("Entertainment Euro pe")},
    {"boot-missing", KILN_ERROR, SAMPLE_CONFIG, NULL, 14, BYTES("P")},
    {"boot-none", KILN_WARNING, SAMPLE_ROOT, "SYSTEM.CNF", 33, BYTES("T")},
    {"boot-name", KILN_ERROR, SAMPLE_ROOT, "MAIN.EXE", 34, BYTES("a")},
    {"cnf-no-boot", KILN_ERROR, SAMPLE_CONFIG, NULL, 0, BYTES("boot")},
    {"cnf-no-boot", KILN_ERROR, SAMPLE_CONFIG, NULL, 0, BYTES(" BOOT")},
    {"cnf-ps2", KILN_NOTE, SAMPLE_CONFIG, NULL, 4, BYTES("2")},
    {"cnf-boot-path", KILN_ERROR, SAMPLE_CONFIG, NULL, 13, BYTES("/")},
    {"cnf-key-missing", KILN_WARNING, SAMPLE_CONFIG, NULL, 26, BYTES("X")},
    {"cnf-number", KILN_WARNING, SAMPLE_CONFIG, NULL, 55, BYTES("0x")},
    {"cnf-stack", KILN_WARNING, SAMPLE_CONFIG, NULL, 55, BYTES("807")},
    {"exe-header", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0, BYTES("MZ")},
    {"exe-entry", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0x12, BYTES("\2")},
    {"exe-load-range", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0x1A, BYTES("\0")},
    {"exe-truncated", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0x1D, BYTES("\x10")},
    {"exe-size", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0x1D, BYTES("\4")},
    {"exe-clear-range", KILN_ERROR, SAMPLE_PROGRAM, NULL, 0x2E, BYTES("\x20")},
};

static void each_structural_fault_has_its_code(void **state) {
    Job *job = *state;
    const SampleDisc sound = sample_disc(job);
    for (const Edit *edit = edits; edit < edits + KILN_COUNT(edits); edit++) {
        const SampleDisc disc = copy_of(job, sound);
        uint8_t *base = edit->record ? sample_record(disc, edit->lba, edit->record)
                                     : sample_data(disc, edit->lba);
        memcpy(base + edit->offset, edit->bytes.data, edit->bytes.size);
        sector_seal(sample_sector(disc, edit->lba), edit->lba);
        expect(job, disc, edit->severity, edit->code);
        arena_release(job->arena, disc.bytes);
    }
}

static void what_pressed_discs_have_is_a_note(void **state) {
    Job *job = *state;
    const SampleDisc disc = sample_disc(job);
    memset(sample_sector(disc, SAMPLE_STREAM + 1) + KILN_CD_FORM2_EDC_AT, 0, 4);
    sector_cover_address(sample_sector(disc, SAMPLE_DATA_END - 1));
    assert_string_equal(expect(job, disc, KILN_NOTE, "sector-no-edc")->owner, "MIXED.DAT");
    expect(job, disc, KILN_NOTE, "sector-ecc-address");
    sector_cover_address(sample_sector(disc, SAMPLE_A));
    expect(job, disc, KILN_ERROR, "sector-ecc-p");
}

static void expect_of_tree(Job *job, const char *elements, KilnSeverity severity,
                           const char *code) {
    assert_true(sample_build_tree(job, elements));
    expect(job, sample_output(job), severity, code);
}

static const char *repeated(Job *job, const char *format, int count) {
    KilnWriter text = arena_writer(job->arena);
    write_format(&text, "<file name='SYSTEM.CNF'/><file name='MAIN.EXE' source='main.elf'/>");
    for (int i = 0; i < count; i++)
        write_format(&text, format, i);
    return written_text(&text);
}

static void the_limits_of_the_bios_are_kept(void **state) {
    Job *job = *state;
    sample_sources(job);
    expect_of_tree(job, repeated(job, "<dir name='D'><dir name='D%d'/></dir>", 43), KILN_NOTE,
                   "bios-crowded-directory");
    expect_of_tree(job, repeated(job, "<dir name='D'><dir name='D%d'/></dir>", 44), KILN_WARNING,
                   "bios-directory-count");
    expect_of_tree(job, repeated(job, "<file name='NINECHARS.%d' source='b.dat'/>", 1), KILN_NOTE,
                   "bios-long-name");
    expect_of_tree(job, repeated(job, "<file name='%d.XA' source='b.dat'/>", 1), KILN_WARNING,
                   "member-unknown");
    const Findings findings = sample_check(job->arena, sample_output(job));
    assert_non_null(find(&findings, "xa-stored-as-data"));
    expect_of_tree(job, repeated(job, "<dir name='%d' hidden='2'/>", 1), KILN_NOTE,
                   "iso-unlisted-directory");
    expect_of_tree(job, "<file name='PSX.EXE' source='main.elf' offs='4500'/>", KILN_NOTE,
                   "boot-late");

    memory_job_add(job, "deep.cnf",
                   text_bytes("BOOT=cdrom:\\D\\M.EXE;1\nTCB=4\nEVENT=10\nSTACK=801FFF00"));
    expect_of_tree(job,
                   "<file name='SYSTEM.CNF' source='deep.cnf'/><dir name='D'><file name='M.EXE' "
                   "source='main.elf'/></dir>",
                   KILN_WARNING, "boot-not-in-root");
    memory_job_add(job, "long.cnf",
                   text_bytes(text_format(job->arena, "BOOT=cdrom:M.EXE %0128d", 0)));
    assert_false(sample_build_tree(
        job, "<file name='SYSTEM.CNF' source='long.cnf'/><file name='M.EXE' source='main.elf'/>"));
    assert_true(memory_job_said(job, "add --ignore cnf-argument"));
}

static void a_crowded_root_must_still_show_the_boot_files(void **state) {
    Job *job = *state;
    sample_sources(job);
    expect_of_tree(job, repeated(job, "<file name='A%02d' source='b.dat'/>", 60), KILN_WARNING,
                   "bios-crowded-directory");
    const SampleDisc disc = sample_output(job);
    const Findings findings = sample_check(job->arena, disc);
    assert_null(find(&findings, "iso-sort-order"));

    // Boot the last name instead, as a sorted directory would have it.
    const uint32_t config =
        kiln_le32(sample_record(disc, SAMPLE_ROOT, "SYSTEM.CNF") + KILN_ISO_RECORD_LBA_AT);
    memcpy(sample_data(disc, config) + 14, "A59;1     ",
           10); // NOLINT(bugprone-not-null-terminated-result)
    sector_seal(sample_sector(disc, config), config);
    expect(job, disc, KILN_ERROR, "boot-out-of-sight");
}

static void the_files_on_a_disc_are_checked_too(void **state) {
    Job *job = *state;
    sample_sources(job);
    assert_true(sample_build_tree(
        job, repeated(job, "<dir name='ART'><file name='%d.TIM' source='a.dat'/></dir>", 1)));
    const Findings findings = sample_check(job->arena, sample_output(job));
    const Finding *last = &findings.kept.items[findings.kept.count - 1];
    assert_int_equal(last->severity, KILN_WARNING);
    assert_string_equal(last->owner, "ART/0.TIM");
    assert_int_equal(last->lba, SAMPLE_A);
}

#define DATA_TRACK "FILE \"game.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n"

static void each_fault_of_a_cue_sheet_has_its_code(void **state) {
    static const struct {
        const char *code;
        KilnSeverity severity;
        const char *text;
    } sheets[] = {
        {"licence-absent", KILN_NOTE,
         "\xEF\xBB\xBFrem x\r\nfile C:\\My Games\\GAME.BIN binary\r\n\ttrack 1 mode2/2352\r\n"
         "index 1 0:0:0\r\ntrack 2 audio\rflags dcp\rindex 0 0:0:39\rindex 1 0:2:39"},
        {"cue-syntax", KILN_ERROR, "TRACK 01 AUDIO"},
        {"cue-syntax", KILN_ERROR, "REM nothing"},
        {"cue-syntax", KILN_ERROR, "FILE \"game.bin BINARY"},
        {"cue-syntax", KILN_ERROR, "FILE \"game.wav\" WAVE"},
        {"cue-syntax", KILN_ERROR, DATA_TRACK "TRAK 02 AUDIO"},
        {"cue-syntax", KILN_ERROR, DATA_TRACK "TRACK 02 MODE3/2352"},
        {"cue-syntax", KILN_ERROR, DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:75"},
        {"cue-syntax", KILN_ERROR, DATA_TRACK "FILE game.bin BINARY"},
        {"cue-track-number", KILN_ERROR, DATA_TRACK "TRACK 03 AUDIO\nINDEX 01 00:02:39"},
        {"cue-index", KILN_ERROR, DATA_TRACK "TRACK 02 AUDIO\nINDEX 00 00:00:39"},
        {"cue-index", KILN_ERROR, DATA_TRACK "TRACK 02 AUDIO\nINDEX 02 00:00:39"},
        {"cue-index", KILN_ERROR,
         DATA_TRACK "TRACK 02 AUDIO\nINDEX 00 00:02:39\nINDEX 01 00:00:39"},
        {"cue-index-range", KILN_ERROR, DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:09:00"},
        {"cue-index-range", KILN_ERROR,
         DATA_TRACK "TRACK 02 AUDIO\nINDEX 00 00:00:39\nINDEX 01 00:02:41"},
        {"cue-file-missing", KILN_ERROR,
         "FILE other.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00"},
        {"cue-first-track", KILN_ERROR, "FILE game.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00"},
        {"cue-gap", KILN_WARNING, DATA_TRACK "TRACK 02 AUDIO\nINDEX 01 00:00:39"},
        {"image-capacity", KILN_WARNING,
         DATA_TRACK "TRACK 02 AUDIO\nINDEX 00 00:00:39\nINDEX 01 00:02:39\nPOSTGAP 81:00:00"},
        {"image-too-long", KILN_ERROR, DATA_TRACK "POSTGAP 99:00:00"},
    };
    Job *job = *state;
    SampleDisc disc = sample_disc(job);
    for (size_t i = 0; i < KILN_COUNT(sheets); i++)
        expect(job, (SampleDisc){disc.bytes, disc.size, sheets[i].text}, sheets[i].severity,
               sheets[i].code);
    disc.size--;
    expect(job, disc, KILN_ERROR, "image-length");
}

static void short_sectors_are_read_too(void **state) {
    Job *job = *state;
    const SampleDisc raw = sample_disc(job);
    SampleDisc disc = copy_of(job, raw);
    disc.cue = "FILE game.bin BINARY\nTRACK 1 MODE2/2336\nINDEX 1 0:0:0\n"
               "TRACK 2 AUDIO\nPREGAP 0:2:0\nINDEX 1 0:0:39";
    disc.size = SAMPLE_DATA_END * KILN_CD_MODE2_BYTES + 2 * KILN_CD_SECTOR_BYTES;
    for (uint32_t lba = 0; lba < SAMPLE_DATA_END; lba++)
        memcpy(disc.bytes + lba * KILN_CD_MODE2_BYTES,
               sample_sector(raw, lba) + KILN_CD_SUBHEADER_AT, KILN_CD_MODE2_BYTES);
    expect(job, disc, KILN_NOTE, "licence-absent");
    disc.bytes[SAMPLE_B * KILN_CD_MODE2_BYTES + 99] ^= 1;
    assert_int_equal(expect(job, disc, KILN_ERROR, "sector-edc")->lba, SAMPLE_B);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_sample_is_valid_with_or_without_its_cue),
        JOB_TEST(every_flipped_bit_fails_and_names_its_sector),
        JOB_TEST(a_ruined_image_gives_a_summary),
        JOB_TEST(each_structural_fault_has_its_code),
        JOB_TEST(what_pressed_discs_have_is_a_note),
        JOB_TEST(the_limits_of_the_bios_are_kept),
        JOB_TEST(a_crowded_root_must_still_show_the_boot_files),
        JOB_TEST(the_files_on_a_disc_are_checked_too),
        JOB_TEST(each_fault_of_a_cue_sheet_has_its_code),
        JOB_TEST(short_sectors_are_read_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

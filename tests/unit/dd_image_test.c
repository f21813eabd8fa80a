// Building, converting and checking 64DD images.
#include <string.h>

#include "converters/n64dd/disk/build.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/format.h"
#include "converters/n64dd/disk/placement.h"
#include "converters/n64dd/disk/volume.h"
#include "tests/support/unit.h"

enum { FILE_BYTES = 30000, BOOT_BYTES = 64, SLOT_BYTES = 50 };

// A disk with a boot program, the file "level", the slot "save" and the MFS files "a" and "d/b".
static DdDisk *make_disk(Job *job, int type, DdRegion region) {
    static uint8_t bytes[FILE_BYTES];
    random_fill(&(Random){3}, bytes, sizeof bytes);
    memory_job_add(job, "data", (KilnBytes){bytes, sizeof bytes});
    memory_job_add(job, "boot", (KilnBytes){bytes, BOOT_BYTES});
    DdPlan plan = {"plan", type, region, .boot = "boot", .mfs.name = "volume"};
    dd_add_file(job->arena, &plan.items, "level", "data");
    LIST_PUSH(job->arena, &plan.items,
              (DdItem){"save", .lba = DD_ANY, .copies = 2, .size = SLOT_BYTES});
    dd_add_file(job->arena, &plan.mfs.files, "a", "data");
    dd_add_file(job->arena, &plan.mfs.files, "d/b", "data");
    DdDisk *disk;
    assert_true(dd_build(job, &plan, &disk));
    return disk;
}

typedef struct {
    uint8_t *bytes;
    size_t size;
    DdContainer container;
    KilnDdSystem system;
} Image;

// Leaves the zeros to the allocator, which is far quicker than writing 60 MiB of them.
static int write_sparsely(Job *job, Output *output, KilnBytes bytes, bool last) {
    (void)last;
    if (!output->host_state)
        output->host_state = arena_alloc(job->arena, DD_MAME_BYTES, 1);
    if (bytes.data)
        memcpy((uint8_t *)output->host_state + output->size, bytes.data, bytes.size);
    return 0;
}

static Image write_image(Job *job, const DdDisk *disk, DdContainer container) {
    const Host *const usual = job->host;
    Host sparse = *usual;
    sparse.write = write_sparsely;
    job->host = &sparse;
    assert_true(dd_write_image(job, disk, container, "image"));
    job->host = usual;
    const Output *output = job->outputs.items[job->outputs.count - 1];
    return (Image){output->host_state, output->size, container, disk->system};
}

static uint8_t *block_of(const Image *image, int lba) {
    return image->bytes + dd_container_offset(image->container, &image->system, lba);
}

static Findings check(Job *job, const Image *image) {
    const Source source = source_in_memory("image", (KilnBytes){image->bytes, image->size});
    Findings findings = findings_new(job->arena);
    assert_true(dd_check(job, &source, &findings));
    return findings;
}

static void assert_only(Job *job, const Image *image, KilnSeverity severity, const char *code,
                        const char *owner) {
    const Findings findings = check(job, image);
    assert_int_equal(findings.kept.count, 1);
    assert_string_equal(findings.kept.items[0].code, code);
    assert_string_equal(findings.kept.items[0].owner, owner);
    assert_int_equal(findings.kept.items[0].severity, severity);
}

// Flips one bit in each of the first and last `edge` bytes, and in some between.
static void assert_flips_found(Job *job, const Image *image, int lba, uint32_t size, uint32_t edge,
                               KilnSeverity severity, const char *code, const char *owner) {
    uint8_t *bytes = block_of(image, lba);
    for (uint32_t at = 0; at < size; at++) {
        if (at >= edge && at < size - edge && at % 4001)
            continue;
        bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_only(job, image, severity, code, owner);
        bytes[at] ^= (uint8_t)(1 << at % 8);
    }
}

static void a_flipped_bit_is_an_error_that_names_its_owner(void **state) {
    Job *job = *state;
    const DdDisk *disk = make_disk(job, DD_ANY, DD_REGION_USA);
    const Image image = write_image(job, disk, DD_D64);
    assert_int_equal(check(job, &image).kept.count, 0);
    KilnDdDirectory directory;
    KilnDdEntry save;
    assert_true(dd_open_directory(job, disk, &directory));
    assert_true(kiln_dd_directory_find(&directory, "save", &save));
    const uint32_t listing = (uint32_t)directory.bytes.size;

    assert_flips_found(job, &image, 0, BOOT_BYTES, 2, KILN_ERROR, "dd-file-crc", "boot program");
    assert_flips_found(job, &image, 1, FILE_BYTES, 2, KILN_ERROR, "dd-file-crc", "level");
    assert_flips_found(job, &image, kiln_dd_id_directory(&disk->id), listing, listing, KILN_ERROR,
                       "dd-directory", "directory");
    for (int copy = 0; copy < 2; copy++)
        assert_flips_found(job, &image, save.lba + copy, dd_block_bytes(disk, save.lba), 9,
                           KILN_ERROR, "dd-slot-checksum", "save");
    assert_flips_found(job, &image, dd_ram_lba(disk), kiln_mfs_table_bytes(0), 2, KILN_ERROR,
                       "mfs-table", "MFS table");
    assert_flips_found(job, &image, dd_ram_lba(disk) + KILN_MFS_TABLE_BLOCKS,
                       kiln_mfs_table_bytes(0), 2, KILN_WARNING, "mfs-backup", "MFS table");
}

static void a_flipped_bit_in_a_system_copy_is_a_warning(void **state) {
    Job *job = *state;
    for (int development = 0; development < 2; development++) {
        const DdDisk *disk =
            make_disk(job, 2, development ? DD_REGION_DEVELOPMENT : DD_REGION_JAPAN);
        const Image image = write_image(job, disk, development ? DD_MAME : DD_NDD);
        for (unsigned copy = 0; copy < KILN_DD_SYSTEM_COPIES; copy++)
            assert_flips_found(job, &image, kiln_dd_system_lba(development, copy),
                               KILN_DD_LARGEST_BLOCK, 1, KILN_WARNING, "dd-system-copy",
                               "system data");
        for (int copy = 0; copy < KILN_DD_ID_COPIES; copy++)
            assert_flips_found(job, &image, KILN_DD_ID_LBA + copy, KILN_DD_LARGEST_BLOCK, 1,
                               KILN_WARNING, "dd-id-copy", "disk ID");
    }
}

static void impossible_system_data_is_an_error(void **state) {
    static const struct {
        unsigned offset, value;
        const char *code, *text;
    } cases[] = {
        {0x05, 0x17, "dd-system", "disk type"},  {0x08, 13, "dd-system", "more tracks"},
        {0x21, 0, "dd-system", "ascending"},     {0x2B, 158, "dd-system", "outside its zone"},
        {0x1C, 0x81, "dd-boot", "outside the"},  {0xE0, 0x10, "dd-extent", "outside the ROM"},
        {0xE1, 0, "dd-extent", "runs past LBA"},
    };
    Job *job = *state;
    const Image image = write_image(job, make_disk(job, 0, DD_REGION_JAPAN), DD_NDD);
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        for (unsigned copy = 0; copy < KILN_DD_SYSTEM_COPIES; copy++) {
            uint8_t *block = block_of(&image, kiln_dd_system_lba(false, copy));
            kiln_dd_system_write(&image.system, block);
            block[cases[i].offset] = (uint8_t)cases[i].value;
            kiln_dd_repeat_record(block, KILN_DD_LARGEST_SECTOR);
        }
        const Findings findings = check(job, &image);
        assert_true(findings.totals[KILN_ERROR]);
        assert_string_equal(findings.kept.items[0].code, cases[i].code);
        assert_non_null(strstr(findings.kept.items[0].text, cases[i].text));
    }
}

static void broken_mfs_chains_are_found_and_not_added_to(void **state) {
    // The slot has blocks 6 and 7, "a" has 8 and 9, and "d/b" has 10 and 11.
    static const struct {
        unsigned block, link;
        const char *code;
    } cases[] = {{9, 8, "mfs-chain"},
                 {9, KILN_MFS_FREE, "mfs-chain"},
                 {8, KILN_MFS_LAST, "mfs-chain"},
                 {9, 11, "mfs-shared-block"},
                 {6, KILN_MFS_FREE, "dd-overlap"},
                 {20, KILN_MFS_LAST, "mfs-leak"}};
    Job *job = *state;
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        DdDisk *disk = make_disk(job, 0, DD_REGION_JAPAN);
        DdVolume volume;
        assert_true(dd_volume_open(job, disk, &volume));
        kiln_mfs_set_link(&volume.table, cases[i].block, cases[i].link);
        kiln_mfs_seal(&volume.table);
        for (int backup = 0; backup < 2; backup++)
            dd_write_bytes(job->arena, disk, dd_ram_lba(disk) + backup * KILN_MFS_TABLE_BLOCKS,
                           (KilnBytes){volume.table.table, kiln_mfs_table_bytes(0)});
        const Image image = write_image(job, disk, DD_D64);
        const Findings findings = check(job, &image);
        assert_true(findings.kept.count);
        assert_string_equal(findings.kept.items[0].code, cases[i].code);

        DdMfsPlan more = {0};
        dd_add_file(job->arena, &more.files, "c", "data");
        assert_int_equal(dd_volume_edit(job, disk, &more, &(KilnDdTime){2000, 1, 1}),
                         !findings.totals[KILN_ERROR]);
    }
}

static void scatter_defects(Random *random, bool in_system_area, KilnDdDefects *defects) {
    *defects = (KilnDdDefects){0};
    for (unsigned zone = 0; zone < KILN_DD_ZONES; zone++) {
        const unsigned count = random_below(random, KILN_DD_SPARE_TRACKS + 1);
        unsigned track = zone || in_system_area ? 0 : KILN_DD_SYSTEM_BLOCKS / 2;
        while (defects->counts[zone] < KILN_MAX(count, 1) && track < kiln_dd_zone_tracks(zone)) {
            defects->tracks[zone][defects->counts[zone]++] = (uint8_t)track;
            track += 1 + random_below(random, 18);
        }
    }
}

static void every_type_survives_a_mame_image_with_any_defects(void **state) {
    Random random = {5};
    (void)state;
    for (unsigned type = 0; type < KILN_DD_TYPES; type++) {
        Job *job = memory_job_new();
        DdDisk *disk;
        assert_true(dd_build(job, &(DdPlan){"plan", (int)type}, &disk));
        scatter_defects(&random, type % 2, &disk->system.defects);
        dd_write_system_area(job->arena, disk);
        for (int lba = 2; lba < KILN_DD_END_LBA; lba += 37)
            dd_write_bytes(job->arena, disk, lba, (KilnBytes){(const uint8_t *)&lba, sizeof lba});

        const Image mame = write_image(job, disk, DD_MAME);
        const Source source = source_in_memory("image", (KilnBytes){mame.bytes, mame.size});
        assert_true(dd_open(job, &source, &disk));
        assert_memory_equal(&disk->system.defects, &mame.system.defects, sizeof(KilnDdDefects));
        for (int lba = 2; lba < KILN_DD_END_LBA; lba += 37) {
            uint8_t block[KILN_DD_LARGEST_BLOCK];
            assert_true(dd_read_block(job, disk, lba, block));
            assert_memory_equal(block, &lba, sizeof lba);
        }
        memory_job_free(job);
    }
}

static void claims_never_overlap_and_pins_hold(void **state) {
    Job *job = *state;
    Random random = {8};
    for (int round = 0; round < 40; round++) {
        DdClaim claims[30];
        for (int i = 0; i < (int)KILN_COUNT(claims); i++)
            claims[i] =
                (DdClaim){{"claim", .size = 1 + random_below(&random, i < 8 ? 900000 : 3000000),
                           .copies = i < 27 ? 0 : 1 + (unsigned)i % 2},
                          i < 8 ? 170 * i + random_between(&random, 0, 99) : DD_ANY};
        unsigned type;
        assert_true(dd_place(job, "plan", &(DdDemand){claims, KILN_COUNT(claims)}, DD_ANY, &type));
        bool taken[KILN_DD_END_LBA] = {0};
        for (const DdClaim *claim = claims; claim < claims + KILN_COUNT(claims); claim++) {
            const KilnDdEntry *entry = &claim->entry;
            assert_true(claim->pin == DD_ANY || claim->pin == entry->lba);
            assert_true(kiln_dd_bytes_between(type, entry->lba, entry->lba + entry->blocks) >=
                        entry->size * KILN_MAX(entry->copies, 1));
            for (int lba = entry->lba; lba < entry->lba + entry->blocks; lba++) {
                assert_false(taken[lba]);
                assert_int_equal(lba >= kiln_dd_ram_lba(type), entry->copies > 0);
                taken[lba] = true;
            }
        }
    }
}

static void one_byte_too_many_takes_the_next_type(void **state) {
    for (unsigned full = 0; full < KILN_DD_TYPES; full++) {
        DdClaim claim = {{"claim", .size = kiln_dd_bytes_between(full, 0, kiln_dd_ram_lba(full))},
                         DD_ANY};
        unsigned type;
        assert_true(dd_place(*state, "plan", &(DdDemand){&claim, 1}, DD_ANY, &type));
        assert_int_equal(type, full);
        claim.entry.size++;
        assert_false(dd_place(*state, "plan", &(DdDemand){&claim, 1}, (int)full, &type));
        assert_true(memory_job_said(
            *state, text_format(((Job *)*state)->arena, "type %u lacks 1 byte", full)));
    }
}

// Disks that users keep hold these bytes.
static void version_1_of_the_directory_stays_readable(void **state) {
    static const char frozen[] = "KILNDISK"
                                 "\0\x01\0\x02\0\0\0\x48\0\0\0\0\0\0\0\0"
                                 "\0\0\0\x40\0\x01\0\x01\0\0\0\x09\xCB\xF4\x39\x26\0\0\0\0"
                                 "\0\0\0\x42\x05\x8A\0\x02\0\0\0\x04\0\0\0\0\x02\0\0\0"
                                 "\x61\0\x73\0\xF9\x30\x53\x5A";
    const KilnBytes bytes = {(const uint8_t *)frozen, sizeof frozen - 1};
    Job *job = *state;
    KilnDdDirectory directory;
    KilnDdEntry entry;
    assert_int_equal(kiln_dd_directory_view(bytes, 0, &directory), KILN_OK);
    assert_true(kiln_dd_directory_find(&directory, "a", &entry));
    assert_int_equal(entry.lba, 1);
    assert_int_equal(entry.crc, 0xCBF43926);
    assert_true(kiln_dd_directory_find(&directory, "s", &entry));
    assert_int_equal(kiln_dd_copy_lba(&entry, 0, 1), 1419);
    for (size_t size = 0; size < bytes.size; size++)
        assert_int_not_equal(
            kiln_dd_directory_view((KilnBytes){arena_copy(job->arena, frozen, size), size}, 0,
                                   &directory),
            KILN_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_flipped_bit_is_an_error_that_names_its_owner),
        JOB_TEST(a_flipped_bit_in_a_system_copy_is_a_warning),
        JOB_TEST(impossible_system_data_is_an_error),
        JOB_TEST(broken_mfs_chains_are_found_and_not_added_to),
        cmocka_unit_test(every_type_survives_a_mame_image_with_any_defects),
        JOB_TEST(claims_never_overlap_and_pins_hold),
        JOB_TEST(one_byte_too_many_takes_the_next_type),
        JOB_TEST(version_1_of_the_directory_stays_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

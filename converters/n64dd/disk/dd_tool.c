// kiln dd: a Nintendo 64DD disk image from files, or from another image.
#include <stdlib.h>

#include "converters/n64dd/disk/convert.h"

static bool parse_address(const char *text, void *field) {
    char *end;
    const unsigned long long address = strtoull(text, &end, 0);
    *(uint32_t *)field = (uint32_t)address;
    return !*end && address && address <= UINT32_MAX;
}

static const Choice regions[] = {{"japan", DD_REGION_JAPAN},
                                 {"usa", DD_REGION_USA},
                                 {"development", DD_REGION_DEVELOPMENT},
                                 {0}};
static const Choice checksums[] = {{"crc32", KILN_DD_CRC32}, {"classic", KILN_DD_CLASSIC}, {0}};
static const Choice containers[] = {
    {"ndd", DD_NDD}, {"d64", DD_D64}, {"mame", DD_MAME}, {"ram", DD_RAM}, {0}};

static const Option options[] = {
    {"type", OPTION_INTEGER, offsetof(DdSettings, type), "0-6",
     "disk type (default: the one that fits and leaves most writable)", 0, KILN_DD_TYPES - 1},
    {"region", OPTION_CHOICE, offsetof(DdSettings, region),
     .help = "which drives take it (default: japan, or the image's own)", .choices = regions},
    {"game", OPTION_TEXT, offsetof(DdSettings, game), "CODE",
     .help = "the four characters of the disk ID (default: KILN)"},
    {"boot", OPTION_FILE, offsetof(DdSettings, boot), "FILE",
     .help = "the boot program, ELF or bare (default: none)"},
    {"load-address", OPTION_CUSTOM, offsetof(DdSettings, load_address), "ADDRESS",
     "where a bare boot program runs (default: 0x80000400)", .parse = parse_address},
    {"boot-room", OPTION_INTEGER, offsetof(DdSettings, boot_room), "BYTES",
     "keep so much for the boot program, so that no LBA depends on its size", 1,
     KILN_DD_MEMORY_BYTES},
    {"slot", OPTION_TEXTS, offsetof(DdSettings, slots), "NAME:BYTES",
     .help = "add a save slot; may be repeated", .command_line_only = true},
    {"checksum", OPTION_CHOICE, offsetof(DdSettings, checksum),
     .help = "of each --slot (default: crc32, with two copies)", .choices = checksums},
    {"header", OPTION_FILE, offsetof(DdSettings, header), "FILE",
     .help = "also write a C header of LBAs, block counts and sizes"},
    {"merge", OPTION_FILE, offsetof(DdSettings, merge), "SAVE.ram",
     .help = "take the RAM area from an emulator's save"},
    {"mfs-format", OPTION_TEXT, offsetof(DdSettings, mfs_format), "NAME",
     .help = "make an empty MFS volume in the RAM area"},
    {"mfs-add", OPTION_FILES, offsetof(DdSettings, mfs_add), "PATH",
     .help = "add a file, or what a folder holds, to the MFS volume; may be repeated"},
    {"container", OPTION_CHOICE, offsetof(DdSettings, container),
     .help = "kind of image (default: by the output's extension)", .choices = containers},
    {0},
};

static bool run(Job *job, const Request *request, const void *settings) {
    return dd_convert(job, request, settings);
}

const Tool dd_tool = {
    .name = "dd",
    .operands = "DIR|LAYOUT.xml|IMAGE -o OUT.ndd",
    .summary = "Builds a Nintendo 64DD disk image from files, or converts or edits one.",
    .traits = TOOL_WRITES,
    .options = options,
    .settings_size = sizeof(DdSettings),
    .defaults = &(const DdSettings){.type = DD_ANY},
    .run = run,
};

// A PS2 disc as the last stage of `kiln build`: an ISO 9660 image whose SYSTEM.CNF boots the game.
#include "converters/common/linking/medium.h"

#include "converters/ps1/disc/bios.h"
#include "converters/ps1/disc/build.h"

// Loaders expect a program to be named like a serial number.
#define PROGRAM_NAME BIOS_UNUSED_SERIAL_NUMBER

static bool write_disc(Job *job, const MediumContents *contents, const char *image) {
    static const char config[] = "BOOT2 = cdrom0:\\" PROGRAM_NAME ";1\r\n"
                                 "VER = 1.00\r\n"
                                 "VMODE = NTSC\r\n";
    const MediumKeys *keys = &contents->keys;
    LIST(DiscFile) files = {0};
    if (keys->executable) {
        LIST_PUSH(job->arena, &files,
                  (DiscFile){.path = BIOS_CONFIG_NAME,
                             .source = contents->subject,
                             .bytes = text_bytes(config)});
        LIST_PUSH(job->arena, &files, (DiscFile){.path = PROGRAM_NAME, .source = keys->executable});
    }
    for (size_t i = 0; i < contents->files.count; i++)
        LIST_PUSH(job->arena, &files,
                  (DiscFile){.path = contents->files.items[i].name,
                             .source = contents->files.items[i].source});
    // The files keep the names that assets.h has for them, in capitals, as in "LEVEL-1.KAR".
    const DiscSettings settings = {.label = keys->label, .any_names = true};
    return disc_build_files(job, contents->subject, files.items, files.count, &settings, image);
}

const Medium ps2_medium = {.extensions = "iso", .only_by_manifest = true, .write = write_disc};

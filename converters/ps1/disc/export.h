// A disc back into files, and a project that builds the same image from them.
//
// The volume is first turned into the plan that its project file will describe. Each sector is then
// made again from what is extracted, and compared with the image. That both verifies it and finds
// the sectors that only a patch can bring back.
#ifndef KILN_PS1_DISC_EXPORT_H
#define KILN_PS1_DISC_EXPORT_H

#include "converters/ps1/disc/disc.h"
#include "converters/ps1/disc/volume.h"

// Goes on past damage, and leaves an error in the job for each file that it touches.
bool disc_export(const Volume *volume, const char *folder);

// The plan, with each entry forced to its LBA and each `source` counted from the folder.
// It is not laid out yet.
bool export_plan(const Volume *volume, Disc **disc);

// `name`, or one like it that no file in the root has in any letter case.
const char *export_free_name(Arena *arena, const Disc *disc, const char *name);

typedef struct {
    const Disc *disc;
    bool keeps_lbas;     // false if the disc could not be laid out as it was found
    DiscEntries fillers; // what lies between the extents, by LBA
    const char *license; // names in the folder, or NULL
    const char *patch;
} ExportedDisc;

KilnBytes export_project_text(Arena *arena, const ExportedDisc *exported);

#endif

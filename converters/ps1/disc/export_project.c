// Writes the project file of an exported disc. It forces LBAs only where the order of the elements
// cannot give them, so that a file can usually grow without running into the next.
#include "converters/ps1/disc/export.h"

#include <string.h>

#include "converters/ps1/disc/cue.h"

enum { TREE_INDENT = 3 };

typedef struct {
    Arena *arena;
    KilnWriter text;
    const Disc *disc;
    DiscAttributes defaults;
    bool forces_lbas;
    const DiscEntry *open; // the innermost <dir>, or the root
    int depth;
} Printer;

static void start_line(Printer *printer, int depth, const char *text) {
    write_format(&printer->text, "%*s%s", 2 * depth, "", text);
}

static void print_text(Printer *printer, const char *name, const char *value) {
    write_format(&printer->text, " %s=\"", name);
    write_xml_text(&printer->text, value);
    kiln_write_text(&printer->text, "\"");
}

static void print_number(Printer *printer, const char *name, long long value, long long usual) {
    if (value != usual)
        write_format(&printer->text, " %s=\"%lld\"", name, value);
}

static void print_flag(Printer *printer, const char *name, bool value, bool usual) {
    if (value != usual)
        print_text(printer, name, value ? "true" : "false");
}

static void print_attributes(Printer *printer, const DiscEntry *entry) {
    const DiscAttributes *given = &entry->attributes, *usual = &printer->defaults;
    const IsoDate date = iso_date_from_short(given->date);
    if (memcmp(given->date, usual->date, sizeof given->date) != 0)
        print_text(printer, "date", iso_date_text(printer->arena, &date));
    print_number(printer, "hidden", given->hidden, usual->hidden);
    print_number(printer, "xa_attrib", given->stream_attributes >> 8,
                 usual->stream_attributes >> 8);
    print_number(printer, "xa_perm", given->permissions, usual->permissions);
    print_number(printer, "xa_gid", given->group, usual->group);
    print_number(printer, "xa_uid", given->user, usual->user);
    print_number(printer, "order", given->order, usual->order);
    if (printer->forces_lbas && entry->kind != DISC_AUDIO_LINK)
        print_number(printer, "offs", entry->lba, 0);
}

// --- The tree --------------------------------------------------------------------------------

static bool lies_within(const DiscEntry *entry, const DiscEntry *directory) {
    while (entry && entry != directory)
        entry = entry->parent;
    return entry;
}

static void open_directory(Printer *printer, const DiscEntry *directory, bool first_time) {
    start_line(printer, printer->depth++, "<dir");
    print_text(printer, "name", directory->name);
    if (first_time)
        print_attributes(printer, directory);
    kiln_write_text(&printer->text, ">\n");
    printer->open = directory;
}

// Closes and reopens elements until the next one will be in `directory`.
static void move_to(Printer *printer, const DiscEntry *directory) {
    while (!lies_within(directory, printer->open)) {
        start_line(printer, --printer->depth, "</dir>\n");
        printer->open = printer->open->parent;
    }
    if (printer->open == directory)
        return;
    move_to(printer, directory->parent);
    open_directory(printer, directory, false);
}

static void print_entry(Printer *printer, const DiscEntry *entry) {
    move_to(printer, entry->parent ? entry->parent : printer->disc->entries.items[0]);
    if (entry->kind == DISC_DIRECTORY) {
        open_directory(printer, entry, true);
        return;
    }
    if (entry->kind == DISC_DUMMY) {
        start_line(printer, printer->depth, "<dummy");
        print_number(printer, "sectors", entry->sectors, 0);
        print_number(printer, "type", entry->last_submode, 0);
        print_flag(printer, "ecc_addr", entry->ecc_covers_address, false);
        print_number(printer, "offs", printer->forces_lbas ? entry->lba : 0, 0);
    } else {
        start_line(printer, printer->depth, "<file");
        print_text(printer, "name", entry->name);
        if (entry->kind == DISC_AUDIO_LINK) {
            write_format(&printer->text, " type=\"da\" trackid=\"%02zu\"",
                         entry->track + DISC_FIRST_AUDIO_TRACK);
        } else {
            print_text(printer, "source", entry->source);
            print_text(printer, "type", entry->kind == DISC_DATA ? "data" : "mixed");
        }
        print_attributes(printer, entry);
    }
    kiln_write_text(&printer->text, "/>\n");
}

// The disc's entries after the root, with the fillers in their places among them.
static DiscEntries merge_fillers(Arena *arena, const ExportedDisc *exported) {
    const DiscEntries *entries = &exported->disc->entries, *fillers = &exported->fillers;
    DiscEntries merged = {0};
    for (size_t i = 1, next = 0; i < entries->count; i++) {
        DiscEntry *entry = entries->items[i];
        for (; next < fillers->count && fillers->items[next]->lba < entry->lba; next++)
            LIST_PUSH(arena, &merged, fillers->items[next]);
        if (entry->kind != DISC_DUMMY)
            LIST_PUSH(arena, &merged, entry);
    }
    return merged;
}

static bool follow_each_other(const DiscEntry *root, const DiscEntries *rest) {
    uint32_t next = root->lba + root->sectors;
    for (size_t i = 0; i < rest->count; i++) {
        if (rest->items[i]->kind == DISC_AUDIO_LINK)
            continue;
        if (rest->items[i]->lba != next)
            return false;
        next += rest->items[i]->sectors;
    }
    return true;
}

static void print_tree(Printer *printer, const ExportedDisc *exported) {
    const DiscEntry *root = exported->disc->entries.items[0];
    const DiscEntries rest = merge_fillers(printer->arena, exported);
    printer->forces_lbas = exported->keeps_lbas && !follow_each_other(root, &rest);
    printer->open = root;
    printer->depth = TREE_INDENT;
    start_line(printer, 2, "<directory_tree");
    print_attributes(printer, root);
    kiln_write_text(&printer->text, ">\n");
    for (size_t i = 0; i < rest.count; i++)
        print_entry(printer, rest.items[i]);
    move_to(printer, root);
    start_line(printer, 2, "</directory_tree>\n");
}

// --- The tracks ------------------------------------------------------------------------------

static void print_file_element(Printer *printer, const char *start, const char *file) {
    if (!file)
        return;
    start_line(printer, 2, start);
    print_text(printer, "file", file);
    kiln_write_text(&printer->text, "/>\n");
}

static void print_data_track(Printer *printer, const ExportedDisc *exported) {
    const Disc *disc = exported->disc;
    start_line(printer, 1, "<track type=\"data\"");
    print_flag(printer, "xa_edc", !disc->no_form2_edc, true);
    print_flag(printer, "new_type", disc->new_type, false);
    print_flag(printer, "ps2", disc->ps2, false);
    print_flag(printer, "check_boot", !disc->no_boot_check, true);
    kiln_write_text(&printer->text, ">\n");
    start_line(printer, 2, "<identifiers");
    for (size_t i = 0; i < DISC_IDENTIFIER_COUNT; i++)
        if (*disc->identifiers[i] || i == DISC_SYSTEM || i == DISC_APPLICATION)
            print_text(printer, disc_fields[i].name, disc->identifiers[i]);
    print_text(printer, "creation_date", iso_date_text(printer->arena, &disc->created));
    if (!is_all_zeros((const uint8_t *)&disc->modified, sizeof disc->modified))
        print_text(printer, "modification_date", iso_date_text(printer->arena, &disc->modified));
    kiln_write_text(&printer->text, "/>\n");
    print_file_element(printer, "<license", exported->license);
    print_file_element(printer, "<patch", exported->patch);
    print_tree(printer, exported);
    start_line(printer, 1, "</track>\n");
}

static bool is_linked(const Disc *disc, size_t track) {
    for (size_t i = 0; i < disc->entries.count; i++)
        if (disc->entries.items[i]->kind == DISC_AUDIO_LINK &&
            disc->entries.items[i]->track == track)
            return true;
    return false;
}

static void print_audio_track(Printer *printer, size_t index) {
    const DiscTrack *track = &printer->disc->tracks.items[index];
    start_line(printer, 1, "<track type=\"audio\"");
    // mkpsxiso refuses an id that no file uses.
    if (is_linked(printer->disc, index))
        write_format(&printer->text, " trackid=\"%02zu\"", index + DISC_FIRST_AUDIO_TRACK);
    print_text(printer, "source", track->source);
    if (track->gap == DISC_GAP_SECTORS)
        kiln_write_text(&printer->text, "/>\n");
    else
        write_format(&printer->text, "><pregap duration=\"%s\"/></track>\n",
                     cue_time(track->gap).text);
}

KilnBytes export_project_text(Arena *arena, const ExportedDisc *exported) {
    const Disc *disc = exported->disc;
    Printer printer = {.arena = arena,
                       .text = arena_writer(arena),
                       .disc = disc,
                       .defaults = disc_usual_attributes(disc)};
    kiln_write_text(&printer.text,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<iso_project image_name=\"rebuilt.bin\" cue_sheet=\"rebuilt.cue\"");
    print_flag(&printer, "no_xa", disc->no_xa, false);
    print_flag(&printer, "any_names", disc->any_names, false);
    print_number(&printer, "minutes", disc->minutes, DISC_USUAL_MINUTES);
    kiln_write_text(&printer.text, ">\n");
    print_data_track(&printer, exported);
    for (size_t i = 0; i < disc->tracks.count; i++)
        print_audio_track(&printer, i);
    kiln_write_text(&printer.text, "</iso_project>\n");
    return kiln_written(&printer.text);
}

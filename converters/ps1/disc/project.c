// mkpsxiso's project files.
#include <string.h>

#include "converters/base/path.h"
#include "converters/ps1/disc/cue.h"
#include "converters/ps1/disc/loose_xml.h"
#include "converters/ps1/disc/sources.h"
#include "converters/ps1/disc/write.h"

#define ENTRY_ATTRIBUTES "gmt_offs date hidden h_flag xa_attrib xa_perm xa_gid xa_uid order offs"
#define TREE_ELEMENTS "file dir dummy"

// A "da" file, until the tracks are known.
typedef struct {
    DiscEntry *entry;
    const xmlNode *element;
    unsigned level;
} AudioLink;

typedef struct {
    Job *job;
    const char *path, *folder;
    Disc *disc;
    DiscAttributes defaults;
    const char *source_folder;
    LIST(AudioLink) links;
    Map track_ids;
} Project;

#define fail_in(project, element, ...)                                                             \
    job_fail_at((project)->job, (project)->path, xml_line(element), __VA_ARGS__)

// --- Values ----------------------------------------------------------------------------------

static bool refuse_variable(const Project *project, unsigned line, const char *text) {
    const char *variable = text ? strstr(text, "${") : NULL;
    if (!variable)
        return true;
    const size_t length = strcspn(variable, "}\n");
    return job_fail_at(project->job, project->path, line,
                       "%.*s} has not been filled in; have CMake configure this file, or write the "
                       "value in its place",
                       (int)KILN_MIN(length, 80), variable);
}

// libxml2 gives a text the line on which it ends.
static unsigned line_in_text(const xmlNode *text, const char *at) {
    unsigned line = xml_line(text);
    for (; at && *at; at++)
        line -= *at == '\n' && line > 1;
    return line;
}

// Text means nothing in a project, but a tag that has lost its "<" would leave a file off the disc.
static bool check_text(const Project *project, const xmlNode *node) {
    const char *text = (const char *)node->content, *tag = strstr(text, "=\"");
    if (!tag)
        tag = strstr(text, "/>");
    return refuse_variable(project, line_in_text(node, strstr(text, "${")), text) &&
           (!tag || job_fail_at(project->job, project->path, line_in_text(node, tag),
                                "this looks like an element, but does not start with \"<\""));
}

static bool refuse_leftovers(const Project *project, const xmlNode *element) {
    for (const xmlAttr *at = element->properties; at; at = at->next)
        if (!refuse_variable(project, xml_line(element),
                             xml_attribute(element, (const char *)at->name)))
            return false;
    for (const xmlNode *at = element->children; at; at = at->next)
        if ((at->type == XML_ELEMENT_NODE && !refuse_leftovers(project, at)) ||
            (at->type == XML_TEXT_NODE && !check_text(project, at)))
            return false;
    return true;
}

static bool only(const Project *project, const xmlNode *element, const char *attributes,
                 const char *children) {
    return xml_only(project->job, project->path, element, attributes, children);
}

static bool read_integer(const Project *project, const xmlNode *element, const char *name,
                         int64_t low, int64_t high, int64_t *value) {
    return xml_integer(project->job, project->path, element, name, low, high, value);
}

// An absent attribute leaves `*flag`.
static bool read_flag(const Project *project, const xmlNode *element, const char *name,
                      bool *flag) {
    const char *text = xml_attribute(element, name);
    if (text && !text_in_list(text, "true false 1 0"))
        return fail_in(project, element, "%s must be true or false, not \"%s\"", name, text);
    if (text)
        *flag = text_in_list(text, "true 1");
    return true;
}

static bool read_date(const Project *project, const xmlNode *element, const char *name,
                      IsoDate *date) {
    const char *text = xml_attribute(element, name);
    return !text || !*text || iso_date_parse(text, date) ||
           fail_in(project, element, "%s must be written like 1998041412583300+36, not \"%s\"",
                   name, text);
}

static bool find_source(const Project *project, const xmlNode *element, const char *written,
                        const char **source) {
    if (!written || !*written)
        return fail_in(project, element, "<%s> names no file", xml_name(element));
    *source = input_find(project->job, project->folder, written);
    return *source ||
           fail_in(project, element,
                   "there is no file \"%s\"; paths count from the project's folder", written);
}

// The child called `name`, or NULL. Fails if there are two.
static bool find_child(const Project *project, const xmlNode *parent, const char *name,
                       const xmlNode **child) {
    *child = NULL;
    for (const xmlNode *at = xml_first(parent); at; at = xml_next(at)) {
        if (xml_is(at, name) && *child)
            return fail_in(project, at, "<%s> may hold only one <%s>", xml_name(parent), name);
        if (xml_is(at, name))
            *child = at;
    }
    return true;
}

static bool read_attributes(const Project *project, const xmlNode *element,
                            DiscAttributes *attributes) {
    const DiscAttributes given = project->defaults;
    IsoDate date = iso_date_from_short(given.date);
    int64_t zone = date.zone, hidden = given.hidden, stream = given.stream_attributes >> 8,
            permissions = given.permissions, group = given.group, user = given.user,
            order = given.order, lba = 0;
    if (!read_integer(project, element, "gmt_offs", INT8_MIN, INT8_MAX, &zone) ||
        !read_integer(project, element, "h_flag", 0, 3, &hidden) ||
        !read_integer(project, element, "hidden", 0, 3, &hidden) ||
        !read_integer(project, element, "xa_attrib", 0, UINT8_MAX, &stream) ||
        !read_integer(project, element, "xa_perm", 0, UINT16_MAX, &permissions) ||
        !read_integer(project, element, "xa_gid", 0, UINT16_MAX, &group) ||
        !read_integer(project, element, "xa_uid", 0, UINT16_MAX, &user) ||
        !read_integer(project, element, "order", INT32_MIN, INT32_MAX, &order) ||
        !read_integer(project, element, "offs", 0, DISC_MOST_SECTORS, &lba))
        return false;
    if (zone != date.zone)
        date = iso_date_in_zone(&date, (int)zone);
    if (!read_date(project, element, "date", &date))
        return false;
    *attributes = (DiscAttributes){
        .hidden = (uint8_t)hidden,
        .stream_attributes = stream == UINT8_MAX ? DISC_STREAM_ATTRIBUTES : (uint16_t)(stream << 8),
        .permissions = (uint16_t)permissions,
        .group = (uint16_t)group,
        .user = (uint16_t)user,
        .order = (int)order,
        .forced_lba = (uint32_t)lba};
    iso_date_put_short(attributes->date, &date);
    return true;
}

// --- The tree --------------------------------------------------------------------------------

// Either of the name and the source may be left out.
static const char *name_of(const Project *project, const xmlNode *element) {
    const char *name = xml_attribute(element, "name"), *source = xml_attribute(element, "source");
    if (name)
        return name;
    return source ? path_name(path_normalise(project->job->arena, source)) : "";
}

// mkpsxiso 2.20 ignores srcdir, so a file beside the project wins.
static const char *implied_source(const Project *project, const char *name) {
    if (!project->source_folder || input_find(project->job, project->folder, name))
        return name;
    return path_join(project->job->arena, project->source_folder, name);
}

static bool read_file(Project *project, const xmlNode *element, DiscEntry *parent, unsigned level) {
    Job *job = project->job;
    const char *type = xml_attribute(element, "type"), *name = name_of(project, element);
    if (!only(project, element, "name source type trackid " ENTRY_ATTRIBUTES, ""))
        return false;
    if (type && !text_in_list(type, "data mixed xa str da"))
        return fail_in(project, element, "a file's type is data, mixed or da, not \"%s\"", type);
    const bool is_link = type && text_in_list(type, "da");
    const char *written = xml_attribute(element, "source"), *source = NULL;
    if (is_link && xml_attribute(element, "trackid")) {
        if (written)
            return fail_in(project, element, "a da file takes a trackid or a source, not both");
    } else if (!find_source(project, element, written ? written : implied_source(project, name),
                            &source)) {
        return false;
    }
    DiscEntry *entry = disc_add(job, project->disc, parent, is_link ? DISC_AUDIO_LINK : DISC_DATA,
                                name, source, xml_line(element));
    if (!entry || !read_attributes(project, element, &entry->attributes))
        return false;
    if (is_link) {
        LIST_PUSH(job->arena, &project->links, (AudioLink){entry, element, level});
        return true;
    }
    return type && !text_in_list(type, "data") ? disc_measure_stream(job, entry, true)
                                               : disc_measure_file(job, entry);
}

static bool read_dummy(const Project *project, const xmlNode *element) {
    int64_t sectors = 0, submode = 0, lba = 0;
    bool covers_address = false;
    if (!only(project, element, "sectors type ecc_addr offs", "") ||
        !read_integer(project, element, "sectors", 0, INT32_MAX, &sectors) ||
        !read_integer(project, element, "type", 0, UINT8_MAX, &submode) ||
        !read_integer(project, element, "offs", 0, DISC_MOST_SECTORS, &lba) ||
        !read_flag(project, element, "ecc_addr", &covers_address))
        return false;
    DiscEntry *dummy =
        disc_add_dummy(project->job->arena, project->disc, (uint32_t)sectors, (uint8_t)submode);
    dummy->line = xml_line(element);
    dummy->attributes.forced_lba = (uint32_t)lba;
    dummy->ecc_covers_address = covers_address;
    return true;
}

static bool read_children(Project *project, const xmlNode *element, DiscEntry *directory,
                          unsigned level);

// A directory may be opened again, to put more of its files later on the disc.
static bool read_directory(Project *project, const xmlNode *element, DiscEntry *parent,
                           unsigned level) {
    if (!only(project, element, "name source srcdir " ENTRY_ATTRIBUTES, TREE_ELEMENTS))
        return false;
    const size_t known = project->disc->entries.count;
    DiscEntry *directory = disc_add(project->job, project->disc, parent, DISC_DIRECTORY,
                                    name_of(project, element), NULL, xml_line(element));
    return directory &&
           (directory->number < known ||
            read_attributes(project, element, &directory->attributes)) &&
           read_children(project, element, directory, level + 1);
}

static bool read_children(Project *project, const xmlNode *element, DiscEntry *directory,
                          unsigned level) {
    // In older projects, files with no source are in the nearest srcdir.
    const char *outer = project->source_folder, *inner = xml_attribute(element, "srcdir");
    project->source_folder = inner ? inner : outer;
    for (const xmlNode *at = xml_first(element); at; at = xml_next(at))
        if ((xml_is(at, "file") && !read_file(project, at, directory, level)) ||
            (xml_is(at, "dir") && !read_directory(project, at, directory, level)) ||
            (xml_is(at, "dummy") && !read_dummy(project, at)))
            return false;
    project->source_folder = outer;
    return true;
}

// --- Tracks ----------------------------------------------------------------------------------

static bool read_identifier_texts(const Project *project, const xmlNode *element) {
    Disc *disc = project->disc;
    if (!only(project, element,
              "system volume volume_set publisher data_preparer application copyright "
              "abstract_file bibliographic_file creation_date modification_date id_file",
              ""))
        return false;
    for (DiscIdentifier i = 0; i < DISC_IDENTIFIER_COUNT; i++) {
        const char *given = xml_attribute(element, disc_fields[i].name);
        if (!given)
            continue;
        if (strlen(given) > disc_fields[i].size)
            job_say(project->job, KILN_WARNING, project->path, xml_line(element),
                    "%s is cut to the %zu bytes that a disc holds", disc_fields[i].name,
                    disc_fields[i].size);
        disc_set_identifier(project->job->arena, disc, i, given);
    }
    return read_date(project, element, "creation_date", &disc->created) &&
           read_date(project, element, "modification_date", &disc->modified);
}

static bool read_identifiers(const Project *project, const xmlNode *element) {
    if (!read_identifier_texts(project, element))
        return false;
    const char *written = xml_attribute(element, "id_file");
    Project other = *project;
    const xmlNode *root;
    return !written || (find_source(project, element, written, &other.path) &&
                        loose_xml_read(project->job, other.path, &root) &&
                        refuse_leftovers(&other, root) && read_identifier_texts(&other, root));
}

// An element such as <license file="..."/>. Leaves `*source` NULL if there is none.
static bool read_file_element(const Project *project, const xmlNode *track, const char *name,
                              const char **source) {
    const xmlNode *element;
    *source = NULL;
    return find_child(project, track, name, &element) &&
           (!element || (only(project, element, "file", "") &&
                         find_source(project, element, xml_attribute(element, "file"), source)));
}

static bool read_data_track(Project *project, const xmlNode *track) {
    Disc *disc = project->disc;
    const xmlNode *identifiers, *defaults, *tree;
    const char *license;
    bool xa_edc = true, check_boot = true;
    if (!only(project, track, "type xa_edc new_type cdvd_style ps2 check_boot",
              "identifiers license patch default_attributes directory_tree") ||
        !read_flag(project, track, "xa_edc", &xa_edc) ||
        !read_flag(project, track, "new_type", &disc->new_type) ||
        !read_flag(project, track, "cdvd_style", &disc->new_type) ||
        !read_flag(project, track, "ps2", &disc->ps2) ||
        !read_flag(project, track, "check_boot", &check_boot) ||
        !find_child(project, track, "identifiers", &identifiers) ||
        !find_child(project, track, "default_attributes", &defaults) ||
        !find_child(project, track, "directory_tree", &tree) ||
        (identifiers && !read_identifiers(project, identifiers)) ||
        !read_file_element(project, track, "patch", &disc->patch) ||
        !read_file_element(project, track, "license", &license) ||
        (license && !disc_load_license(project->job, disc, license)))
        return false;
    if (!tree)
        return fail_in(project, track, "the data track has no <directory_tree>");
    disc->no_form2_edc = !xa_edc;
    disc->no_boot_check = !check_boot;
    disc->new_type |= disc->ps2;
    project->defaults = disc_usual_attributes(disc);
    if (defaults && (!only(project, defaults, ENTRY_ATTRIBUTES, "") ||
                     !read_attributes(project, defaults, &project->defaults)))
        return false;
    DiscEntry *root = disc->entries.items[0];
    root->line = xml_line(tree);
    return only(project, tree, "srcdir " ENTRY_ATTRIBUTES, TREE_ELEMENTS) &&
           read_attributes(project, tree, &root->attributes) &&
           read_children(project, tree, root, 1);
}

static bool read_audio_track(Project *project, const xmlNode *track) {
    const xmlNode *pregap;
    const char *source;
    if (!only(project, track, "type source trackid", "pregap") ||
        !find_child(project, track, "pregap", &pregap) ||
        (pregap && !only(project, pregap, "duration", "")) ||
        !find_source(project, track, xml_attribute(track, "source"), &source))
        return false;
    uint32_t gap = DISC_GAP_SECTORS;
    const char *duration = pregap ? xml_attribute(pregap, "duration") : NULL;
    if (duration && !cue_parse_time(duration, &gap))
        return fail_in(project, pregap, "a duration is written mm:ss:ff, not \"%s\"", duration);
    const char *id = xml_attribute(track, "trackid");
    if (id && !map_add(project->job->arena, &project->track_ids, text_bytes(id),
                       project->disc->tracks.count))
        return fail_in(project, track, "an earlier track has the trackid \"%s\" too", id);
    return disc_add_track(project->job, project->disc, source, gap);
}

// A da file with a source of its own makes a track. These come first, the shallowest first.
static bool add_implied_tracks(const Project *project) {
    for (unsigned level = 1; level <= KILN_ISO_LEVEL_LIMIT; level++) {
        for (size_t i = 0; i < project->links.count; i++) {
            DiscEntry *link = project->links.items[i].entry;
            if (project->links.items[i].level != level || !link->source)
                continue;
            link->track = project->disc->tracks.count;
            if (!disc_add_track(project->job, project->disc, link->source, DISC_GAP_SECTORS))
                return false;
        }
    }
    return true;
}

static bool resolve_links(const Project *project) {
    for (size_t i = 0; i < project->links.count; i++) {
        const AudioLink *link = &project->links.items[i];
        if (link->entry->source)
            continue;
        const char *id = xml_attribute(link->element, "trackid");
        const size_t *track = map_find(&project->track_ids, text_bytes(id));
        if (!track)
            return fail_in(project, link->element, "no audio track has the trackid \"%s\"", id);
        link->entry->track = *track;
    }
    return true;
}

static bool read_tracks(Project *project, const xmlNode *root) {
    if (!xml_first(root))
        return fail_in(project, root, "<iso_project> has no <track>");
    for (const xmlNode *track = xml_first(root); track; track = xml_next(track)) {
        const bool first = track == xml_first(root);
        const char *type = xml_attribute(track, "type"), *expected = first ? "data" : "audio";
        if (!type || !text_same_any_case(type, expected))
            return fail_in(project, track,
                           "this track needs type=\"%s\": a disc has one data track, then audio",
                           expected);
        if (first ? !read_data_track(project, track) || !add_implied_tracks(project)
                  : !read_audio_track(project, track))
            return false;
    }
    return resolve_links(project);
}

// --- The whole -------------------------------------------------------------------------------

// A project may describe any disc, so only a missing program is an error.
static bool prepare_boot(Job *job, Disc *disc) {
    const char *path;
    if (!disc_find_boot_path(job, disc, false, &path))
        return false;
    if (!path)
        return true;
    DiscEntry *program = disc_find(disc, path);
    if (!program || program->kind != DISC_DATA || program->attributes.hidden & DISC_UNLISTED)
        return disc_fail_without_program(job, disc, path);
    return disc_prepare_program(job, program, false);
}

static bool build_disc(Job *job, const char *path, const xmlNode *root, DiscSettings settings,
                       const char *image) {
    Arena *arena = job->arena;
    Project project = {.job = job, .path = path, .folder = path_directory(arena, path)};
    if (!xml_is(root, "iso_project"))
        return fail_in(&project, root, "<%s> is not <iso_project>", xml_name(root));
    IsoDate created;
    if (!iso_date_default(job, &created))
        return false;
    Disc *disc = project.disc = disc_new(arena, path, &created);
    int64_t minutes = disc->minutes;
    if (!refuse_leftovers(&project, root) ||
        !only(&project, root, "image_name cue_sheet split no_xa any_names minutes", "track") ||
        !read_flag(&project, root, "split", &disc->split) ||
        !read_flag(&project, root, "no_xa", &disc->no_xa) ||
        !read_flag(&project, root, "any_names", &disc->any_names) ||
        !read_integer(&project, root, "minutes", 1, DISC_MOST_MINUTES, &minutes))
        return false;
    disc->minutes = (unsigned)minutes;
    disc->is_project = true;
    disc->any_names |= settings.any_names;
    if (!image) {
        const char *name = xml_attribute(root, "image_name"),
                   *cue = xml_attribute(root, "cue_sheet");
        image = name && *name ? path_normalise(arena, name)
                              : path_with_extension(arena, path_name(path), "bin");
        if (cue && *cue && !settings.cue)
            settings.cue = path_normalise(arena, cue);
    }
    return read_tracks(&project, root) && (disc->no_boot_check || prepare_boot(job, disc)) &&
           disc_write(job, disc, &settings, image);
}

bool disc_build_project(Job *job, const char *project, const DiscSettings *settings,
                        const char *image) {
    if (settings->executable)
        return job_misuse(job, "--exe is for a folder; a project file names its own program");
    const xmlNode *root;
    if (!loose_xml_read(job, project, &root))
        return false;
    const bool has_lists = settings->listing || settings->header || settings->bare_header;
    if (xml_next(root) && (image || settings->cue || has_lists))
        return job_fail_at(job, project, xml_line(xml_next(root)),
                           "this second disc would have the first one's outputs; leave out -o, "
                           "--cue, --listing and --header, and give each an image_name");
    for (; root; root = xml_next(root))
        if (!build_disc(job, project, root, *settings, image))
            return false;
    return true;
}

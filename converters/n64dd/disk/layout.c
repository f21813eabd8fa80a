// Reads a disk's layout from XML. kiln-dd(1) describes the elements.
#include <string.h>

#include "converters/base/path.h"
#include "converters/base/xml.h"
#include "converters/n64dd/disk/plan.h"

// Room for a long line on each entry that a directory can have.
enum { LARGEST_LAYOUT = 256 * KILN_DD_MOST_ENTRIES };

typedef struct {
    Job *job;
    const char *path;
    const Exclusions *exclusions;
} Layout;

// Sets `path` to NULL if the element has no source and needs none.
static bool find_source(const Layout *layout, const xmlNode *element, bool needed,
                        const char **path) {
    Job *job = layout->job;
    const char *written = xml_attribute(element, "source");
    *path = NULL;
    if (!written)
        return !needed || job_fail_at(job, layout->path, xml_line(element), "<%s> needs a source",
                                      xml_name(element));
    const char *directory = path_directory(job->arena, layout->path);
    *path = input_find(job, *directory ? directory : ".", written);
    return *path ||
           job_fail_at(job, layout->path, xml_line(element), "cannot find \"%s\"", written);
}

static bool read_item(const Layout *layout, const xmlNode *element, bool needs_source,
                      DdItem *item) {
    Job *job = layout->job;
    int64_t lba = DD_ANY;
    *item = (DdItem){.line = xml_line(element)};
    if (!find_source(layout, element, needs_source, &item->path) ||
        !xml_integer(job, layout->path, element, "lba", 0, KILN_DD_END_LBA - 1, &lba))
        return false;
    item->lba = (int)lba;
    const char *name = xml_attribute(element, "name");
    if (!name && !item->path)
        return job_fail_at(job, layout->path, item->line, "<%s> needs a name", xml_name(element));
    item->name = name ? path_normalise(job->arena, name)
                      : path_name(path_normalise(job->arena, xml_attribute(element, "source")));
    return true;
}

static bool read_files(const Layout *layout, const xmlNode *element, const char *file_attributes,
                       DdItems *items) {
    Job *job = layout->job;
    const bool is_file = xml_is(element, "file");
    DdItem item;
    if (!xml_only(job, layout->path, element, is_file ? file_attributes : "source name", "") ||
        !read_item(layout, element, true, &item))
        return false;
    if (!is_file)
        return dd_add_folder(job, items, xml_attribute(element, "name") ? item.name : "", item.path,
                             layout->exclusions);
    LIST_PUSH(job->arena, items, item);
    return dd_check_count(job, layout->path, items);
}

static bool read_slot(const Layout *layout, const xmlNode *element, DdPlan *plan) {
    Job *job = layout->job;
    const char *checksum = xml_attribute(element, "checksum");
    const bool classic = checksum && text_same_any_case(checksum, "classic");
    if (checksum && !text_in_list(checksum, "crc32 classic"))
        return job_fail_at(job, layout->path, xml_line(element),
                           "a checksum is crc32 or classic, not \"%s\"", checksum);
    int64_t size = 0;
    int64_t copies = classic ? 1 : 2;
    DdItem slot;
    if (!xml_only(job, layout->path, element, "name size copies checksum lba source", "") ||
        !xml_integer(job, layout->path, element, "size", 1, INT32_MAX, &size) ||
        !xml_integer(job, layout->path, element, "copies", 1, 2, &copies) ||
        !read_item(layout, element, false, &slot))
        return false;
    slot.size = (uint32_t)size;
    slot.copies = (unsigned)copies;
    slot.checksum = classic ? KILN_DD_CLASSIC : KILN_DD_CRC32;
    LIST_PUSH(job->arena, &plan->items, slot);
    return dd_check_count(job, layout->path, &plan->items);
}

static bool fail_repeated(const Layout *layout, const xmlNode *element) {
    return job_fail_at(layout->job, layout->path, xml_line(element), "a disk has only one <%s>",
                       xml_name(element));
}

static bool read_boot(const Layout *layout, const xmlNode *element, DdPlan *plan) {
    Job *job = layout->job;
    int64_t address = 0;
    int64_t room = plan->boot_room;
    for (const xmlNode *at = xml_next(element); at; at = xml_next(at))
        if (xml_is(at, "boot"))
            return fail_repeated(layout, at);
    if (!xml_only(job, layout->path, element, "source address room", "") ||
        !xml_integer(job, layout->path, element, "address", 1, UINT32_MAX, &address) ||
        !xml_integer(job, layout->path, element, "room", 1, KILN_DD_MEMORY_BYTES, &room))
        return false;
    plan->load_address = (uint32_t)address;
    plan->boot_room = (uint32_t)room;
    return find_source(layout, element, !xml_attribute(element, "room"), &plan->boot);
}

static bool read_volume(const Layout *layout, const xmlNode *element, DdPlan *plan) {
    if (plan->mfs.name)
        return fail_repeated(layout, element);
    if (!xml_only(layout->job, layout->path, element, "name", "file folder"))
        return false;
    const char *name = xml_attribute(element, "name");
    plan->mfs.name = name ? name : "";
    for (const xmlNode *at = xml_first(element); at; at = xml_next(at))
        if (!read_files(layout, at, "source name", &plan->mfs.files))
            return false;
    return true;
}

static bool read_date(const Layout *layout, const xmlNode *root, KilnDdTime *time) {
    const char *text = xml_attribute(root, "date");
    return !text || dd_parse_time(text, time) ||
           job_fail_at(layout->job, layout->path, xml_line(root),
                       "the date \"%s\" must be like 1999-12-11 or 1999-12-11 09:30:00, in the "
                       "years %d to %d",
                       text, KILN_DD_FIRST_YEAR, KILN_DD_LAST_YEAR);
}

static bool read_disk(const Layout *layout, const xmlNode *root, DdPlan *plan) {
    Job *job = layout->job;
    const char *path = layout->path;
    int64_t type = plan->type;
    int64_t version = 0;
    int64_t number = 0;
    if (!xml_is(root, "disk"))
        return job_fail_at(job, path, xml_line(root),
                           "starts with <%s>, where a 64DD layout starts with <disk>",
                           xml_name(root));
    if (!xml_only(job, path, root, "type region game company version number date",
                  "boot file folder slot mfs") ||
        !xml_integer(job, path, root, "type", 0, KILN_DD_TYPES - 1, &type) ||
        !xml_integer(job, path, root, "version", 0, UINT8_MAX, &version) ||
        !xml_integer(job, path, root, "number", 0, UINT8_MAX, &number) ||
        !read_date(layout, root, &plan->time))
        return false;
    plan->type = (int)type;
    plan->version = (uint8_t)version;
    plan->disk_number = (uint8_t)number;
    plan->game = xml_attribute(root, "game");
    plan->company = xml_attribute(root, "company");
    const char *region = xml_attribute(root, "region");
    plan->region = region ? dd_region_named(region) : DD_REGION_UNSTATED;
    return !region || plan->region ||
           job_fail_at(job, path, xml_line(root),
                       "a region is japan, usa or development, not \"%s\"", region);
}

// Text means nothing in a layout, but an element that has lost its "<" would be left off the disk.
static bool refuse_text(const Layout *layout, const xmlNode *element) {
    for (const xmlNode *at = element->children; at; at = at->next) {
        if (at->type == XML_ELEMENT_NODE && !refuse_text(layout, at))
            return false;
        if (at->type == XML_TEXT_NODE && !xmlIsBlankNode(at))
            return job_fail_at(layout->job, layout->path, xml_line(element),
                               "<%s> holds the text \"%.40s\", where only elements belong",
                               xml_name(element),
                               text_trimmed(layout->job->arena, (const char *)at->content));
    }
    return true;
}

static bool read_element(const Layout *layout, const xmlNode *element, DdPlan *plan) {
    if (xml_is(element, "boot"))
        return read_boot(layout, element, plan);
    if (xml_is(element, "slot"))
        return read_slot(layout, element, plan);
    if (xml_is(element, "mfs"))
        return read_volume(layout, element, plan);
    return read_files(layout, element, "source name lba", &plan->items);
}

bool dd_read_layout(Job *job, const char *path, const Exclusions *exclusions, DdPlan *plan) {
    const Layout layout = {.job = job, .path = path, .exclusions = exclusions};
    const xmlNode *root;
    if (input_examine(job, path).size > LARGEST_LAYOUT)
        return job_fail(job, path,
                        "is larger than %s, the most for a layout; name folders, not each file",
                        text_size(job->arena, LARGEST_LAYOUT));
    if (!xml_read(job, path, &root) || !read_disk(&layout, root, plan) ||
        !refuse_text(&layout, root))
        return false;
    for (const xmlNode *at = xml_first(root); at; at = xml_next(at))
        if (!read_element(&layout, at, plan))
            return false;
    return true;
}

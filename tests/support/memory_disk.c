#include "tests/support/memory_disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"

typedef struct {
    const char *path; // with no links in it, and "" for the root; NULL once it is removed
    FileKind kind;
    const char *link; // its target, if it is one
    KilnWriter bytes;
    int64_t changed_ns;
    uint64_t signature;
    size_t bytes_read;
} Node;

// A global, because a FolderHost's calls have no other way to it. A handle is a node's index.
static struct {
    Arena *arena;
    LIST(Node) nodes;
    Map by_path; // the newest node that had it
    int64_t now_ns;
    size_t changes_left;
    bool keeps_signatures;
} disk;

static int64_t now_ns(void) {
    return disk.now_ns += 7; // never a round number, which would suggest a coarse clock
}

static Node *node_at(const char *real) {
    const size_t *index = map_find(&disk.by_path, text_bytes(real));
    Node *node = index ? &disk.nodes.items[*index] : NULL;
    return node && node->path && strcmp(node->path, real) == 0 ? node : NULL;
}

static const char *resolve(Arena *arena, const char *path, bool follow_last) {
    const char *real = "";
    for (char *rest = text_copy(arena, path); rest;) {
        const char *part = text_cut(&rest, "/");
        real = path_normalise(arena, path_join(arena, real, part));
        const Node *node = node_at(real);
        if (node && node->link && (rest || follow_last))
            real = resolve(arena, node->link, true);
    }
    return real;
}

static const char *real_path(Arena *arena, const char *path) {
    return text_format(arena, "/%s", resolve(arena, path, true));
}

static Node *find(const char *path, bool follow_last) {
    Arena arena = {0};
    Node *node = node_at(resolve(&arena, path, follow_last));
    arena_free(&arena);
    return node;
}

static void touch_parent(const char *real) {
    node_at(path_directory(disk.arena, real))->changed_ns = now_ns();
}

static void name_node(Node *node, const char *real) {
    const size_t index = (size_t)(node - disk.nodes.items);
    node->path = real;
    node->changed_ns = now_ns();
    if (!map_add(disk.arena, &disk.by_path, text_bytes(real), index))
        *map_find(&disk.by_path, text_bytes(real)) = index;
    touch_parent(real);
}

static int check_parent(const char *real) {
    const char *parent = path_directory(disk.arena, real);
    const Node *node = node_at(parent);
    if (node)
        return node->kind == FILE_DIRECTORY ? 0 : ENOTDIR;
    return check_parent(parent) == ENOTDIR ? ENOTDIR : ENOENT;
}

static int create(const char *real, Node node) {
    const int error = node_at(real) ? EEXIST : check_parent(real);
    if (error)
        return error;
    node.bytes = arena_writer(disk.arena);
    LIST_PUSH(disk.arena, &disk.nodes, node);
    name_node(&disk.nodes.items[disk.nodes.count - 1], real);
    return 0;
}

static void list_names(Arena *arena, const Node *folder, Texts *names) {
    const size_t length = strlen(folder->path);
    for (size_t i = 1; i < disk.nodes.count; i++) {
        const char *path = disk.nodes.items[i].path;
        if (path && text_starts_with(path, folder->path) &&
            path_name(path) == path + length + (length > 0))
            LIST_PUSH(arena, names, path_name(path));
    }
}

// --- Reading

static FileInfo examine(Job *job, const char *path) {
    (void)job;
    const Node *node = find(path, true);
    if (!node)
        return (FileInfo){0};
    return (FileInfo){.kind = node->kind,
                      .size = node->bytes.size,
                      .inode = (uint64_t)(node - disk.nodes.items),
                      .changed_ns = node->changed_ns};
}

static int list(Job *job, const char *directory, Texts *names) {
    const Node *node = find(directory, true);
    if (!node || node->kind != FILE_DIRECTORY)
        return ENOENT;
    list_names(job->arena, node, names);
    return 0;
}

static int open_input(Job *job, const char *path, int *handle, FileInfo *info) {
    *info = examine(job, path);
    *handle = info->kind == FILE_ABSENT ? -1 : (int)info->inode;
    return info->kind == FILE_ABSENT ? ENOENT : 0;
}

static int read_input(Job *job, int handle, uint64_t offset, void *buffer, size_t size,
                      size_t *count) {
    (void)job;
    *count = 0;
    if (handle < 0)
        return EBADF;
    Node *node = &disk.nodes.items[handle];
    if (offset < node->bytes.size) {
        *count = KILN_MIN(size, node->bytes.size - (size_t)offset);
        memcpy(buffer, node->bytes.data + offset, *count);
    }
    node->bytes_read += *count;
    return 0;
}

static void close_input(int handle) {
    (void)handle;
}

static uint64_t signature(const char *path) {
    const Node *node = find(path, true);
    return node ? node->signature : NO_SIGNATURE;
}

static FileInfo examine_program(void) {
    return (FileInfo){.kind = FILE_REGULAR};
}

// --- Changing

static bool is_alive(void) {
    if (!disk.changes_left)
        return false;
    disk.changes_left -= disk.changes_left != DISK_NO_KILL;
    return true;
}

static int open_store(const char *path, bool afresh, int *handle) {
    if (!is_alive())
        return EIO;
    const char *real = resolve(disk.arena, path, true);
    const int error = node_at(real) ? 0 : create(real, (Node){.kind = FILE_REGULAR});
    if (error)
        return error;
    Node *node = node_at(real);
    node->bytes.size = afresh ? 0 : node->bytes.size;
    *handle = (int)(node - disk.nodes.items);
    return 0;
}

static int write_at(int handle, uint64_t offset, KilnBytes bytes) {
    if (!is_alive())
        return EIO;
    Node *node = &disk.nodes.items[handle];
    const size_t size = disk.changes_left ? bytes.size : bytes.size / 2;
    if (offset + size > node->bytes.size)
        kiln_write_fill(&node->bytes, 0, (size_t)offset + size - node->bytes.size);
    if (size)
        memcpy(node->bytes.data + offset, bytes.data, size);
    node->changed_ns = now_ns();
    return 0;
}

static int do_nothing(int handle) {
    (void)handle;
    return 0;
}

static int make_directory(const char *path) {
    const char *real = resolve(disk.arena, path, false);
    return is_alive() ? create(real, (Node){.kind = FILE_DIRECTORY}) : EIO;
}

static void unlink_node(Node *node) {
    touch_parent(node->path);
    node->path = NULL;
}

static int rename_file(const char *from, const char *to) {
    const char *real = resolve(disk.arena, to, false);
    Node *node = find(from, false), *old = node_at(real);
    if (!is_alive())
        return EIO;
    if (old && old->kind == FILE_DIRECTORY)
        return EISDIR;
    const int error = node ? check_parent(real) : ENOENT;
    if (error)
        return error;
    if (old)
        unlink_node(old);
    unlink_node(node);
    name_node(node, real);
    return 0;
}

static int remove_file(const char *path) {
    const bool as_folder = !*path_name(path);
    Node *node = find(as_folder ? path_directory(disk.arena, path) : path, false);
    if (!is_alive())
        return EIO;
    if (!node)
        return ENOENT;
    if (as_folder && node->kind != FILE_DIRECTORY)
        return ENOTDIR;
    Texts names = {0};
    list_names(disk.arena, node, &names);
    if (names.count)
        return ENOTEMPTY;
    unlink_node(node);
    return 0;
}

static void sign(const char *path, uint64_t value) {
    Node *node = find(path, true);
    if (is_alive() && node && disk.keeps_signatures) {
        node->signature = value;
        node->changed_ns = now_ns();
    }
}

const Host memory_disk_host = {
    .examine = examine,
    .list = list,
    .open = open_input,
    .read = read_input,
    .close = close_input,
    .folders = &(const FolderHost){.real_path = real_path,
                                   .open = open_store,
                                   .write = write_at,
                                   .lock = do_nothing,
                                   .close = do_nothing,
                                   .make_directory = make_directory,
                                   .rename = rename_file,
                                   .remove = remove_file,
                                   .sign = sign,
                                   .signature = signature,
                                   .now_ns = now_ns,
                                   .examine_program = examine_program},
};

// --- For the tests

void disk_format(Arena *arena, bool keeps_signatures) {
    memset(&disk, 0, sizeof disk);
    disk.arena = arena;
    disk.changes_left = DISK_NO_KILL;
    disk.keeps_signatures = keeps_signatures;
    LIST_PUSH(arena, &disk.nodes, (Node){.kind = FILE_DIRECTORY});
    name_node(disk.nodes.items, "");
}

void disk_kill_after(size_t changes) {
    disk.changes_left = changes;
}

bool disk_was_killed(void) {
    return !disk.changes_left;
}

static const char *make_parents(const char *path, bool follow_last) {
    const char *real = resolve(disk.arena, path, follow_last);
    const char *parent = path_directory(disk.arena, real);
    if (!node_at(parent))
        create(make_parents(parent, true), (Node){.kind = FILE_DIRECTORY});
    return real;
}

void disk_write(const char *path, KilnBytes bytes) {
    int handle;
    if (open_store(make_parents(path, true), true, &handle) || write_at(handle, 0, bytes))
        abort();
}

void disk_link(const char *path, const char *target) {
    if (create(make_parents(path, false), (Node){.link = text_copy(disk.arena, target)}))
        abort();
}

void disk_remove(const char *path) {
    Node *node = find(path, false);
    if (!node)
        return;
    const char *inside = path_join(disk.arena, node->path, "");
    unlink_node(node);
    for (size_t i = 0; i < disk.nodes.count; i++)
        if (disk.nodes.items[i].path && text_starts_with(disk.nodes.items[i].path, inside))
            disk.nodes.items[i].path = NULL;
}

FileKind disk_kind(const char *path) {
    return examine(NULL, path).kind;
}

KilnBytes disk_read(const char *path) {
    if (disk_kind(path) != FILE_REGULAR)
        return (KilnBytes){0};
    const KilnWriter *bytes = &find(path, true)->bytes;
    return (KilnBytes){bytes->data ? bytes->data : (const uint8_t *)"", bytes->size};
}

size_t disk_bytes_read(const char *path) {
    return find(path, true)->bytes_read;
}

static void add_tree(const char *root, const char *folder, Texts *tree) {
    const Node *node = find(path_join(disk.arena, root, folder), true);
    Texts names = {0};
    if (node)
        list_names(disk.arena, node, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (*names.items[i] == '.')
            continue;
        const char *name = path_join(disk.arena, folder, names.items[i]);
        LIST_PUSH(disk.arena, tree, name);
        add_tree(root, name, tree);
    }
}

Texts disk_tree(const char *folder) {
    Texts tree = {0};
    add_tree(folder, "", &tree);
    LIST_SORT(&tree, text_compare);
    return tree;
}

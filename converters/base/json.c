#include "converters/base/json.h"

#include <errno.h>
#include <string.h>

#include "converters/base/input.h"

static void delete_tree(void *root) {
    cJSON_Delete(root);
}

cJSON *json_new_object(Arena *arena) {
    cJSON *object = cJSON_CreateObject();
    if (!object)
        arena_exhausted(arena);
    arena_defer(arena, delete_tree, object);
    return object;
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    if (cJSON_AddItemToArray(array, object))
        return object;
    cJSON_Delete(object);
    return NULL;
}

bool json_read(Job *job, const char *path, const cJSON **root) {
    char *text;
    return input_text(job, path, &text) && json_parse(job, path, text, root);
}

bool json_parse(Job *job, const char *path, const char *text, const cJSON **root) {
    const char *end = text;
    errno = 0;
    cJSON *parsed = cJSON_ParseWithOpts(text, &end, true);
    if (!parsed && errno == ENOMEM) // which cJSON reports as it does a syntax error
        arena_exhausted(job->arena);
    arena_defer(job->arena, delete_tree, parsed);
    *root = parsed;
    if (parsed)
        return true;
    if (!text[strspn(text, " \t\r\n")])
        return job_fail(job, path, "is empty, where JSON is needed");

    unsigned line = 1;
    unsigned column = 1;
    for (const char *at = text; at < end; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return job_fail_at(job, path, line,
                       "the JSON %s at column %u; look for a missing or spare comma, quote or "
                       "bracket, a comment, or a backslash that is not doubled",
                       *end ? "goes wrong" : "ends too early", column);
}

const cJSON *json_peek(Job *job, const char *path) {
    const size_t earlier_messages = job->messages.count;
    const cJSON *root = NULL;
    json_read(job, path, &root);
    job->messages.count = earlier_messages;
    return root;
}

bool json_only_keys(Job *job, const char *path, const cJSON *object, const char *what,
                    const char *keys) {
    const Texts valid = text_words(job->arena, keys);
    if (!cJSON_IsObject(object))
        return job_fail(job, path, "%s must be an object, in { }", what);
    for (const cJSON *member = object->child; member; member = member->next) {
        bool known = false;
        for (size_t i = 0; i < valid.count; i++)
            known |= strcmp(valid.items[i], member->string) == 0;
        if (!known)
            return job_fail(job, path, "%s has the unknown key \"%s\"; did you mean \"%s\"?", what,
                            member->string, text_nearest(member->string, valid.items, valid.count));
        if (json_member(object, member->string) != member)
            return job_fail(job, path, "%s has the key \"%s\" twice", what, member->string);
    }
    return true;
}

// cJSON passes any bytes through, but JSON has to be UTF-8 and file names need not be.
static void make_printable(Arena *arena, cJSON *item) {
    for (; item; item = item->next) {
        if (cJSON_IsString(item)) {
            char *printable = text_printable(arena, item->valuestring);
            cJSON_SetValuestring(item, printable);
            arena_release(arena, printable);
        }
        make_printable(arena, item->child);
    }
}

char *json_print(Arena *arena, cJSON *root) {
    make_printable(arena, root);
    char *text = cJSON_Print(root);
    if (!text)
        arena_exhausted(arena);
    arena_defer(arena, cJSON_free, text);
    return text;
}

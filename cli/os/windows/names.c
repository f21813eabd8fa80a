// File names between Kiln's UTF-8 and Windows' UTF-16.
//
// A disc or an archive may hold a name that Windows forbids ("a:b", "a.") or takes for a device
// ("CON.TXT"). The character at fault is stored as U+F000 plus its code, as Cygwin and WSL do, so
// the file is an ordinary one and has its own name again when Kiln reads it.
#include "cli/os/windows/system.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "converters/base/path.h"

enum { ESCAPE = 0xF000 };

static const char null_device[] = "//./NUL";

static bool is_device(const wchar_t *part) {
    static const wchar_t *const plain[] = {L"CON", L"PRN", L"AUX", L"NUL", L"CONIN$", L"CONOUT$"};
    size_t stem = wcscspn(part, L"./");
    while (stem && part[stem - 1] == ' ')
        stem--;
    for (size_t i = 0; i < KILN_COUNT(plain); i++)
        if (stem == wcslen(plain[i]) && _wcsnicmp(part, plain[i], stem) == 0)
            return true;
    return stem == 4 && (_wcsnicmp(part, L"COM", 3) == 0 || _wcsnicmp(part, L"LPT", 3) == 0) &&
           wcschr(L"0123456789\u00B9\u00B2\u00B3", part[3]);
}

static void escape_part(wchar_t *part, size_t length) {
    if (length <= 2 && wcsspn(part, L".") == length) // "", "." or ".."
        return;
    if (is_device(part))
        part[0] |= ESCAPE;
    for (size_t i = 0; i < length; i++)
        if (part[i] < ' ' || wcschr(L"<>:\"|?*\\", part[i]) ||
            (i + 1 == length && wcschr(L". ", part[i])))
            part[i] |= ESCAPE;
}

// Past about 240 units a path needs a prefix, behind which Windows no longer resolves "." or '/'.
static wchar_t *absolute(const wchar_t *path) {
    static const wchar_t local[] = L"\\\\?\\", shared[] = L"\\\\?\\UNC";
    enum { SHORT_PATH = 240, ROOM = KILN_COUNT(shared) };
    const DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *full = size ? calloc(size + ROOM, sizeof *full) : NULL;
    if (!full || !GetFullPathNameW(path, size, full, NULL) || size < SHORT_PATH)
        return full;
    const bool is_shared = full[0] == '\\'; // then one of its two backslashes goes
    const wchar_t *prefix = is_shared ? shared : local;
    wmemmove(full + wcslen(prefix), full + is_shared, size - is_shared);
    for (size_t i = 0; prefix[i]; i++)
        full[i] = prefix[i];
    return full;
}

wchar_t *wide_path(const char *path) {
    const int size = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)size + 1, sizeof *wide);
    if (!wide)
        return NULL;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, size);
    for (wchar_t *part = wide + path_root_length(path); *part && strcmp(path, null_device) != 0;) {
        const size_t length = wcscspn(part, L"/");
        escape_part(part, length);
        part += length + (part[length] == '/');
    }
    wchar_t *full = absolute(wide);
    free(wide);
    return full;
}

wchar_t *wide_text(Arena *arena, const char *text) {
    const int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = ARENA_NEW(arena, wchar_t, (size_t)size + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

char *narrow_text(Arena *arena, const wchar_t *text) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = ARENA_NEW(arena, char, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

// With slashes, and without the prefix of a long path.
static char *plain_path(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    if (text_starts_with(path, "//?/UNC/")) {
        path += strlen("//?/UN");
        *path = '/';
    }
    return text_starts_with(path, "//?/") ? path + strlen("//?/") : path;
}

char *narrow_path(Arena *arena, const wchar_t *path) {
    wchar_t *copy = arena_copy(arena, path, (wcslen(path) + 1) * sizeof *path);
    for (wchar_t *at = copy; *at; at++)
        if (*at > ESCAPE && *at < ESCAPE + 0x80 && *at != (ESCAPE | '/') && *at != (ESCAPE | '\\'))
            *at -= ESCAPE;
    char *narrow = plain_path(narrow_text(arena, copy));
    arena_release(arena, copy);
    return narrow;
}

const char *os_path_argument(Arena *arena, const char *word) {
    if (text_in_list(word, "NUL NUL: /dev/null"))
        return null_device;
    const char *path = plain_path(text_copy(arena, word));
    if (!*path || path[1] != ':' || path_root_length(path))
        return path;
    // "D:art" counts from that drive's own working folder.
    wchar_t *full = ARENA_NEW(arena, wchar_t, LONGEST_PATH);
    return GetFullPathNameW(wide_text(arena, path), LONGEST_PATH, full, NULL)
               ? narrow_path(arena, full)
               : path;
}

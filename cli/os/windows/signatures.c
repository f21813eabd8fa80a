// A file's signature is an alternate data stream, which NTFS keeps with the file and out of sight.
#include "cli/os/windows/system.h"

#include <stdlib.h>
#include <wchar.h>

#include "converters/base/map.h"

// Where there are no streams, as on FAT or under Wine, the name would be an error or another file.
// A build signs all its files in one folder, so the last folder's answer is kept.
static bool has_streams(const wchar_t *path) {
    static _Atomic uint64_t last; // the folder's hash, with the answer for its lowest bit
    const wchar_t *name = wcsrchr(path, '\\');
    const uint64_t folder =
        hash_bytes(
            (KilnBytes){(const uint8_t *)path, (size_t)(name ? name - path : 0) * sizeof *path}, 0)
        << 1;
    const uint64_t known = last;
    if ((known & ~UINT64_C(1)) == folder)
        return known & 1;
    HANDLE file = CreateFileW(path, 0, SHARED_WITH_ALL, NULL, OPEN_EXISTING, 0, NULL);
    DWORD features = 0;
    if (GetVolumeInformationByHandleW(file, NULL, 0, NULL, NULL, &features, NULL, 0))
        last = folder | !!(features & FILE_NAMED_STREAMS);
    CloseHandle(file);
    return features & FILE_NAMED_STREAMS;
}

static HANDLE open_stream(const char *path, DWORD access, DWORD disposition) {
    static const wchar_t suffix[] = L":kiln";
    wchar_t *file = wide_path(path);
    wchar_t *name =
        file && has_streams(file) ? calloc(wcslen(file) + KILN_COUNT(suffix), sizeof *name) : NULL;
    HANDLE stream = INVALID_HANDLE_VALUE;
    if (name)
        stream = CreateFileW(wcscat(wcscpy(name, file), suffix), access, SHARED_WITH_ALL, NULL,
                             disposition, 0, NULL);
    free(name);
    free(file);
    return stream;
}

void os_sign(const char *path, uint64_t signature) {
    HANDLE stream = open_stream(path, GENERIC_WRITE, OPEN_ALWAYS);
    if (stream == INVALID_HANDLE_VALUE)
        return;
    const FILETIME unchanged = {UINT32_MAX, UINT32_MAX};
    SetFileTime(stream, NULL, NULL, &unchanged);
    os_write(handle_number(stream), (KilnBytes){(const uint8_t *)&signature, sizeof signature});
    CloseHandle(stream);
}

uint64_t os_signature(const char *path) {
    uint64_t signature = NO_SIGNATURE;
    HANDLE stream = open_stream(path, GENERIC_READ, OPEN_EXISTING);
    if (stream == INVALID_HANDLE_VALUE)
        return signature;
    size_t count;
    os_read(handle_number(stream), 0, &signature, sizeof signature, &count);
    CloseHandle(stream);
    return signature;
}

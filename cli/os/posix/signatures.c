// A file's signature is an extended attribute, so it leaves nothing in the folder, and goes with
// the file when that is renamed.
#include "cli/os.h"

#include <sys/xattr.h>

#ifdef __APPLE__
#define MORE_ARGUMENTS , 0, 0
#define MORE_FLAGS , 0
#else
#define MORE_ARGUMENTS
#define MORE_FLAGS
#endif

static const char attribute[] = "user.kiln";

void os_sign(const char *path, uint64_t signature) {
    setxattr(path, attribute, &signature, sizeof signature, 0 MORE_FLAGS);
}

uint64_t os_signature(const char *path) {
    uint64_t signature = NO_SIGNATURE;
    getxattr(path, attribute, &signature, sizeof signature MORE_ARGUMENTS);
    return signature;
}

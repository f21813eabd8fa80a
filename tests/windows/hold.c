// hold FILE MILLISECONDS: keeps a file open and shares it only for reading, as a virus scanner or
// an emulator does. It prints a line once it has the file.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int argc, char **argv) {
    if (argc != 3 || CreateFileA(argv[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0,
                                 NULL) == INVALID_HANDLE_VALUE)
        return 1;
    puts("held");
    fflush(stdout);
    Sleep(strtoul(argv[2], NULL, 10));
    return 0;
}

#include "converters/ps1/disc/bios.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/base/wildcard.h"
#include "converters/ps1/disc/disc.h"
#include "formats/psexe.h"

enum { ARGUMENT_LIMIT = 127 };

static const char blanks[] = " \t";
static const char device[] = "cdrom:";

// What follows "KEY =" on the first line that starts so, or NULL.
static char *find_value(Arena *arena, const char *text, const char *key) {
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n");
        const char *at = line;
        line += length;
        if (strncmp(at, key, strlen(key)) != 0)
            continue;
        at += strlen(key);
        at += strspn(at, blanks);
        if (*at++ != '=')
            continue;
        at += strspn(at, blanks);
        return text_from_bytes(arena, (KilnBytes){(const uint8_t *)at, (size_t)(line - at)});
    }
    return NULL;
}

static bool read_number(Arena *arena, const char *text, const char *key, uint32_t *number,
                        KilnChecker *checker) {
    const char *value = find_value(arena, text, key);
    if (!value) {
        kiln_report(checker, KILN_WARNING, "cnf-key-missing",
                    "has no %s line, which some BIOSes then take for 0", key);
        return false;
    }
    const size_t digits = strspn(value, "0123456789ABCDEFabcdef");
    if (!digits || digits > 8 || value[digits] == 'x' || value[digits] == 'X') {
        kiln_report(checker, KILN_WARNING, "cnf-number",
                    "gives %s as \"%s\", but the BIOS reads bare hexadecimal, such as 801FFF00",
                    key, value);
        return false;
    }
    *number = (uint32_t)strtoul(value, NULL, 16);
    return true;
}

static void check_numbers(Arena *arena, const char *text, KilnChecker *checker) {
    uint32_t number;
    read_number(arena, text, "TCB", &number, checker);
    read_number(arena, text, "EVENT", &number, checker);
    if (read_number(arena, text, "STACK", &number, checker) && !kiln_psexe_in_user_ram(number, 0))
        kiln_report(checker, KILN_WARNING, "cnf-stack",
                    "puts the stack at %08X, outside a program's RAM; 801FFF00 is usual", number);
}

bool bios_is_serial_number(const char *name) {
    return wildcard_matches(text_bytes("S[CLI][EUKBP]?[-_][0-9]*"), text_bytes(name));
}

bool bios_config_has_byte_order_mark(KilnBytes config) {
    return kiln_has_text(config, 0, "\xEF\xBB\xBF") || kiln_has_text(config, 0, "\xFF\xFE") ||
           kiln_has_text(config, 0, "\xFE\xFF");
}

const char *bios_read_config(Arena *arena, KilnBytes config, KilnChecker *checker) {
    config.size = KILN_MIN(config.size, BIOS_CONFIG_BYTES);
    const char *text = text_from_bytes(arena, config);
    char *boot = find_value(arena, text, "BOOT");
    if (!boot && find_value(arena, text, "BOOT2")) {
        kiln_report(checker, KILN_NOTE, "cnf-ps2", "boots a PlayStation 2");
        return NULL;
    }
    if (!boot) {
        kiln_report(checker, KILN_ERROR, "cnf-no-boot",
                    "%s; the BIOS needs a line that starts BOOT = cdrom:\\ in its first 2048 bytes",
                    bios_config_has_byte_order_mark(config) ? "starts with a byte order mark"
                                                            : "names nothing to boot");
        return NULL;
    }
    check_numbers(arena, text, checker);
    const char *path = text_cut(&boot, blanks);
    if (boot && strlen(boot) > ARGUMENT_LIMIT)
        kiln_report(checker, KILN_ERROR, "cnf-argument",
                    "has an argument of %zu bytes after the BOOT file, and the BIOS holds %d",
                    strlen(boot), ARGUMENT_LIMIT);
    if (strncmp(path, device, strlen(device)) != 0 || strchr(path, '/')) {
        kiln_report(checker, KILN_ERROR, "cnf-boot-path",
                    "boots \"%s\", but the BIOS needs the form cdrom:\\MAIN.EXE;1", path);
        return NULL;
    }
    path += strlen(device);
    return iso_name(arena, path_normalise(arena, path + strspn(path, "\\")));
}

KilnBytes bios_write_config(Arena *arena, const char *name) {
    return text_bytes(text_format(arena,
                                  "BOOT = %s\\%s;1\r\nTCB = 4\r\nEVENT = 10\r\nSTACK = %X\r\n",
                                  device, name, KILN_PSEXE_USUAL_STACK));
}

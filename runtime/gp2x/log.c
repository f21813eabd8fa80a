// The list of debug lines: a ring, with one line to spare for the empty one after a line feed.
#include "formats/debug_font.h"
#include "runtime/gp2x/kiln_gp2x.h"

enum { RING = KILN_GP2X_LOG_LINES + 1 };

void kiln_gp2x_log(KilnGp2xLog *log, const char *text) {
    for (; *text; text++) {
        if (*text == '\n' || log->column == KILN_GP2X_LOG_COLUMNS) {
            log->last++;
            log->column = 0;
        }
        char *line = log->lines[log->last % RING];
        if (*text != '\n')
            line[log->column++] = *text;
        line[log->column] = '\0';
    }
}

void kiln_gp2x_log_number(KilnGp2xLog *log, int32_t number) {
    char room[KILN_NUMBER_BYTES];
    kiln_gp2x_log(log, kiln_number_text(number, room));
}

void kiln_gp2x_draw_log(const KilnGp2xCanvas *canvas, const KilnGp2xLog *log, int x, int y,
                        unsigned lines, uint32_t colour) {
    const unsigned end = log->last + (log->column != 0);
    const unsigned count = KILN_MIN(KILN_MIN(lines, KILN_GP2X_LOG_LINES), end);
    for (unsigned line = end - count; line < end; line++, y += KILN_DEBUG_FONT_LINE)
        kiln_gp2x_text(canvas, x, y, colour, log->lines[line % RING]);
}

/* Error messages. */
#include "cli.h"

#include <ctype.h>
#include <stdarg.h>

void report(const char *format, ...)
{
    char line[8192];
    va_list values;

    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    /* A file name with control characters must not split the line or command the terminal. */
    for (char *c = line; *c != '\0'; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
    (void)fprintf(stderr, "gezi: %s\n", line);
}

void require(gezi_status status, const char *subject)
{
    if (status != GEZI_OK) {
        FAIL("%s: %s", subject, gezi_status_message(status));
    }
}

#include "report.h"

#include <openssl/err.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool failed;

static void print(const char *verdict, const char *subject, const char *format, va_list values)
{
    printf("%-8s%-12s", verdict, subject);
    vprintf(format, values);
    putchar('\n');
}

void good(const char *subject, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    print("ok", subject, format, values);
    va_end(values);
}

void note(const char *subject, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    print("note", subject, format, values);
    va_end(values);
}

bool bad(const char *subject, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    print("FAILED", subject, format, values);
    va_end(values);
    failed = true;
    return false;
}

bool all_is_well(void)
{
    return !failed;
}

const char *openssl_reason(void)
{
    static char text[512];
    const char *details = "";
    const unsigned long error = ERR_get_error_all(NULL, NULL, NULL, &details, NULL);
    const char *const reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);

    (void)snprintf(text, sizeof text, "%s%s%s", reason != NULL ? reason : "no reason is given",
                   details[0] != '\0' ? ": " : "", details);
    ERR_clear_error();
    return text;
}

/* The counters file, which all processes that name it count into. */
#pragma once

#include "provider.h"

/*
 * Maps the counters file. Programs that run as root read this setting too, so for safety it never
 * creates the file, and rejects one of any other size.
 */
bool counters_map(provider *self, const char *path);
void counters_unmap(provider *self);

/* The counters file, which all processes that name it count into. */
#pragma once

#include "provider.h"

/*
 * Maps the file, or returns false. Programs that run as root obey this setting too, so it never
 * creates a file, follows no final symbolic link, and accepts only a regular file of the exact
 * size.
 */
bool counters_map(provider *self, const char *path);
void counters_unmap(provider *self);

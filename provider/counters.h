/* The counters file, which all processes that name it count into. */
#pragma once

#include "provider.h"

/* Root's programs read this setting too, so it creates nothing and takes no file of another size.
 */
bool counters_map(provider *self, const char *path);
void counters_unmap(provider *self);

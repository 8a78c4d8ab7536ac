#pragma once

#include <stdbool.h>

/*
 * Gives a file new contents, whole or not at all. It keeps its owner, mode and extended attributes,
 * and a link keeps pointing at it. False, after a report, if nothing was changed.
 */
bool replace_file(const char *path, const char *text);

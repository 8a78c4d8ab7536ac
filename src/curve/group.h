/* What the contracts of both curves share. */
#pragma once

#include "base/backend.h"
#include "base/wipe.h"
#include "curve/u256.h"

enum { GEZI_CURVE_GROUP = GEZI_SMALL ? 1 : 8 };

/* What the kernels that take secrets may use beyond the stack of other kernels. */
enum { GEZI_CURVE_STACK = GEZI_X86_BACKENDS ? 12288 : 3072 };

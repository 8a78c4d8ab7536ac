"""The files that instantiate the tests of tests/c/kernels_*.tmpl.h for each 16-bit ring."""

from collections.abc import Iterator

from .catalog import FAMILIES, Family
from .text import c_source

TESTED = [family for family in FAMILIES if family.contract in ("ring16", "trinomial")]


def instance(family: Family) -> str:
    return c_source(
        __name__,
        [
            f'#include "generated/common/{family.name}_constants.h"',
            "",
            f"#define CHOSEN(name) GEZI_KERNEL({family.name}, name)",
            f"#define PORTABLE(name) gezi_{family.name}_portable_##name",
            f"#define HOLDS_KEYS {int(family.kind != 'trinomial')}",
            f'#include "../kernels_{family.contract}.tmpl.h"',
            "",
            f"void test_{family.name}(void);",
            f"void test_{family.name}(void)\n{{\n    test_{family.contract}();\n}}",
        ],
    )


def outputs() -> Iterator[tuple[str, str]]:
    for family in TESTED:
        yield f"kernels_{family.name}.c", instance(family)
    lines = ['#include "../kernels.h"', "", *(f"void test_{f.name}(void);" for f in TESTED), ""]
    lines += ["void test_16_bit_rings(void)", "{", *(f"    test_{f.name}();" for f in TESTED), "}"]
    yield "kernels_rings.c", c_source(__name__, lines)

"""Sorts the tests into the stages of CI, by the tools that they need.

Every test belongs to exactly one stage. `pytest --stage NAME` keeps only that stage's tests, and
.ci/run lists the packages that each stage needs.
"""

from . import targets
from .builds import ROOT

STAGES = "quick", "sanitizers", "platforms", "fpga", "openssl"

# The stage of a deep test that takes no emulated target. The first path that holds the test wins.
STAGE_BY_PATH = {
    "tests/platforms": "platforms",
    "tests/frontends/test_rtl.py": "fpga",
    "tests/frontends": "openssl",
    "tests": "sanitizers",
}


def parameters_of(item):
    return item.callspec.params.values() if hasattr(item, "callspec") else ()


def is_wide(item):
    """Whether the test takes a wide target, or the name of a wide preset, as a parameter."""
    names = (getattr(value, "preset", value) for value in parameters_of(item))
    takes_one = any(isinstance(name, str) and name in targets.WIDE for name in names)
    return takes_one and not item.get_closest_marker("never_wide")


def stage_of(item):
    if not item.get_closest_marker("deep"):
        return "quick"
    if marker := item.get_closest_marker("stage"):
        assert marker.args[0] in STAGES, f"{item.nodeid} names an unknown stage"
        return marker.args[0]
    if any(map(targets.is_emulated, parameters_of(item))):
        return "platforms"
    return next(
        stage for path, stage in STAGE_BY_PATH.items() if item.path.is_relative_to(ROOT / path)
    )

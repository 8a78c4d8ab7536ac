"""Sorts the tests into the stages of CI, by the tools that they need.

Every test belongs to exactly one stage. `pytest --stage NAME` keeps only that stage's tests, and
.ci/run lists the packages that each stage needs.
"""

from . import targets
from .bochs import Bochs
from .builds import ROOT, missing_features
from .windows import Wine

STAGES = "quick", "sanitizers", "platforms", "fpga", "openssl"

# The stage of a deep test that takes no emulated target. The first path that holds the test wins.
STAGE_BY_PATH = {
    "tests/platforms": "platforms",
    "tests/frontends/test_rtl.py": "fpga",
    "tests/frontends": "openssl",
    "tests": "sanitizers",
}

# Tiger Lake runs most of Skylake's code too, and native runs test its curves. So CI gives Skylake
# only these tests, which between them reach every family of kernels.
ON_SKYLAKE = {
    "test_c.py": "test_kernels",
    "test_curve25519.py": "test_rfc_7748 test_rfc_8032",
    "test_hashes.py": "test_random_mixes_of_streams",
    "test_ml_dsa.py": "test_acvp_key_generation test_against_dilithium_py",
    "test_ml_kem.py": "test_acvp_key_generation test_acvp_encapsulation_and_key_checks",
    "test_research_kems.py": "test_published_answers",
    "test_ring.py": "test_arrays",
    "test_samplers.py": "test_streams_follow_their_definition",
    "test_sm2.py": "test_the_standard_s_examples",
}

# Wine runs kernels that native runs test too, compiled for another convention. So CI gives each of
# its back ends only these of the tests in tests/schemes and tests/toolkit.
IN_WINE = ON_SKYLAKE | {
    "test_ciphers.py": "test_lengths_around_every_edge",
    "test_ml_dsa.py": "test_acvp_key_generation test_acvp_signing",
    "test_slh_dsa.py": "test_keys_and_verification_on_every_processor",
}

# Zen 5 has its own Keccak, ChaCha20 and ladder, and its own choice for SM2. These tests reach them.
ON_ZEN5 = """
    test_kernels test_stack_is_bounded_and_wiped test_acvp_key_generation
    test_every_length_around_the_blocks test_random_mixes_of_streams test_lengths_around_every_edge
    test_rfc_7748 test_x25519_with_unreduced_and_small_order_points test_the_standard_s_examples
"""

# Where the processor runs a back end itself, Bochs adds only that no later instruction is used.
ALWAYS_IN_BOCHS = "test_kernels", "test_acvp_key_generation", "test_rfc_7748"


def parameters_of(item):
    return item.callspec.params.values() if hasattr(item, "callspec") else ()


def is_wide(item):
    """Whether the test takes a wide target, or the name of a wide preset, as a parameter."""
    in_bochs = [value.backend for value in parameters_of(item) if isinstance(value, Bochs)]
    if in_bochs and not any(map(missing_features, in_bochs)):
        return item.originalname not in ALWAYS_IN_BOCHS
    if any(value is targets.SKYLAKE for value in parameters_of(item)):
        return item.originalname not in ON_SKYLAKE.get(item.path.name, "").split()
    if any(value is targets.ZEN5 for value in parameters_of(item)):
        return item.originalname not in ON_ZEN5.split()
    if any(isinstance(value, Wine) for value in parameters_of(item)):
        is_chosen = item.originalname in IN_WINE.get(item.path.name, "").split()
        return item.path.parent.name != "platforms" and not is_chosen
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

import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import stages, targets
from support.builds import cases
from support.command import SYSTEMS
from support.driver import Driver, ShardedDriver

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--stage", choices=stages.STAGES, help="keep only this CI stage's tests")


def pytest_generate_tests(metafunc):
    """The tests in test_cli*.py run on every system. CI takes Linux, and a chosen few in Wine."""
    if metafunc.definition.path.name.startswith("test_cli") and "cli" in metafunc.fixturenames:
        deep = pytest.mark.deep, pytest.mark.stage("platforms")
        marks = dict.fromkeys(SYSTEMS, (*deep, pytest.mark.wide)) | {"linux": ()}
        if metafunc.definition.get_closest_marker("wine_in_ci"):
            marks["windows"] = deep
        systems = [pytest.param(name, marks=marks[name]) for name in SYSTEMS]
        metafunc.parametrize("cli", systems, indirect=True)


def has_its_needs(item):
    needs = {need for marker in item.iter_markers("needs") for need in marker.args}
    assert all(any(need in system.features for system in SYSTEMS.values()) for need in needs)
    return not needs or needs <= SYSTEMS[item.callspec.params["cli"]].features


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """It runs before pytest applies -m, which must see the marks that it adds."""
    items[:] = filter(has_its_needs, items)
    for item in filter(stages.is_wide, items):
        item.add_marker(pytest.mark.wide)
    for item in items:
        if item.get_closest_marker("wide"):
            item.add_marker(pytest.mark.deep)
    if stage := config.getoption("stage"):
        others = [item for item in items if stages.stage_of(item) != stage]
        items[:] = [item for item in items if stages.stage_of(item) == stage]
        config.hook.pytest_deselected(items=others)


def driver_for(target):
    return ShardedDriver(targets.SHARDED[target]) if isinstance(target, str) else Driver(target)


@pytest.fixture(
    params=cases(
        [*targets.QUICK, targets.ZEN5],
        [
            *targets.DEEP,
            *targets.EMULATED,
            targets.BIG_ENDIAN,
            *targets.WINDOWS,
            targets.MUSL,
            *targets.SHARDED,
        ],
    )
)
def driver(request):
    return driver_for(request.param)


@pytest.fixture(
    params=cases(
        targets.QUICK,
        [
            *targets.DEEP,
            *targets.CORTEX_M4[:2],
            targets.BIG_ENDIAN,
            *targets.WINDOWS,
            targets.MUSL,
            *targets.SHARDED,
        ],
    )
)
def driver_without_bochs(request):
    """For work that would take minutes in Bochs."""
    return driver_for(request.param)


@pytest.fixture(params=cases(targets.QUICK, targets.DEEP))
def native_driver(request):
    """For work that would take minutes in any emulator, or more memory than it has."""
    return Driver(request.param)


@pytest.fixture(scope="session")
def vectors():
    if "GEZI_VECTORS" not in os.environ:
        pytest.skip("GEZI_VECTORS does not name a folder of published vectors")
    return Path(os.environ["GEZI_VECTORS"]).resolve(strict=True)


@pytest.fixture
def cli(request, tmp_path):
    return SYSTEMS[getattr(request, "param", "linux")](tmp_path)

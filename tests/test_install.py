"""The installed tree, after it has been moved."""

import os
import re

import pytest
from support.builds import ROOT, build, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build("host"), "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_pkg_config(prefix, tmp_path):
    [package] = prefix.rglob("gezi.pc")
    environment = os.environ | {
        "PKG_CONFIG_PATH": package.parent,
        "LD_LIBRARY_PATH": package.parents[1],
    }
    flags = run("pkg-config", "--cflags", "--libs", "gezi", env=environment).split()
    for language in (["cc", "-std=c99"], ["c++", "-x", "c++"]):
        run(
            *language,
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            ROOT / "examples/kem.c",
            *flags,
            "-o",
            tmp_path / "kem",
        )
        assert run(tmp_path / "kem", env=environment) == "The secrets agree.\n"


def test_cmake_package(prefix, tmp_path):
    run("cmake", "-S", ROOT / "examples", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "kem") == "The secrets agree.\n"
    assert run(tmp_path / "ring") == "x^n is -1.\n"
    assert "FAILED" not in run(prefix / "bin/gezi", "selftest")


def symbols(*arguments):
    return set(
        re.findall(r"^\w* [A-Z] (\w+)$", run("nm", "--defined-only", *arguments), re.MULTILINE)
    )


def test_only_the_headers_names_are_exported(prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/gezi").iterdir())
    declared = set(re.findall(r"^GEZI_(?:API|CHECKED) [^(;]*?(\w+)[(;]", headers, re.MULTILINE))
    assert symbols("--dynamic", next(prefix.rglob("libgezi.so"))) == declared
    assert all(name.startswith("gezi_") for name in symbols(next(prefix.rglob("libgezi.a"))))


def test_one_algorithm_links_no_other(prefix, tmp_path):
    archive = next(prefix.rglob("libgezi.a"))
    run("cc", f"-I{prefix}/include", ROOT / "examples/kem.c", archive, "-o", tmp_path / "kem")
    linked = symbols(tmp_path / "kem")
    assert "gezi_ml_kem_768" in linked
    assert not linked & {"gezi_kem_find", "gezi_key_decode", "gezi_sha3_256", "gezi_ml_dsa_65"}
    assert not [name for name in linked if re.search("q8380417|7681|t3457|words", name)]

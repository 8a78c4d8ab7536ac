# Short commands for everyday work. CMake does the building, and pytest runs every test.
JOBS ?= $(shell nproc)
PYTHON ?= python3
VENV := build/venv
BIN := $(VENV)/bin
OPENSSLS := build/openssl/bin/openssl build/openssl-3.5/bin/openssl build/openssl-3.2/bin/openssl \
    build/legacy-openssl/bin/openssl
AGE := build/age/bin/age
ZIG := build/zig/bin/python-zig
ARM64_OPENSSL := build/arm64-openssl
MANYLINUX := build/manylinux
SYSROOT := $(CURDIR)/$(MANYLINUX)/x86_64-conda-linux-gnu/sysroot
DEEP_STAGES := test-sanitizers test-platforms test-fpga test-openssl
MAKEFLAGS += --no-print-directory

.PHONY: all demo debs package wheel test test-deep $(DEEP_STAGES) test-all lint format clean \
    bench bench-figures bench-m4 bench-riscv bench-aarch64 bench-rtl

all:
	cmake --preset default --log-level=WARNING
	cmake --build build --parallel $(JOBS)

demo: all
	@examples/demo.sh build/gezi

# The preset's CMAKE_C_FLAGS_NONE has the flags that only x86-64 accepts.
debs:
	cmake --preset debs --log-level=WARNING $(if $(filter x86_64,$(shell uname -m)),,-DCMAKE_C_FLAGS_NONE=)
	cmake --build build/debs --parallel $(JOBS)
	rm -f build/debs/*.deb
	cd build/debs && cpack

test: package
	$(BIN)/pytest -n $(JOBS) -m 'not deep'

test-deep: LINT_OPTIONS = --shallow
test-deep: lint $(OPENSSLS) $(ARM64_OPENSSL) $(AGE)
	$(BIN)/pytest -n $(JOBS) --dist worksteal -m 'not wide'

# The parts that test-deep adds to lint and test.
test-openssl: $(OPENSSLS) $(AGE)
test-platforms: build/openssl/bin/openssl $(ARM64_OPENSSL)
$(DEEP_STAGES): test-%: package
	$(BIN)/pytest -n $(JOBS) --dist worksteal -m 'not wide' --stage $*

test-all: lint $(OPENSSLS) $(ARM64_OPENSSL) $(AGE) $(ZIG) build/go/bin/go build/rust/bin/rustc
	$(BIN)/pytest -n $(JOBS) --dist worksteal

lint: package
	$(BIN)/python tools/lint.py $(LINT_OPTIONS)

format: $(VENV)/ready
	$(BIN)/python tools/lint.py --format

# GROUPS picks some, as in: make bench GROUPS="ml-kem hash"
bench: package build/openssl/bin/openssl $(AGE)
	$(BIN)/python -m bench.run $(GROUPS)

bench-figures: $(VENV)/ready
	$(BIN)/python -m bench.figures

bench-m4 bench-riscv bench-aarch64: bench-%: $(VENV)/ready
	$(BIN)/python -m bench.embedded.$*

bench-rtl: $(VENV)/ready
	$(BIN)/pip install --quiet --group route
	$(BIN)/python -m bench.rtl.cores $(CORES)

package: $(VENV)/ready
	$(BIN)/pip install --quiet --no-build-isolation --no-deps . -C build-dir=build/python \
	    -C cmake.define.GEZI_WERROR=ON -C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON

# The machine's own compiler builds it, but against the headers and libraries of glibc 2.28.
wheel: $(MANYLINUX)/ready
	rm -rf build/wheel/*.whl dist/gezi-*-manylinux*.whl
	CC=$(CC) CFLAGS=--sysroot=$(SYSROOT) LDFLAGS=-B$(SYSROOT)/usr/lib64 \
	    $(MANYLINUX)/bin/python -I -m pip wheel --quiet --no-build-isolation --no-deps . \
	    --wheel-dir build/wheel -C build-dir=build/wheel
	PATH="$(CURDIR)/$(MANYLINUX)/bin:$$PATH" auditwheel repair --plat manylinux_2_28_x86_64 \
	    --only-plat --wheel-dir dist build/wheel/*.whl
	$(MANYLINUX)/bin/abi3audit --strict --summary dist/gezi-*-manylinux*.whl

$(MANYLINUX)/ready: pyproject.toml
	micromamba create --quiet --yes --prefix $(CURDIR)/$(MANYLINUX) --channel conda-forge \
	    sysroot_linux-64=2.28 python=3.11 'pip>=25.1' patchelf
	$(MANYLINUX)/bin/python -I -m pip install --quiet --group wheel
	touch $@

# pqmagic's set-up runs make on whatever CMake generated.
$(VENV)/ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet 'pip>=25.1'
	env -u CMAKE_GENERATOR $(BIN)/pip install --quiet --group test --group lint
	touch $@

build/openssl/bin/openssl:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/openssl --channel conda-forge openssl=4.0.1

build/openssl-3.5/bin/openssl:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/openssl-3.5 --channel conda-forge openssl=3.5.9

build/openssl-3.2/bin/openssl:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/openssl-3.2 --channel conda-forge openssl=3.2.6

build/legacy-openssl/bin/openssl:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/legacy-openssl --channel conda-forge openssl=1.1.1w

$(ARM64_OPENSSL):
	tools/fetch_openssl.sh arm64 $@

$(AGE):
	micromamba create --quiet --yes --prefix $(CURDIR)/build/age --channel conda-forge age=1.3.1

build/newest-python/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/newest-python --channel conda-forge python=3.15

build/go/bin/go:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/go --channel conda-forge go-nocgo=1.26

$(ZIG):
	$(PYTHON) -m venv build/zig
	build/zig/bin/pip install --quiet ziglang==0.17.1

build/rust/bin/rustc:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/rust --channel conda-forge rust=1.96

clean:
	rm -rf build

"""The binary interface that a folder of public headers declares, as one line for each fact.

To pin a release: python tests/support/abi.py RELEASE/include > tests/stored/abi-VERSION.txt
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The macros that are not numbers which a program compiles in.
NOT_SIZES = re.compile(r"GEZI_(VERSION|LINKAGE|API|CHECKED|(\w+_)?H)")


def output(*command, stdin=None):
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def exports(library):
    """The names that a shared library defines, each with its symbol version or with ""."""
    listing = output("nm", "--dynamic", "--defined-only", library)
    # Type A is the symbol by which the linker defines a version itself.
    return dict(re.findall(r"(?m)^\w+ [^A] ([^@\s]+)@*(\S*)$", listing))


def say(text, *numbers):
    """A C statement that prints the text, with the value of an expression for each %lld."""
    values = "".join(f", (long long)({number})" for number in numbers)
    return f'printf("{text}\\n"{values});'


def describe_struct(name, fields):
    members = " ".join(field["name"] for field in fields)
    yield say(
        f"struct {name} size %lld align %lld: {members}", f"sizeof({name})", f"_Alignof({name})"
    )
    for field in fields:
        member, kind = field["name"], field["type"]["qualType"]
        yield say(f"field {name}.{member} at %lld: {kind}", f"offsetof({name}, {member})")


def describe_declarations(nodes):
    """The nodes are the top level of clang's syntax tree, where a typedef follows its struct."""
    for before, node in zip([{}, *nodes], nodes, strict=False):
        name, kind = node.get("name", ""), node.get("type", {}).get("qualType")
        if node["kind"] == "EnumDecl":
            for constant in (each["name"] for each in node["inner"]):
                if constant.startswith("GEZI_"):
                    yield say(f"enum {constant} %lld", constant)
        elif not name.startswith("gezi_"):
            continue
        elif node["kind"] == "FunctionDecl":
            yield say(f"function {name}: {kind}")
        elif node["kind"] == "VarDecl":
            yield say(f"object {name}: {kind}")
        elif node["kind"] == "TypedefDecl" and before.get("completeDefinition"):
            fields = [each for each in before["inner"] if each["kind"] == "FieldDecl"]
            yield from describe_struct(name, fields)
        elif node["kind"] == "TypedefDecl" and before["kind"] == "EnumDecl":
            yield say(f"type {name} size %lld", f"sizeof({name})")
        elif node["kind"] == "TypedefDecl":
            yield say(f"type {name}: {kind}")


def describe_macros(definitions):
    for name, parameters in sorted(re.findall(r"(?m)^#define (GEZI_\w+)(\(.*?\))?", definitions)):
        if not NOT_SIZES.fullmatch(name):
            # A macro with parameters is pinned at one arbitrary point.
            arguments = ", ".join(str(13 - 2 * i) for i in range(parameters.count(",") + 1))
            use = f"{name}({arguments})" if parameters else name
            yield say(f"macro {use} %lld", use)


def describe(include):
    """Sizes and offsets are this machine's. The fields' types fix those of other machines."""
    clang = "clang-19", "-std=c11", f"-I{include}", "-xc", "-"
    headers = "".join(f"#include <gezi/{path.name}>\n" for path in sorted(include.glob("gezi/*.h")))
    tree = json.loads(output(*clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", stdin=headers))
    statements = [
        *describe_declarations(tree["inner"]),
        *describe_macros(output(*clang, "-E", "-dM", stdin=headers)),
    ]
    source = "\n".join([headers, "#include <stdio.h>", "int main(void) {", *statements, "}"])
    with tempfile.TemporaryDirectory() as folder:
        output(*clang, "-o", f"{folder}/describe", stdin=source)
        return output(f"{folder}/describe").splitlines()


if __name__ == "__main__":
    print(*describe(Path(sys.argv[1])), sep="\n")

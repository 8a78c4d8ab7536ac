"""Finds the external symbols that a source file defines and uses, without a compiler.

The generator learns from this which kernels a back end supplies, and tools/export.py which files an
algorithm needs. Includes are followed and macros are expanded. Conditions are not evaluated: every
branch of an #if counts, and a macro with several definitions expands to all of them. So the answer
holds for any profile and any compiler flags.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Tokens = list[str]
Macro = tuple[Tokens | None, Tokens]  # its parameters, if it takes any, and its body

COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.S
)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(.*)$", re.MULTILINE)
NUMBERS_ONLY = re.compile(r"(?m)^ +[-0-9][-0-9a-fA-Fx, ]*,$")
TOKEN = re.compile(r"\w+|##|\.\.\.|[(){}\[\];,=]")
CLOSING = {"(": ")", "{": "}", "[": "]"}
ATTRIBUTES = "__attribute__", "_Alignas", "_Pragma", "__declspec"


@dataclass(frozen=True)
class Symbols:
    defined: frozenset[str]
    used: frozenset[str]


def without_comments(text: str) -> str:
    """Also empties every literal but the name of an included file."""

    def replace(match: re.Match[str]) -> str:
        return match[0] if text.endswith("#include ", 0, match.start()) else " "

    return COMMENT_OR_LITERAL.sub(replace, text)


@cache
def pieces(text: str) -> list[tuple[str, str, Tokens]]:
    """Each directive, with its operand and the tokens of the code that follows it."""
    code = NUMBERS_ONLY.sub("", without_comments(text).replace("\\\n", " "))
    parts = ["", "", *DIRECTIVE.split(code)]
    return [(parts[i], parts[i + 1], TOKEN.findall(parts[i + 2])) for i in range(0, len(parts), 3)]


def end_of_brackets(tokens: Tokens, start: int) -> int:
    """The index after the bracket that closes the one at start."""
    opening, depth = tokens[start], 0
    for i in range(start, len(tokens)):
        depth += (tokens[i] == opening) - (tokens[i] == CLOSING[opening])
        if depth == 0:
            return i + 1
    return len(tokens)


def split_arguments(tokens: Tokens) -> list[Tokens]:
    arguments: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


class Preprocessor:
    def __init__(self, read: Callable[[str], str | None]) -> None:
        self.read, self.included = read, set[str]()
        self.macros: dict[str, list[Macro]] = {}

    def run(self, text: str) -> Iterator[str]:
        guarded = None  # the macro of an #ifndef just before
        for directive, operand, tokens in pieces(text):
            if directive == "include":
                yield from self.include(operand.strip().strip('"<>'))
            elif directive == "undef":
                self.macros.pop(operand.strip(), None)
            elif directive == "define":
                self.define(operand, guarded)
            guarded = operand.strip() if directive == "ifndef" else None
            yield from self.expand(tokens, frozenset())

    def include(self, name: str) -> Iterator[str]:
        if name not in self.included:
            self.included.add(name)
            yield from self.run(self.read(name) or "")

    def define(self, line: str, guarded: str | None) -> None:
        name, parameters, body = parse_macro(line)
        if name != guarded or name not in self.macros:
            self.macros.setdefault(name, []).append((parameters, body))

    def expand(self, tokens: Tokens, active: frozenset[str]) -> Tokens:
        out: Tokens = []
        i = 0
        while i < len(tokens):
            name, i = tokens[i], i + 1
            if name not in self.macros or name in active:
                out.append(name)
                continue
            has_arguments = tokens[i : i + 1] == ["("]
            end = end_of_brackets(tokens, i) if has_arguments else i
            is_call = False
            for parameters, body in self.macros[name]:
                if parameters is None and len(body) == 1 and has_arguments:
                    is_call = True  # it may be another name for a macro with parameters
                    out += self.expand(body + tokens[i:end], active | {name})
                elif parameters is None:
                    out += self.expand(body, active | {name})
                elif has_arguments:
                    is_call = True
                    filled = self.substitute(parameters, body, tokens[i + 1 : end - 1], active)
                    out += self.expand(filled, active | {name})
                else:
                    out.append(name)
            i = end if is_call else i
        return out

    def substitute(
        self, parameters: Tokens, body: Tokens, given: Tokens, active: frozenset[str]
    ) -> Tokens:
        arguments = split_arguments(given)
        values = dict(zip(parameters, arguments, strict=False))
        if "..." in parameters:
            rest = arguments[len(parameters) - 1 :]
            values["__VA_ARGS__"] = [token for tokens in rest for token in [",", *tokens]][1:]
        out: Tokens = []
        for i, token in enumerate(body):
            if token == "##":
                continue
            value = values.get(token, [token])
            if i > 0 and body[i - 1] == "##" and out and value:
                out[-1:] = [out[-1] + value[0], *value[1:]]
            elif token in values and body[i + 1 : i + 2] != ["##"]:
                out += self.expand(value, active)
            else:
                out += value
        return out


@cache
def parse_macro(line: str) -> tuple[str, Tokens | None, Tokens]:
    match = re.match(r"(\w+)(?:\(([^)]*)\))?(.*)", line)
    assert match is not None
    parameters = None if match[2] is None else re.findall(r"\w+|\.\.\.", match[2])
    return match[1], parameters, TOKEN.findall(match[3])


def definitions(tokens: Tokens) -> Iterator[tuple[str, Tokens, Tokens]]:
    """Each function with a body and each object with a value: its name, specifiers and contents."""
    head: Tokens = []  # of the declaration so far, with "(" for a whole list of parameters
    i = 0
    while i < len(tokens):
        token, start = tokens[i], i
        i = end_of_brackets(tokens, i) if token in CLOSING else i + 1
        if token == ";":
            head = []
        elif token == "(" and head and head[-1] in ATTRIBUTES:
            head.pop()
        elif token == "{" and head[-1:] == ["("]:
            yield head[-2], head, tokens[start:i]
            head = []
        elif token == "=":
            while i < len(tokens) and tokens[i] not in ",;":
                i = end_of_brackets(tokens, i) if tokens[i] in CLOSING else i + 1
            yield head[-1], head, tokens[start:i]
        elif token not in "[{":
            head.append(token)


def of_c(text: str, read: Callable[[str], str | None]) -> Symbols:
    defined, pending = set(), []
    inline: dict[str, Tokens] = {}
    for name, specifiers, contents in definitions(list(Preprocessor(read).run(text))):
        if "static" not in specifiers:
            defined.add(name)
        # The compiler emits a static inline function only if something uses it.
        if "static" in specifiers and "inline" in specifiers:
            inline.setdefault(name, []).extend(contents)
        else:
            pending += contents
    used = set()
    while pending:
        used.add(name := pending.pop())
        pending += inline.pop(name, [])
    return Symbols(frozenset(defined), frozenset(n for n in used if n.startswith("gezi_")))


def of_assembly(text: str) -> Symbols:
    """`begin` is the macro that opens a function in each back end's assembly."""
    defined = re.findall(r"(?m)^\s*(?:begin|\.globl) +(gezi_\w+)", text)
    return Symbols(frozenset(defined), frozenset(re.findall(r"\bgezi_\w+", without_comments(text))))


def of_source(path: str, read: Callable[[str], str | None]) -> Symbols:
    """`read` gives the text of a file by the name that an #include would use, or None."""
    text = read(path) or ""
    return of_assembly(text) if path.endswith(".S") else of_c(text, read)


@cache
def read_from_tree(name: str) -> str | None:
    root = Path(__file__).resolve().parents[2]
    paths = root / "src" / name, root / "include" / name
    return next((path.read_text() for path in paths if path.is_file()), None)

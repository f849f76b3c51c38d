"""nvcc 12.0 drops what follows a gap in a list of designators: see common/core/restated.hpp."""

import re
from pathlib import Path

from tools.check.job import COMMENT_OR_STRING

SUFFIXES = (".cu", ".cuh", ".hpp")
MEMBER = re.compile(r"(?m)^ +\w[^(=;\n]*(?:[ *&](\w+)|\(\*(\w+)\)\(.*\))(?: = .*|\{.*\})?;")


def designated(code):
    """The names in each pair of braces."""
    inside = [[]]
    for token in re.findall(r"[{}]|(?<=[{,])\s*\.\w+(?=\s*[={])", code):
        if token == "{":
            inside.append([])
        elif token == "}":
            yield inside.pop()
        else:
            inside[-1].append(token.strip()[1:])


def gaps(texts):
    """The lists whose names follow each other in no struct. A step's registration may have gaps."""
    codes = [COMMENT_OR_STRING.sub("0", text) for text in texts]
    members = " ".join("".join(names) for code in codes for names in MEMBER.findall(code))
    lists = (" ".join(names) for code in codes for names in designated(code) if len(names) > 1)
    return [one for one in lists if f" {one} " not in f" {members} " and one.split()[0] != "idea"]


def test_a_gap_is_found():
    struct = "struct A {\n  int a = 0;\n  bool (*b)(int) = nullptr;\n  const int* c;\n};\n"
    uses = "A x{.a = 1, .b = f}, y{.b = f, .c = {}}, z{.a = g({1}),\n .c = p};"
    assert gaps([struct, uses]) == ["a c"]


def test_no_list_that_nvcc_reads_has_a_gap():
    folders = [*Path().glob("part*"), Path("common"), Path("docs"), Path("tools/roofs")]
    files = [f for folder in folders for f in folder.rglob("*") if f.suffix in SUFFIXES]
    assert files
    assert gaps([file.read_text() for file in files]) == []

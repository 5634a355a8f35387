"""A copy of ICU's data library without the parts that Qt never asks for.

Qt uses ICU to sort, to convert text and to name time zones. The library holds a single package: a
header, a count, a pair of offsets for each member (to its name and to its data), then both.
"""

import re
import struct
import subprocess
from pathlib import Path

# Line breaking, names of currencies, languages and units, spelt-out numbers, transliteration.
_UNUSED = re.compile(rb"/(brkitr|curr|lang|unit|rbnf|translit)/")
_SYMBOL = re.compile(r"(\w+) (\w+) \w (icudt\d+_dat)")
_ALIGNMENT = 16


def write_trimmed(library, target):
    symbols = subprocess.check_output(["nm", "--dynamic", "--print-size", library], text=True)
    _, size, symbol = _SYMBOL.search(symbols).groups()
    content = Path(library).read_bytes()
    start = content.index(b"CmnD") - 12  # The format's name lies this far into the header.
    package, code = target.with_name("icu.dat"), target.with_name("icu.o")
    package.write_bytes(_trimmed(content[start : start + int(size, 16)]))
    source = f'.section .rodata\n.balign 16\n.globl {symbol}\n{symbol}: .incbin "{package.name}"\n'
    subprocess.run(["as", "-o", code], input=source, text=True, cwd=target.parent, check=True)
    link = ["ld", "-shared", "-z", "noexecstack", "-soname", target.name, "-o", target, code]
    subprocess.run(link, check=True)


def _trimmed(package):
    (header_size,) = struct.unpack_from("=H", package)
    body = package[header_size:]
    (count,) = struct.unpack_from("=I", body)
    offsets = list(struct.iter_unpack("=II", body[4 : 4 + 8 * count]))
    ends = [data for _, data in offsets[1:]] + [len(body)]
    members = {
        body[name : body.index(0, name) + 1]: body[data:end]
        for (name, data), end in zip(offsets, ends, strict=True)
    }
    members = {name: data for name, data in members.items() if not _UNUSED.search(name)}

    names, name_at = b"".join(members), 4 + 8 * len(members)
    names += bytes(-(name_at + len(names)) % _ALIGNMENT)
    table, data_at = [struct.pack("=I", len(members))], name_at + len(names)
    for name, data in members.items():
        table.append(struct.pack("=II", name_at, data_at))
        name_at, data_at = name_at + len(name), data_at + len(data)
    return b"".join([package[:header_size], *table, names, *members.values()])

"""Writes a text FBX file in the binary form. It made the binary files in tests/fuzz/inputs/fbx:

    python3 binary_fbx.py arm.fbx 7400 arm-7400.fbx    # 32-bit offsets, plain arrays
    python3 binary_fbx.py arm.fbx 7500 arm-7500.fbx    # 64-bit offsets, compressed arrays
"""
import base64
import re
import struct
import sys
import zlib

version = int(sys.argv[2])
header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
with open(sys.argv[1], encoding="utf-8") as file:
    tokens = re.findall(r'"[^"]*"|[{}]|[^\s,{}]+', re.sub(";.*", "", file.read()))


def array(name):
    """Takes "{ a: numbers }" from the tokens."""
    end = tokens.index("}")
    words, tokens[: end + 1] = tokens[2:end], []
    real = "." in words[0]
    letter = {"KeyTime": "l", "KeyValueFloat": "f", "KeyAttrDataFloat": "f"}.get(name, "d" if real else "i")
    code = letter if real else "q" if letter == "l" else "i"  # Text has KeyAttrDataFloat as bits.
    data = struct.pack(f"<{len(words)}{code}", *map(float if real else int, words))
    data = zlib.compress(data) if version >= 7500 else data
    return letter.encode() + struct.pack("<III", len(words), version >= 7500, len(data)) + data


def value(name, word):
    if word[0] == "*":
        return array(name)
    if name == "Content":
        data = base64.b64decode(word + tokens.pop(0))
        return b"R" + struct.pack("<I", len(data)) + data
    if word[0] == '"':
        data = "\0\1".join(reversed(word[1:-1].split("::"))).encode()
        return b"S" + struct.pack("<I", len(data)) + data
    if word[0].isalpha():
        return b"C" + word.encode()
    if "." in word:
        return b"D" + struct.pack("<d", float(word))
    if name in ("FBXVersion", "P") or name.startswith("Layer"):
        if abs(int(word)) < 1 << 31:
            return b"I" + struct.pack("<i", int(word))
    return b"L" + struct.pack("<q", int(word))


def records(start):
    out = b""
    while tokens and (word := tokens.pop(0)) != "}":
        name, values = word[:-1], []
        while tokens and tokens[0] not in "{}" and not tokens[0].endswith(":"):
            values.append(value(name, tokens.pop(0)))
        body = name.encode() + b"".join(values)
        at = start + len(out) + header.size
        if tokens and tokens[0] == "{":
            tokens.pop(0)
            body += records(at + len(body))
        out += header.pack(at + len(body), len(values), sum(map(len, values)), len(name)) + body
    return out + bytes(header.size)


with open(sys.argv[3], "wb") as file:
    magic = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    file.write(magic + records(len(magic)))

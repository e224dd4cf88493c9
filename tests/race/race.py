"""race.py XRAST SCENE... [-- OPTION...]: times xrast beside Mesa's llvmpipe, on the same scenes and cores.

The two take turns, and each time is the best of three medians. A scene counts only if both draw the same picture.
The options go to xrast.
"""
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np

from draw import Frame
from gl import Context
from scene import Scene

ROUNDS = 3

# The two round differently, and need not choose the same mip level.
LEVELS, SHARE = 16, 0.02


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def race(context, xrast, path, options):
    frame = Frame(context, Scene(path))
    rounds = [(json.loads(output(xrast, "bench", path, "--json", *options))["median_ms"], frame.median_ms())
              for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds))
    expected = frame.picture().astype(int)
    drawn = np.frombuffer(output(xrast, "render", path, "--raw", *options), np.uint8).reshape(expected.shape)
    different = (abs(drawn - expected).max(2) > LEVELS).mean()
    if different > SHARE:
        raise SystemExit(f"{path}: {different:.1%} of the pixels differ, so the times cannot be compared")
    print(f"{Path(path).stem:16}{ours:10.1f}{theirs:13.1f}{theirs / ours:8.2f}", flush=True)
    return theirs / ours


def main(words):
    split = words.index("--") if "--" in words else len(words)
    if split < 2:
        raise SystemExit(__doc__)
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    context = Context()
    print(f"{context.name}\n{'scene':16}{'xrast ms':>10}{'llvmpipe ms':>13}{'ratio':>8}")
    ratios = [race(context, words[0], path, words[split + 1:]) for path in words[1:split]]
    print(f"{'geometric mean':39}{statistics.geometric_mean(ratios):8.2f}")


main(sys.argv[1:])

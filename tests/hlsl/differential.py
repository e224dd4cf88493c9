#!/usr/bin/env python3
"""Holds xrast to another HLSL compiler on seeded random programs.

    differential.py XRAST FIRST_SEED COUNT PEER...

`PEER... SCENE FOLDER` must draw the scene into FOLDER/color.png. No channel may differ by more than one level.

The programs are well conditioned: floats stay within about [-2, 2] and pass only through smooth or gently
kinked functions, while every jump (a branch, an index, a floor) depends on integers alone.
"""
import collections
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 32

# Fn is a float expression of n components, F one of the wanted size, I an integer from 0 to 63, B a condition.
ANY_SIZE = """
    (F + F) * 0.5 | (F - F) * 0.5 | F * F * 0.5 | F / (1.5 + abs(F)) | -(F) | F * F1 * 0.5 | min(F, F) | max(F, F)
    clamp(F, -0.5, 0.75) | saturate(F) | lerp(F, F, saturate(F)) | smoothstep(-2.0, 2.0, F) | mad(F, 0.5, 0.25)
    sin(F) | cos(F) | tan(F * 0.3) | asin(F * 0.3) | acos(F * 0.3) - 1 | atan(F) | atan2(F, 3.0 + F) | tanh(F)
    sinh(F * 0.5) | cosh(F * 0.5) | exp(F * 0.3) | exp2(F * 0.4) | log(3.0 + F) | log2(3.0 + F) - 1 | log10(3.0 + F)
    sqrt(2.5 + F) | rsqrt(3.0 + F) | rcp(3.0 + F) | pow(1.0 + saturate(F), F * 0.4) | radians(F * 50) | degrees(F) / 60
    (B ? F : F) | F * step(float(I), 31.5) | F * frac(I * 0.125) | F * sign(I - 32.5) | F * floor(I / 32.0)
    F * ceil(I / 64.0) | F * round(I / 64.0 + 0.001) | F * fmod(I + 0.5, 4.0) * 0.25 | F * trunc(I / 32.0 - 1.5)
"""
BY_SIZE = {
    1: """dot(F3, F3) / 6 | dot(F4, F4) / 8 | length(F2) * 0.6 | distance(F3, F3) * 0.3 | I / 32.0 | (F4)[I & 3]
          determinant(float2x2(F2, F2)) / 4 | table[I % 5] | float(B) | item.weights[I & 1] | (float)(F3)""",
    2: """float2(F1, F1) | (F4).wy | (F1).xx | mul(float2x3(F3, F3), F3) / 6 | float2x2(F2, F2)[1]
          transpose(float2x2(F2, F2))[I & 1] | (float2)(F4)""",
    3: """float3(F2, F1) | (F4).bga | cross(F3, F3) / 4 | normalize(F3 + float3(0, 0, 4)) | item.color
          reflect(F3, normalize(F3 + 4)) * 0.5 | mul(F2, float2x3(F3, F3)) / 4 | mul((float3x3)turn, F3)
          refract(normalize(F3 + 4), float3(0, -1, 0), 0.6) | (float3)(F1)""",
    4: """float4(F1, F2, F1) | (F2).xyyx | mul(turn, F4) | mul(F4, turn) | float4(F3, B) | mul(mul(turn, turn), F4)""",
}
INTEGERS = """
    ((I + I) & 63) | (I * I % 61) | abs(I - I) | (I / (1 + (I & 3))) | (I ^ I) | (~I & 63) | ((I << 2) & 63) | (I >> 1)
    min(I, I) | clamp(I * 2 - 20, 0, 63) | (B ? I : I) | int((uint(I) * 2654435761u) >> 26) | int(I * 0.75)
"""
# Each vector has a variable in it, as glslang folds the comparison of a constant vector wrongly.
CONDITIONS = """
    (I < I) | (I >= I) | ((I & 1) == 0) | (I % 3 != 1) | (B && B) | (B OR B) | !B | any(int2(m, I) > 40) | all(int3(I, n, I) < 50)
"""


def forms(text):
    return [form.strip().replace("OR", "||") for line in text.splitlines() for form in line.split(" | ") if form.strip()]


def type_of(size):
    return f"float{size}" if size > 1 else "float"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions, self.counters = [], []

    def fill(self, form, size, depth):
        def hole(match):
            kind = match[0]
            if kind in "IB":
                return self.integer(depth - 1) if kind == "I" else self.condition(depth - 1)
            return f"({self.number(int(kind[1:] or size), depth - 1)})"

        return re.sub(r"\b(F[1-4]?|I|B)\b", hole, form)

    def number(self, size, depth):
        pick = self.random
        if depth <= 0:
            if pick.random() < 0.2:
                return f"{type_of(size)}({', '.join(f'{pick.uniform(-1, 1):.3f}' for _ in range(size))})"
            return pick.choice("abc") + "." + "".join(pick.choices("xyzw", k=size))
        return self.fill(pick.choice(forms(pick.choice([ANY_SIZE, BY_SIZE[size]]))), size, depth)

    def integer(self, depth):
        if depth <= 0:
            return self.random.choice(["m", "n", "m", "n", str(self.random.randrange(64)), *self.counters])
        return self.fill(self.random.choice(forms(INTEGERS)), 1, depth)

    def condition(self, depth):
        return self.fill(self.random.choice(forms(CONDITIONS)) if depth > 0 else "(I < I)", 1, depth)

    def loop(self, depth):
        counter = f"i{len(self.counters)}"
        bound = self.random.choice([str(self.random.randint(1, 3)), f"({self.integer(1)} & 3)"])
        form = self.random.choice(["for (int N = 0; N < END; N++) BODY", "{ int N = 0; while (N++ < END) BODY }",
                                   "{ int N = 0; do BODY while (++N < END); }"])
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return form.replace("END", bound).replace("BODY", body).replace("N", counter)

    def statement(self, depth):
        pick = self.random
        size = pick.randint(1, 4)
        target = pick.choice("abc") + "." + "".join(pick.sample("xyzw", size))
        simple = [f"{target} = ({target} + F) * 0.5;", f"{target} *= 0.5 + 0.25 * F;", "m = I;", "n = I;",
                  "table[I % 5] = F1;", "item.weights[I & 1] = F1;", "item.color.zx = F2;", "c[I & 3] = F1;"]
        if self.functions:
            simple.append(f"a = (a + {pick.choice(self.functions)}(F4, b, n, I)) * 0.5;")
        jumps = ["if (B && B) return F4;"] + ["if (B) break;", "if (B) continue;"] * bool(self.counters)
        kind = pick.random()
        if depth <= 0 or kind < 0.6:
            return self.fill(pick.choice(jumps if kind < 0.06 else simple), size, 3)
        if kind < 0.78:
            return f"if ({self.condition(2)}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind < 0.84:
            first, second, third = (self.fill(pick.choice(simple), size, 2) for _ in range(3))
            return f"switch ({self.integer(1)} & 3) {{ case 0: case 2: {first} break; case 1: {second} break; default: {third} break; }}"
        return self.loop(depth)

    def block(self, depth):
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def function(self):
        name = f"f{len(self.functions)}"
        body = "\n".join(self.statement(2) for _ in range(4))
        self.functions.append(name)
        return f"""float4 {name}(float4 a, inout float4 b, inout int n, int m) {{
            float4 c = a.wzyx * b * 0.5;
            float table[5] = {{0.1, a.x, b.y, -0.7, c.z}};
            Item item = {{a.xyz, {{b.w, 0.3}}}};
            {body}
            return (a + c + item.color.xyzx + table[m % 5]) * 0.25;
        }}\n"""

    def shader(self):
        functions = "".join(self.function() for _ in range(3))
        return f"""Shader "Random" {{ SubShader {{ Pass {{ Cull Off CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            struct Item {{ float3 color; float weights[2]; }};
            struct Varyings {{ float4 position : SV_POSITION; float2 at : TEXCOORD0; }};
            static const float4x4 turn = float4x4(.1, .2, -.3, .4, .4, -.1, .2, .3, -.2, .3, .1, .4, .3, .4, -.2, .1);
            {functions}
            Varyings vert(float4 corner : POSITION) {{ Varyings v; v.position = corner; v.at = corner.xy; return v; }}
            float4 frag(Varyings v) : SV_Target {{
                int2 pixel = int2((v.at + 1) * {SIDE // 2});
                float4 b = float4(v.at.yx, v.at.x * v.at.y, 0.5);
                int n = pixel.x * 2 + 1;
                float4 a = f0(v.at.xyyx, b, n, pixel.y);
                a = f1(a, b, n, pixel.x) + f2(a.yzwx, b, n, 63 - pixel.y);
                return 0.5 + 0.3 * a + 0.2 * b + (n - 32) / 512.0;
            }}
            ENDCG }} }} }}"""


SCENE = {
    "version": 1, "width": SIDE, "height": SIDE, "cameras": [{}],
    "meshes": {"all": {"positions": [[-1, -1, 0], [-1, 3, 0], [3, -1, 0]], "indices": [0, 1, 2]}},
    "materials": {"random": {"shader": "random.shader"}},
    "objects": [{"name": "all", "mesh": "all", "material": "random"}],
}


def outcome(xrast, peer, seed, folder):
    def succeeds(*command):
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    scene = folder / "scene.json"
    scene.write_text(json.dumps(SCENE))
    (folder / "random.shader").write_text(Writer(seed).shader())
    if not succeeds(xrast, "render", scene, "--dump", folder / "ours"):
        return "xrast failed"
    if not succeeds(*peer, scene, folder / "theirs"):
        return "the peer failed"
    near = succeeds(xrast, "compare", folder / "ours/color.png", folder / "theirs/color.png", "--tolerance", "1")
    return "agreed" if near else "differed"


def main(xrast, first, count, *peer):
    tally = collections.Counter()
    for seed in range(int(first), int(first) + int(count)):
        folder = Path(tempfile.mkdtemp(prefix=f"differential-{seed}-"))
        result = outcome(xrast, peer, seed, folder)
        tally[result] += 1
        if result == "agreed":
            shutil.rmtree(folder)
        else:
            print(f"seed {seed}: {result}; see {folder}", flush=True)
    print(", ".join(f"{number} {result}" for result, number in tally.items()))
    return tally["agreed"] != int(count)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 4 else __doc__)

// The recorded frame. Nothing here tests or blends: it only copies what each fragment is recorded to have left.
'use strict';

const frame = JSON.parse(document.getElementById('frame').textContent);
const DEPTH_MAX = 0xFFFFFF;
const COLOR = 1, DEPTH = 2, STENCIL = 4;
const OUTCOMES = ['written', 'stencil-fail', 'depth-fail', 'discarded', 'culled'];

// The columns of record.c, and how pack.c guessed at each.
const GUESSES = {
  pixel: 'quad', triangle: 'bytes', depth: 'slope', flags: 'bytes',
  source: 'bytes', color: 'bytes', sourceFactor: 'bytes', destinationFactor: 'bytes',
};
const columns = {};
let verdicts;

const bytesOf = word => [word & 255, word >>> 8 & 255, word >>> 16 & 255, word >>> 24];
const wordOf = ([r, g, b, a]) => (r | g << 8 | b << 16 | a << 24) >>> 0;
const outcomeOf = flags => flags & 7;
const writesOf = flags => flags >> 8 & 7;
const stencilOf = flags => flags >> 16 & 255;
const firstOf = index => index > 0 ? frame.steps[index - 1].end : 0;

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Fills the start of `numbers`, and returns how many there were.
async function unpack(base64, guess, numbers) {
  const planes = await inflate(base64);
  const count = planes.length / 4;
  for (let plane = 0; guess === 'bytes' && plane < 4; plane++) {
    for (let i = plane * count + 1; i < (plane + 1) * count; i++) planes[i] += planes[i - 1];
  }
  for (let i = 0; i < count; i++) {
    let number = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 | planes[3 * count + i] << 24;
    if (guess !== 'bytes') {
      const last = i >= 4 ? numbers[i - 4] : 0;
      number = (number >>> 1 ^ -(number & 1)) + last;
      if (guess === 'slope') number += last - (i >= 8 ? numbers[i - 8] : 0);
    }
    numbers[i] = number;
  }
  return count;
}

async function loadRecording() {
  await Promise.all(Object.entries(GUESSES).map(async ([name, guess], column) => {
    columns[name] = new Uint32Array(firstOf(frame.steps.length));
    let start = 0;
    for (const chunk of frame.chunks) start += await unpack(chunk[column], guess, columns[name].subarray(start));
  }));
  verdicts = new Uint32Array(frame.width * frame.height);
  await unpack(frame.verdicts, 'bytes', verdicts);
}

// Along the axis of the camera whose step wrote the depth. Infinite for a clear.
function distanceOf(step, depth) {
  if (!step || step.clears) return Infinity;
  const {near, far, orthographic} = frame.cameras[step.camera];
  const z = depth / DEPTH_MAX;
  return orthographic ? near + z * (far - near) : near * far / (far - z * (far - near));
}

// The three buffers, and for each depth the step that wrote it.
class Buffers {
  constructor() {
    const pixels = frame.width * frame.height;
    this.color = new Uint32Array(pixels);
    this.depth = new Uint32Array(pixels).fill(DEPTH_MAX);
    this.stencil = new Uint8Array(pixels);
    this.depthWriter = new Int32Array(pixels).fill(-1);
    this.steps = 0;
  }

  // Every frame starts by clearing all of the picture, so going back is starting again.
  runThrough(index) {
    if (index + 1 < this.steps) this.steps = 0;
    for (; this.steps <= index; this.steps++) {
      frame.steps[this.steps].clears ? this.clear(this.steps) : this.draw(this.steps);
    }
  }

  clear(index) {
    const {clears, color, area: [left, top, width, height]} = frame.steps[index];
    for (let y = top; y < top + height; y++) {
      const row = [y * frame.width + left, y * frame.width + left + width];
      if (clears & COLOR) this.color.fill(wordOf(color), ...row);
      this.depth.fill(DEPTH_MAX, ...row);
      this.depthWriter.fill(-1, ...row);
      this.stencil.fill(0, ...row);
    }
  }

  draw(index) {
    const {pixel, flags, depth, source, color} = columns;
    for (let i = firstOf(index), end = frame.steps[index].end; i < end; i++) {
      const writes = writesOf(flags[i]);
      if (writes & COLOR) this.color[pixel[i]] = color[i] ^ source[i];
      if (writes & STENCIL) this.stencil[pixel[i]] = stencilOf(flags[i]);
      if (writes & DEPTH) {
        this.depth[pixel[i]] = depth[i];
        this.depthWriter[pixel[i]] = index;
      }
    }
  }

  distanceAt(pixel) {
    return distanceOf(frame.steps[this.depthWriter[pixel]], this.depth[pixel]);
  }
}

// The pixel after a write: its values, and the steps that wrote its depth and stencil.
function afterWriting(before, step, writes, {color, depth, stencil}) {
  return {
    ...before,
    ...writes & COLOR && {color},
    ...writes & DEPTH && {depth, depthWriter: step},
    ...writes & STENCIL && {stencil, stencilWriter: step},
  };
}

function fragmentAt(i, step, before) {
  const flags = columns.flags[i];
  const left = {color: bytesOf(columns.color[i] ^ columns.source[i]), depth: columns.depth[i], stencil: stencilOf(flags)};
  return {
    outcome: OUTCOMES[outcomeOf(flags)], front: flags >> 3 & 1, stencilPasses: flags >> 4 & 1, depthPasses: flags >> 5 & 1,
    stencilOp: flags >> 11 & 7, triangle: columns.triangle[i], depth: columns.depth[i], source: bytesOf(columns.source[i]),
    sourceFactor: bytesOf(columns.sourceFactor[i]), destinationFactor: bytesOf(columns.destinationFactor[i]),
    before, after: afterWriting(before, step, writesOf(flags), left),
  };
}

// The steps that reached the pixel, each with its fragments and what it left.
function historyOf(x, y) {
  const pixel = y * frame.width + x;
  const entries = [];
  let now = {color: [0, 0, 0, 0], depth: DEPTH_MAX, stencil: 0};
  frame.steps.forEach((step, index) => {
    const fragments = [];
    const [left, top, width, height] = step.area ?? [0, 0, 0, 0];
    const cleared = x >= left && x < left + width && y >= top && y < top + height;
    if (cleared) now = afterWriting(now, step, step.clears, {color: step.color, depth: DEPTH_MAX, stencil: 0});
    for (let i = firstOf(index); i < step.end; i++) {
      if (columns.pixel[i] === pixel) {
        fragments.push(fragmentAt(i, step, now));
        now = fragments.at(-1).after;
      }
    }
    if (cleared || fragments.length) entries.push({index, step, fragments, after: now});
  });
  return entries;
}

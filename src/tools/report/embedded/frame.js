// The frame that the page holds. Nothing here tests or blends: it copies what each fragment is recorded to have
// left, and takes the mean of a pixel's samples.
'use strict';

const COLOR = 1, DEPTH = 2, STENCIL = 4;
const OUTCOMES = ['written', 'stencil-fail', 'depth-fail', 'discarded', 'culled'];

// The columns of fragments.c. With half floats, the last four have their upper halves in four more.
const [COMMAND, TRIANGLE, FRAGMENT_DEPTH, FLAGS, SOURCE, RESULT, SOURCE_FACTOR, DESTINATION_FACTOR] = Array(8).keys();
const OPERANDS = 4;

// What report.c wrote, and what follows from it. They change together, in useFrame.
let frame, PIXELS, SAMPLES, IS_HALF, HAS_STENCIL;

// The frame's fragments. `starts` says where each pixel's begin. `byStep` lists them all in the order of their
// steps, with `firsts` where each step's begin, and `pixels` says whose each one is.
let recorded;

const outcomeOf = flags => flags & 7;
const writesOf = flags => flags >> 8 & 7;
const stencilOf = flags => flags >> 16 & 255;
const sampleOf = flags => flags >> 24 & 7;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// Loading.

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpack(chunks, total) {
  const numbers = new Uint32Array(total);
  let next = 0;
  for (const chunk of chunks) {
    const planes = await inflate(chunk), count = planes.length / 4;
    for (let i = 0; i < count; i++) {
      numbers[next++] = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 | planes[3 * count + i] << 24;
    }
  }
  return numbers;
}

// For each fragment, the one in its place at the last pixel that had any; or -1.
function findGuesses(counts, total) {
  const guesses = new Int32Array(total);
  for (let pixel = 0, next = 0, last = 0, lastCount = 0; pixel < counts.length; pixel++) {
    for (let i = 0; i < counts[pixel]; i++) guesses[next + i] = i < lastCount ? last + i : -1;
    if (counts[pixel]) [last, lastCount, next] = [next, counts[pixel], next + counts[pixel]];
  }
  return guesses;
}

function addGuesses(numbers, guesses, isDepth) {
  const add = isDepth ? (a, b) => a + b : (a, b) => (a & 0x7F7F7F7F) + (b & 0x7F7F7F7F) ^ (a ^ b) & 0x80808080;
  for (let i = 0; isDepth && i < numbers.length; i++) numbers[i] = numbers[i] >>> 1 ^ -(numbers[i] & 1);
  for (let turn = isDepth ? 2 : 1; turn > 0; turn--) {
    for (let i = 0; i < numbers.length; i++) if (guesses[i] >= 0) numbers[i] = add(numbers[i], numbers[guesses[i]]);
  }
  return numbers;
}

function indexFragments(counts) {
  const stepOf = [];
  frame.steps.forEach((step, index) => stepOf[step.command] = index);
  const steps = recorded.steps = recorded.columns[COMMAND].map(command => stepOf[command]);
  const starts = recorded.starts = new Uint32Array(PIXELS + 1), pixels = recorded.pixels = new Uint32Array(steps.length);
  for (let pixel = 0; pixel < PIXELS; pixel++) pixels.fill(pixel, starts[pixel], starts[pixel + 1] = starts[pixel] + counts[pixel]);
  const firsts = recorded.firsts = new Uint32Array(frame.steps.length + 1);
  for (const step of steps) firsts[step + 1]++;
  for (let step = 0; step < frame.steps.length; step++) firsts[step + 1] += firsts[step];
  const next = firsts.slice();
  recorded.byStep = new Uint32Array(steps.length);
  steps.forEach((step, i) => recorded.byStep[next[step]++] = i);
}

async function unpackFrame(packed) {
  const pixels = packed.width * packed.height, counts = await unpack([packed.counts], pixels);
  const guesses = findGuesses(counts, packed.fragmentCount);
  const columns = await Promise.all(Array.from({length: packed.color === 'rgba16f' ? 12 : 8}, async (_, column) =>
    addGuesses(await unpack(packed.chunks.map(chunk => chunk[column]), packed.fragmentCount), guesses, column === FRAGMENT_DEPTH)));
  const sentences = new TextDecoder().decode(await inflate(packed.sentences)).split('\n');
  return {counts, columns, sentences, verdicts: await unpack([packed.verdicts], pixels)};
}

function useFrame(packed, unpacked) {
  [frame, recorded] = [packed, unpacked];
  [PIXELS, SAMPLES] = [frame.width * frame.height, frame.samples.length];
  [IS_HALF, HAS_STENCIL] = [frame.color === 'rgba16f', frame.depth !== 'd16'];
  indexFragments(recorded.counts);
}

// Values.

function halfToNumber(bits) {
  const exponent = bits >> 10 & 31, fraction = bits & 1023;
  const size = exponent === 31 ? (fraction ? NaN : Infinity) : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits & 0x8000 ? -size : size;
}

function nearestHalf(number) {
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(number))), -14) - 10);
  return Number.isFinite(number) ? Math.sign(number) * Math.round(Math.abs(number) / step) * step : number;
}

// As the target holds it: a byte, or the bits of a half.
function channelOf(column, i, channel) {
  const {columns} = recorded;
  const stored = IS_HALF ? columns[column + (channel >> 1) * OPERANDS][i] >>> 16 * (channel & 1) & 0xFFFF : columns[column][i] >>> 8 * channel & 255;
  return column === RESULT ? stored ^ channelOf(SOURCE, i, channel) : stored;
}

const channelsOf = (column, i) => [0, 1, 2, 3].map(channel => channelOf(column, i, channel));
const numbersOf = channels => IS_HALF ? channels.map(halfToNumber) : channels;

const floatOfBits = (view => bits => (view.setUint32(0, bits), view.getFloat32(0)))(new DataView(new ArrayBuffer(4)));
const depthNumber = stored => frame.depth === 'd32fs8' ? floatOfBits(stored) : stored / (HAS_STENCIL ? 0xFFFFFF : 0xFFFF);
const depthFromNear = stored => frame.reversed ? 1 - depthNumber(stored) : depthNumber(stored);

// As xr_eye_distance.
function distanceOf(step, stored, pixel) {
  if (!step || step.clears) return Infinity;
  const {plane, scale, perspective} = frame.views[step.view];
  const rest = depthFromNear(stored) - (plane[0] + plane[1] * (pixel % frame.width) + plane[2] * Math.floor(pixel / frame.width));
  if (!perspective) return rest / scale;
  return scale / rest < 0 ? Infinity : scale / rest;
}

// The rasterizer's rule, which is not round(x * 255).
const numberToByte = number => Math.floor((clamp(number, 0, 1) || 0) * 4096) * 255 + 2047 >> 12;
const LIGHT = Array.from({length: 256}, (_, byte) => byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
const lightToByte = light => Math.round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));

const shownByte = value => !IS_HALF ? value : frame.showsSrgb ? lightToByte(clamp(value, 0, 1) || 0) : numberToByte(value);

// The buffers after some step: for each sample its channels, depth and stencil, and the step that wrote the depth.
class Buffers {
  constructor() {
    const samples = PIXELS * SAMPLES;
    this.color = new Uint16Array(4 * samples);
    this.depth = new Uint32Array(samples);
    this.stencil = new Uint8Array(samples);
    this.depthWriter = new Int32Array(samples);
    this.steps = Infinity;
  }

  runThrough(index) {
    if (index + 1 < this.steps) {
      this.steps = 0;
      this.clear({clears: COLOR | DEPTH | STENCIL, color: [0, 0, 0, 0], depth: frame.far, stencil: 0, area: {x: 0, y: 0, ...frame}});
    }
    for (; this.steps <= index; this.steps++) {
      frame.steps[this.steps].clears ? this.clear(frame.steps[this.steps]) : this.draw(this.steps);
    }
  }

  clear({clears, color, depth, stencil, area}) {
    if (!area) return;
    const columns = [area.x, area.x + area.width].map(x => clamp(x, 0, frame.width));
    for (let y = Math.max(area.y, 0); y < Math.min(area.y + area.height, frame.height); y++) {
      const [first, end] = columns.map(x => (y * frame.width + x) * SAMPLES);
      for (let i = 4 * first; clears & COLOR && i < 4 * end; i++) this.color[i] = color[i & 3];
      if (clears & STENCIL) this.stencil.fill(stencil, first, end);
      if (clears & DEPTH) {
        this.depth.fill(depth, first, end);
        this.depthWriter.fill(-1, first, end);
      }
    }
  }

  draw(index) {
    const {columns, byStep, firsts, pixels} = recorded;
    for (let next = firsts[index]; next < firsts[index + 1]; next++) {
      const i = byStep[next], flags = columns[FLAGS][i], writes = writesOf(flags), sample = pixels[i] * SAMPLES + sampleOf(flags);
      for (let channel = 0; writes & COLOR && channel < 4; channel++) this.color[4 * sample + channel] = channelOf(RESULT, i, channel);
      if (writes & STENCIL) this.stencil[sample] = stencilOf(flags);
      if (writes & DEPTH) {
        this.depth[sample] = columns[FRAGMENT_DEPTH][i];
        this.depthWriter[sample] = index;
      }
    }
  }

  // The resolve of one channel: a byte, or on a half-float target a number. sRGB is averaged as light, by the
  // textbook's curve, which may be a level off the GPU's tables.
  channelAt(pixel, channel) {
    const first = 4 * pixel * SAMPLES + channel;
    if (SAMPLES === 1) return IS_HALF ? halfToNumber(this.color[first]) : this.color[first];
    const asLight = frame.color === 'srgb8-a8' && channel < 3;
    let sum = 0;
    for (let i = 0; i < SAMPLES; i++) {
      const stored = this.color[first + 4 * i];
      sum += IS_HALF ? halfToNumber(stored) : asLight ? LIGHT[stored] : stored;
    }
    if (IS_HALF) return nearestHalf(sum / SAMPLES);
    return asLight ? lightToByte(sum / SAMPLES) : numberToByte(Math.floor((sum * 257 + SAMPLES / 2) / SAMPLES) / 65535);
  }

  byteAt(pixel, channel) {
    return shownByte(this.channelAt(pixel, channel));
  }

  depthAt(pixel) {
    return this.depth[pixel * SAMPLES + frame.shownSample];
  }

  stencilAt(pixel) {
    return this.stencil[pixel * SAMPLES + frame.shownSample];
  }

  distanceAt(pixel) {
    return distanceOf(frame.steps[this.depthWriter[pixel * SAMPLES + frame.shownSample]], this.depthAt(pixel), pixel);
  }
}

// One pixel's history.

// A sample after a write: its values, and the steps that wrote its depth and stencil.
function afterWriting(before, step, writes, {color, depth, stencil}, pixel) {
  return {
    ...before,
    ...writes & COLOR && {color: numbersOf(color)},
    ...writes & DEPTH && {depth, depthWriter: step, distance: distanceOf(step, depth, pixel)},
    ...writes & STENCIL && {stencil, stencilWriter: step},
  };
}

function fragmentAt(i, step, samples, pixel) {
  const {columns} = recorded;
  const flags = columns[FLAGS][i], depth = columns[FRAGMENT_DEPTH][i], sample = sampleOf(flags), before = samples[sample];
  const [source, sourceFactor, destinationFactor] = [SOURCE, SOURCE_FACTOR, DESTINATION_FACTOR].map(column => numbersOf(channelsOf(column, i)));
  samples[sample] = afterWriting(before, step, writesOf(flags), {color: channelsOf(RESULT, i), depth, stencil: stencilOf(flags)}, pixel);
  return {
    outcome: OUTCOMES[outcomeOf(flags)], front: flags >> 3 & 1, stencilPasses: flags >> 4 & 1, depthPasses: flags >> 5 & 1,
    corners: flags >> 6 & 3, stencilOp: flags >> 11 & 7, masked: flags >> 14 & 1, triangle: columns[TRIANGLE][i], sample,
    depth, distance: distanceOf(step, depth, pixel), source, sourceFactor, destinationFactor, before, after: samples[sample],
  };
}

// The steps that reached the pixel, each with its fragments; and what its samples hold at the end.
function historyOf(x, y) {
  const pixel = y * frame.width + x, entries = [];
  let samples = Array(SAMPLES).fill({color: [0, 0, 0, 0], depth: frame.far, distance: Infinity, stencil: 0});
  let next = recorded.starts[pixel];
  frame.steps.forEach((step, index) => {
    const {area} = step, fragments = [];
    const cleared = area && x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
    if (cleared) samples = samples.map(before => afterWriting(before, step, step.clears, step, pixel));
    while (next < recorded.starts[pixel + 1] && recorded.steps[next] === index) fragments.push(fragmentAt(next++, step, samples, pixel));
    if (cleared || fragments.length) entries.push({index, step, fragments, after: samples[frame.shownSample]});
  });
  return {entries, samples};
}

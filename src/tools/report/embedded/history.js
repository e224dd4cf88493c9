// A pixel's history in words, the same as those of explain/text.c.
'use strict';

const OPERATORS = ['never', '<', '==', '<=', '>', '!=', '>=', 'always'];
const COMPARES = ['Never', 'Less', 'Equal', 'LEqual', 'Greater', 'NotEqual', 'GEqual', 'Always'];
const STENCIL_OPS = ['Keep', 'Zero', 'Replace', 'IncrSat', 'DecrSat', 'Invert', 'IncrWrap', 'DecrWrap'];
const STENCIL_SLOTS = {'written': 'Pass', 'stencil-fail': 'Fail', 'depth-fail': 'ZFail'};
const MOST_FRAGMENTS_SHOWN = 2000;

// Strings among the children become text, never markup: they may come from the user's files.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat()) made.append(child);
  return made;
}

function painted(node, background) {
  node.style.background = background;
  return node;
}

// As printf's %g, which rounds a tie to the even digit.
function rounded(number, digits) {
  if (!Number.isFinite(number)) return {NaN: 'nan', Infinity: 'inf', '-Infinity': '-inf'}[number];
  const [exact, power] = number.toExponential(60).split('e');
  const tie = exact.match(new RegExp(`^(-?\\d\\.\\d{${digits - 2}}[02468])50*$`));
  const [mantissa, exponent] = (tie ? `${tie[1]}e${power}` : number.toExponential(digits - 1)).split('e').map(Number);
  if (exponent >= -4 && exponent < digits) return String(Number(`${mantissa}e${exponent}`));
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

const swatch = color => painted(element('span', 'swatch'), color);
const tuple = numbers => `(${numbers.map(number => rounded(number, 5)).join(', ')})`;
const line = (...parts) => element('div', 'line', ...parts);
const result = passes => passes ? element('span', 'pass', 'pass') : element('span', 'fail', 'fail');
const labelOf = step => step.label ?? `draw ${step.number} "${step.object}"`;
const isSrgb = state => frame.color === 'srgb8-a8' || (frame.color === 'rgba8' && state.srgb);

function depthText(depth, distance) {
  const stored = frame.depth === 'd32fs8' ? rounded(depthNumber(depth), 9) : depth;
  if (distance === Infinity) return `${stored} (${depth === frame.far ? 'far' : 'cleared'})`;
  return `${stored} (${frame.isScene ? 'distance' : 'z'} ${rounded(distance, 5)})`;
}

function pixelLine(label, {color, depth, distance, stencil}) {
  const bytes = color.slice(0, 3).map(shownByte);
  return line(`${label}: `, frame.color === 'none' ? [] : ['colour ', swatch(`rgb(${bytes})`), `${tuple(color)}, `],
              `depth ${depthText(depth, distance)}${HAS_STENCIL ? `, stencil ${stencil}` : ''}`);
}

function depthLine(state, {depth, distance, before, stencilPasses, depthPasses}) {
  const stored = depthText(before.depth, before.distance);
  const side = depth === before.depth ? 'level with' : depthFromNear(depth) < depthFromNear(before.depth) ? 'nearer than' : 'farther than';
  const comparison = frame.reversed ? `is ${side} ${stored}, and ZTest is ${COMPARES[state.depthTest]}` : `${OPERATORS[state.depthTest]} ${stored}`;
  return line(`depth ${depthText(depth, distance)} ${comparison}: `, stencilPasses ? '' : 'not run, would ', result(depthPasses),
              `, against ${labelOf(before.depthWriter)}`);
}

function testLines(state, fragment) {
  const {before, after} = fragment;
  if (!HAS_STENCIL) return [...state.usesStencil ? [line('stencil is ignored: the target has no stencil buffer')] : [], depthLine(state, fragment)];
  const mask = state.writeMask === 255 ? '' : `, through WriteMask ${state.writeMask}`;
  return [
    line(`stencil (${state.reference} & ${state.readMask}) ${OPERATORS[state.stencilTests[fragment.front]]} ` +
         `(${before.stencil} & ${state.readMask}): `, result(fragment.stencilPasses), `, against ${labelOf(before.stencilWriter)}`),
    depthLine(state, fragment),
    line(`stencil ${STENCIL_SLOTS[fragment.outcome]} ${STENCIL_OPS[fragment.stencilOp]}: ${before.stencil} -> ${after.stencil}${mask}`),
  ];
}

function equationLines(state, fragment, alpha) {
  const channels = alpha ? 8 : 7;
  const written = state.colorMask & channels;
  const linear = isSrgb(state) && !alpha;
  const operand = numbers => alpha ? rounded(numbers[3], 5) : tuple(numbers.slice(0, 3));
  const term = (text, factor) =>
    `${text} * ${!alpha && factor[0] === factor[1] && factor[1] === factor[2] ? rounded(factor[0], 5) : operand(factor)}${IS_HALF ? '' : '/255'}`;
  const [source, stored] = [fragment.source, fragment.before.color].map(color => (linear ? 'linear' : '') + operand(color));
  const first = term(source, fragment.sourceFactor), second = term(stored, fragment.destinationFactor);
  const equation = [`${first} + ${second}`, `${first} - ${second}`, `${second} - ${first}`,
                    `min(${source}, ${stored})`, `max(${source}, ${stored})`][state.blendOps[+alpha]];
  return !written ? [] : [line(`blend ${alpha ? 'alpha' : 'colour'} ${equation} -> ${linear ? 'sRGB ' : ''}` +
                               `${operand(fragment.after.color)}${written === channels ? '' : ', through ColorMask'}`)];
}

function colorLines(state, fragment) {
  if (!state.colorMask) return [line('ColorMask 0: no colour is written')];
  const unblended = isSrgb(state) ? '; blend off, stored as sRGB' : '; blend off';
  const shaded = line(`shader colour ${tuple(fragment.source)}${state.blends ? '' : unblended}`);
  return state.blends ? [shaded, ...equationLines(state, fragment, false), ...equationLines(state, fragment, true)] : [shaded];
}

function fragmentElement(step, fragment) {
  const state = frame.states[step.state];
  const {outcome, corners, triangle} = fragment;
  const primitive = corners < 3 ? `${corners === 1 ? 'point' : 'line'} ${triangle}` : `triangle ${triangle}, ${fragment.front ? 'front' : 'back'} face`;
  const heading = element('div', 'heading', element('span', 'faint', `${primitive}${SAMPLES > 1 ? `, sample ${fragment.sample}` : ''}: `),
                          painted(element('span', 'badge', outcome), `var(--${outcome})`), fragment.masked ? ' by its coverage mask' : '');
  if (!STENCIL_SLOTS[outcome]) return element('div', 'fragment', heading);
  const same = pixelLine('', fragment.before).textContent === pixelLine('', fragment.after).textContent;
  return element('div', 'fragment', heading, testLines(state, fragment),
                 outcome === 'written' && frame.color !== 'none' ? colorLines(state, fragment) : [],
                 same ? pixelLine('before and after', fragment.before) : [pixelLine('before', fragment.before), pixelLine('after', fragment.after)]);
}

function stepTitle(step) {
  return step.title ?? [labelOf(step), frame.states[step.state].pass, frame.cameras[step.camera]].filter(Boolean).join(', ');
}

function resolveElement(samples) {
  const box = element('div', 'step', samples.map((sample, i) => pixelLine(`sample ${i}, at (${frame.samples[i].join(', ')})/16`, sample)),
                      line(`resolve: the mean of the ${SAMPLES} colours${frame.color === 'srgb8-a8' ? ' in linear light' : ''}, ` +
                           `with the depth and stencil of sample ${frame.shownSample}`));
  box.dataset.index = frame.steps.length - 1;
  return box;
}

// `choose` is given the index of a step whose title is pressed.
function historyElements(x, y, choose) {
  const {entries, samples} = historyOf(x, y);
  let room = MOST_FRAGMENTS_SHOWN;
  const boxes = entries.map(({index, step, fragments, after}) => {
    const title = element('button', '', stepTitle(step));
    title.onclick = () => choose(index);
    const shown = fragments.slice(0, room);
    const hidden = fragments.length - shown.length;
    room -= shown.length;
    const box = element('div', 'step', title, step.clears ? pixelLine('after', after) : shown.map(fragment => fragmentElement(step, fragment)),
                        hidden ? line(`${hidden} more; xrast explain lists them`) : []);
    box.dataset.index = index;
    return box;
  });
  return SAMPLES > 1 ? [...boxes, resolveElement(samples)] : boxes;
}

// A pixel's history in words, the same as those of history_text.c.
'use strict';

const OPERATORS = ['never', '<', '==', '<=', '>', '!=', '>=', 'always'];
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

const swatch = color => painted(element('span', 'swatch'), color);
const rounded = (number, digits) => String(Number(number.toPrecision(digits)));
const tuple = bytes => `(${bytes.join(', ')})`;
const line = (...parts) => element('div', 'line', ...parts);
const result = passes => passes ? element('span', 'pass', 'pass') : element('span', 'fail', 'fail');

function depthText(depth, distance) {
  return `${depth} (${distance === Infinity ? 'far' : `distance ${rounded(distance, 5)}`})`;
}

function pixelLine(label, {color, depth, stencil, depthWriter}) {
  return line(`${label}: colour `, swatch(`rgb(${color.slice(0, 3)})`),
              `${tuple(color)}, depth ${depthText(depth, distanceOf(depthWriter, depth))}, stencil ${stencil}`);
}

function testLines(step, state, fragment) {
  const {before, after} = fragment;
  const mask = state.writeMask === 255 ? '' : `, through WriteMask ${state.writeMask}`;
  return [
    line(`stencil (${state.reference} & ${state.readMask}) ${OPERATORS[state.stencilTests[fragment.front]]} ` +
         `(${before.stencil} & ${state.readMask}): `, result(fragment.stencilPasses),
         `, against ${before.stencilWriter.label}`),
    line(`depth ${depthText(fragment.depth, distanceOf(step, fragment.depth))} ${OPERATORS[state.depthTest]} ` +
         `${depthText(before.depth, distanceOf(before.depthWriter, before.depth))}: `,
         fragment.stencilPasses ? '' : 'not run, would ', result(fragment.depthPasses),
         `, against ${before.depthWriter.label}`),
    line(`stencil ${STENCIL_SLOTS[fragment.outcome]} ${STENCIL_OPS[fragment.stencilOp]}: ` +
         `${before.stencil} -> ${after.stencil}${mask}`),
  ];
}

function equationLines(state, fragment, alpha) {
  const channels = alpha ? 8 : 7;
  const written = state.colorMask & channels;
  const linear = state.srgb && !alpha;
  const operand = bytes => alpha ? bytes[3] : tuple(bytes.slice(0, 3));
  const term = (text, factor) =>
    `${text} * ${!alpha && factor[0] === factor[1] && factor[1] === factor[2] ? factor[0] : operand(factor)}/255`;
  const source = operand(fragment.source);
  const stored = (linear ? 'linear' : '') + operand(fragment.before.color);
  const first = term(source, fragment.sourceFactor), second = term(stored, fragment.destinationFactor);
  const equation = [`${first} + ${second}`, `${first} - ${second}`, `${second} - ${first}`,
                    `min(${source}, ${stored})`, `max(${source}, ${stored})`][state.blendOps[+alpha]];
  return !written ? [] : [line(`blend ${alpha ? 'alpha' : 'colour'} ${equation} -> ${linear ? 'sRGB ' : ''}` +
                               `${operand(fragment.after.color)}${written === channels ? '' : ', through ColorMask'}`)];
}

function colorLines(state, fragment) {
  if (!state.colorMask) return [line('ColorMask 0: no colour is written')];
  const unblended = state.srgb ? '; blend off, stored as sRGB' : '; blend off';
  const shaded = line(`shader colour ${tuple(fragment.source)}${state.blends ? '' : unblended}`);
  return state.blends ? [shaded, ...equationLines(state, fragment, false), ...equationLines(state, fragment, true)] : [shaded];
}

function fragmentElement(step, fragment) {
  const state = frame.states[step.state];
  const {outcome, before, after} = fragment;
  const heading = element('div', 'heading',
                          element('span', 'faint', `triangle ${fragment.triangle}, ${fragment.front ? 'front' : 'back'} face: `),
                          painted(element('span', 'badge', outcome), `var(--${outcome})`));
  if (!STENCIL_SLOTS[outcome]) return element('div', 'fragment', heading);
  const same = wordOf(before.color) === wordOf(after.color) && before.depth === after.depth && before.stencil === after.stencil;
  return element('div', 'fragment', heading, testLines(step, state, fragment),
                 outcome === 'written' ? colorLines(state, fragment) : [],
                 same ? pixelLine('before and after', before) : [pixelLine('before', before), pixelLine('after', after)]);
}

function stepTitle(step) {
  return step.title ?? `${step.label}, ${frame.states[step.state].pass}, ${frame.cameras[step.camera].label}`;
}

// `choose` is given the index of a step whose title is pressed.
function historyElements(x, y, choose) {
  let room = MOST_FRAGMENTS_SHOWN;
  return historyOf(x, y).map(({index, step, fragments, after}) => {
    const title = element('button', '', stepTitle(step));
    title.onclick = () => choose(index);
    const shown = fragments.slice(0, room);
    const hidden = fragments.length - shown.length;
    room -= shown.length;
    const box = element('div', 'step', title,
                        step.clears ? pixelLine('after', after) : shown.map(fragment => fragmentElement(step, fragment)),
                        hidden ? line(`${hidden} more; xrast explain lists them`) : []);
    box.dataset.index = index;
    return box;
  });
}

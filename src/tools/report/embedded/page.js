// Ties the controls to the frame.
'use strict';

const MOST_CHIPS = 60;
const byId = id => document.getElementById(id);
const view = {step: 0, x: 0, y: 0, zoom: 1, centerX: frame.width / 2, centerY: frame.height / 2, overlay: false};
const buffers = new Buffers();
const panes = [...document.querySelectorAll('figure')].map((figure, i) => new Pane(figure, PANE_KINDS[i], view));

// Showing.

function showPanes() {
  const margin = 0.5 / view.zoom;
  view.centerX = clamp(view.centerX, frame.width * margin, frame.width * (1 - margin));
  view.centerY = clamp(view.centerY, frame.height * margin, frame.height * (1 - margin));
  byId('zoom-fit').textContent = `${rounded(view.zoom, view.zoom < 100 ? 2 : 4)}×`;
  for (const pane of panes) pane.show(buffers);
}

function chip(step, index) {
  const pass = frame.states[step.state]?.pass;
  const name = step.clears ? [element('span', 'faint', frame.cameras[step.camera] ? 'clear' : step.label.replace(/^the /, ''))]
    : [element('b', '', String(step.number)), step.object, element('span', 'faint', pass ? ` ${pass}` : '')];
  const button = element('button', index > view.step ? 'later' : '', name);
  Object.assign(button, {tabIndex: -1, title: stepTitle(step), onclick: () => chooseStep(index)});
  button.setAttribute('aria-current', index === view.step);
  return button;
}

// A camera's name stands before its first step.
function showChips() {
  const first = clamp(view.step - MOST_CHIPS / 2, 0, Math.max(frame.steps.length - MOST_CHIPS, 0));
  const chips = byId('chips');
  chips.replaceChildren(...frame.steps.slice(first, first + MOST_CHIPS).flatMap((step, i, steps) => {
    const camera = step.camera !== steps[i - 1]?.camera && frame.cameras[step.camera];
    return [...camera ? [element('span', 'camera', camera)] : [], chip(step, first + i)];
  }));
  const current = chips.querySelector('[aria-current=true]');
  chips.scrollLeft = current.offsetLeft - (chips.clientWidth - current.clientWidth) / 2;
}

// Indentation is narrowed, to leave room for the words.
function sourceElement(state) {
  const {name, text} = frame.sources[state.source];
  if (text === null) return element('p', 'faint', `${name} is too large to show.`);
  const marked = new Set(state.settings.map(setting => setting.line));
  const narrowed = words => words.replace(/^[ \t]+/, blanks => ' '.repeat(Math.ceil(blanks.replaceAll('\t', '    ').length / 4)));
  const lines = text.split(/\r\n|\r|\n/).map((words, i) => element('div', marked.has(i + 1) ? 'sets' : '', narrowed(words)));
  const box = element('div', 'source', lines);
  box.tabIndex = 0;
  box.setAttribute('aria-label', name);
  return box;
}

function clearElement({clears, color, depth, stencil}) {
  const parts = [clears & COLOR ? `Colour becomes ${tuple(numbersOf(color))}.` : 'Colour is kept.',
                 clears & DEPTH ? `Depth becomes ${depthText(depth, Infinity)}.` : 'Depth is kept.',
                 !HAS_STENCIL ? '' : clears & STENCIL ? `Stencil becomes ${stencil}.` : 'Stencil is kept.'];
  return element('p', 'faint', parts.join(' '));
}

// The source comes first, open at the first line that sets some state, so that a small screen shows that line.
function showDraw() {
  const step = frame.steps[view.step];
  byId('draw-title').textContent = stepTitle(step);
  if (step.clears) {
    byId('draw').replaceChildren(clearElement(step));
    return;
  }
  const state = frame.states[step.state], {texture} = frame.views[step.view];
  const given = state.settings.filter(setting => !setting.isDefault).map(({name, value, origin}) =>
    element('tr', '', element('td', '', `${name} `, element('b', '', value)), element('td', '', origin)));
  const defaults = state.settings.filter(setting => setting.isDefault).map(({name, value}) => `${name} ${value}`);
  const source = state.shader === undefined ? [] : [sourceElement(state), element('p', 'faint', `material "${state.material}", shader "${state.shader}"`)];
  byId('draw').replaceChildren(...source, element('p', '', texture ? `It draws into the texture ${texture}, which is not shown.` : ''),
                               element('table', '', given), line(element('span', 'faint', `default: ${defaults.join('; ')}`)));
  const marked = state.settings.filter(setting => setting.line && setting.name !== 'Queue').map(setting => setting.line);
  const first = source[0]?.children[(marked.length ? Math.min(...marked) : state.line) - 1];
  first?.classList.add('first');
  if (first) source[0].scrollTop = first.offsetTop - 24;
}

function markHistory() {
  const history = byId('history');
  for (const box of history.children) {
    box.classList.toggle('current', +box.dataset.index === view.step);
    box.classList.toggle('later', +box.dataset.index > view.step);
  }
  const current = history.querySelector('.current');
  if (current) history.scrollTop = current.offsetTop;
  byId('when').hidden = view.step === frame.steps.length - 1;
}

const hasPixel = finding => finding.pixel && !finding.texture;

function quoteElement({file, line: number, quote}) {
  return file === null ? [] : element('div', 'quote', element('b', '', number ? `${file}:${number}` : file), quote ? element('code', '', quote.trim()) : []);
}

function showFinding(finding) {
  if (hasPixel(finding)) choosePixel(...finding.pixel);
  chooseStep(frame.steps.findIndex(step => step.number === finding.draw));
  scrollTo({top: byId('panes').offsetTop - document.querySelector('nav').offsetHeight});
}

function findingElement(finding) {
  const box = element('div', `finding ${finding.severity}`, element('h3', '', `${finding.severity}: ${finding.id}`),
                      element('p', '', /[?.]$/.test(finding.message) ? finding.message : `${finding.message}.`), quoteElement(finding),
                      finding.fix ? element('p', 'fix', element('b', '', 'Tried fix: '), finding.fix) : [],
                      finding.sets ? element('div', 'quote', finding.sets.map(set => element('code', '', `--set '${set}'`))) : []);
  if (finding.draw) {
    const button = element('button', '', hasPixel(finding) ? `Show pixel (${finding.pixel.join(', ')})` : `Show draw ${finding.draw}`);
    button.onclick = () => showFinding(finding);
    box.append(button);
  }
  return box;
}

function showFindings() {
  const none = frame.isScene ? 'xrast check found nothing wrong in this frame.' : 'xrast check looks only at scenes.';
  byId('findings').append(...frame.diagnostics.length ? frame.diagnostics.map(findingElement) : [element('p', 'faint', none)]);
}

// Choosing. The address keeps the choice, so that a link can point at a draw and a pixel.

function remember() {
  clearTimeout(remember.timer);
  remember.timer = setTimeout(() => location.replace(remember.link = currentLink()), 300);
}

function currentLink() {
  return `#step=${view.step}&x=${view.x}&y=${view.y}`;
}

// What the link leaves out is the first finding's pixel, or the middle one, at the end of the frame.
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [x, y] = frame.diagnostics.find(hasPixel)?.pixel ?? [frame.width / 2, frame.height / 2];
  choosePixel(link.get('x') ?? x, link.get('y') ?? y);
  chooseStep(Math.floor(link.get('step') ?? Infinity) || 0);
}

function chooseStep(index) {
  view.step = clamp(index, 0, frame.steps.length - 1);
  byId('scrubber').value = view.step;
  byId('scrubber').setAttribute('aria-valuetext', stepTitle(frame.steps[view.step]));
  buffers.runThrough(view.step);
  for (const pane of panes) pane.paint(buffers, view.overlay);
  showPanes();
  showChips();
  showDraw();
  markHistory();
  remember();
}

function choosePixel(x, y) {
  view.x = byId('x').value = clamp(Math.floor(x) || 0, 0, frame.width - 1);
  view.y = byId('y').value = clamp(Math.floor(y) || 0, 0, frame.height - 1);
  const {width, height, scale} = panes[0].placement();
  if (Math.abs(view.x + 0.5 - view.centerX) * scale > width / 2) view.centerX = view.x + 0.5;
  if (Math.abs(view.y + 0.5 - view.centerY) * scale > height / 2) view.centerY = view.y + 0.5;
  byId('verdict').textContent = recorded.sentences[recorded.verdicts[view.y * frame.width + view.x]];
  byId('history').replaceChildren(...historyElements(view.x, view.y, chooseStep));
  markHistory();
  showPanes();
  remember();
}

// The point of the picture stays where it is on the screen.
function zoomBy(factor, [x, y] = [view.x + 0.5, view.y + 0.5]) {
  const zoom = clamp(view.zoom * factor, 1, Math.max(frame.width / 8, frame.height / 8, 1));
  view.centerX = x + (view.centerX - x) * view.zoom / zoom;
  view.centerY = y + (view.centerY - y) * view.zoom / zoom;
  view.zoom = zoom;
  showPanes();
}

function toggleOverlay() {
  view.overlay = !view.overlay;
  byId('overlay').setAttribute('aria-pressed', view.overlay);
  chooseStep(view.step);
}

function toggleLarge(chosen) {
  for (const {figure} of panes) {
    const large = figure.classList.toggle('large', figure === chosen.figure && !figure.classList.contains('large'));
    figure.querySelector('button').setAttribute('aria-pressed', large);
  }
}

// Listening.

function listenToPane(pane) {
  const {canvas} = pane;
  let drag = null;
  canvas.onpointerdown = event => {
    if (event.button !== 0 || event.ctrlKey) return;
    canvas.setPointerCapture(event.pointerId);
    drag = {point: pane.pointAt(event), from: [event.clientX, event.clientY], moved: false};
  };
  canvas.onpointermove = event => {
    if (!drag) return;
    drag.moved ||= Math.hypot(event.clientX - drag.from[0], event.clientY - drag.from[1]) > 4;
    if (!drag.moved) return;
    const [x, y] = pane.pointAt(event);
    view.centerX += drag.point[0] - x;
    view.centerY += drag.point[1] - y;
    showPanes();
  };
  canvas.onpointerup = event => {
    const [x, y] = pane.pointAt(event);
    if (drag && !drag.moved && x >= 0 && y >= 0 && x < frame.width && y < frame.height) choosePixel(x, y);
    drag = null;
  };
  canvas.onpointercancel = () => drag = null;
  canvas.addEventListener('wheel', event => {
    if (view.zoom === 1 && !event.ctrlKey) return; // The page scrolls. A pinch on a touchpad counts as Ctrl.
    event.preventDefault();
    zoomBy(2 ** -clamp(event.deltaY / 200, -0.5, 0.5), pane.pointAt(event));
  }, {passive: false});
  pane.figure.querySelector('button').onclick = () => toggleLarge(pane);
  new ResizeObserver(() => pane.show(buffers)).observe(canvas);
}

// What a key does, or undefined.
function actionFor({key, target, shiftKey}) {
  const arrow = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[key];
  const stride = shiftKey ? 10 : 1;
  if (arrow && target.matches('canvas')) return () => choosePixel(view.x + arrow[0] * stride, view.y + arrow[1] * stride);
  if (arrow) return arrow[0] && !target.matches('input, .source') ? () => chooseStep(view.step + arrow[0]) : undefined;
  if (target.matches('[type=number]')) return undefined;
  return {
    '[': () => chooseStep(view.step - 1), ']': () => chooseStep(view.step + 1), 't': toggleOverlay,
    '+': () => zoomBy(2), '=': () => zoomBy(2), '-': () => zoomBy(0.5), '0': () => zoomBy(0),
    '1': () => toggleLarge(panes[0]), '2': () => toggleLarge(panes[1]), '3': () => toggleLarge(panes[2]),
  }[key.toLowerCase()];
}

function listen() {
  panes.forEach(listenToPane);
  byId('scrubber').oninput = event => chooseStep(+event.target.value);
  byId('previous').onclick = () => chooseStep(view.step - 1);
  byId('next').onclick = () => chooseStep(view.step + 1);
  byId('overlay').onclick = toggleOverlay;
  byId('zoom-in').onclick = () => zoomBy(2);
  byId('zoom-out').onclick = () => zoomBy(0.5);
  byId('zoom-fit').onclick = () => zoomBy(0);
  byId('x').onchange = byId('y').onchange = () => choosePixel(+byId('x').value, +byId('y').value);
  onhashchange = () => location.hash === remember.link ? remember.link = null : followLink();
  document.onkeydown = event => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  };
}

async function start() {
  document.title = `${frame.name} – xrast report`;
  byId('name').textContent = frame.name;
  byId('format').textContent = `${frame.width}×${frame.height}${frame.format}`;
  byId('description').textContent = frame.description ?? '';
  await loadFrame();
  byId('status').hidden = true;
  document.querySelector('main').hidden = false;
  byId('scrubber').max = frame.steps.length - 1;
  byId('x').max = frame.width - 1;
  byId('y').max = frame.height - 1;
  showFindings();
  followLink();
  listen();
}

const started = start().catch(error => {
  Object.assign(byId('status'), {hidden: false, textContent: `This browser cannot show the report: ${error}`});
  throw error;
});

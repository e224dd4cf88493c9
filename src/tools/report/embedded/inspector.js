// Ties the controls of inspector.html to a frame. A page calls showFrame, or showPictures while it has no time to
// record one, as often as it likes.
'use strict';

// A page may set any of these.
const inspector = {
  onChoose: null, // (): the step or the pixel has changed.
  onApply: null,  // (finding): gives each tried fix a button.
  onSource: null, // (file, line): makes each quoted place a button.
  onDrag: null,   // (dx, dy, event): a drag on a picture that is not zoomed, in CSS pixels.
};

const MOST_CHIPS = 60;
const byId = id => document.getElementById(id);
const view = {step: 0, x: 0, y: 0, width: 0, height: 0, zoom: 1, centerX: 0, centerY: 0, overlay: false};
const panes = [...document.querySelectorAll('#panes figure')].map((figure, i) => new Pane(figure, PANE_KINDS[i], view));
let buffers = null; // It is null while the pictures are newer than the frame.
let latestFrame = null;

// Showing.

function showPanes() {
  const margin = 0.5 / view.zoom;
  view.centerX = clamp(view.centerX, view.width * margin, view.width * (1 - margin));
  view.centerY = clamp(view.centerY, view.height * margin, view.height * (1 - margin));
  setText(byId('zoom-fit'), `${rounded(view.zoom, view.zoom < 100 ? 2 : 4)}×`);
  for (const pane of panes) pane.show(buffers);
}

function chip(step, index) {
  const texture = frame.views[step.view]?.texture, pass = texture ? `into ${texture}` : frame.states[step.state]?.pass;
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

const actionButton = (label, onclick, className = '') => Object.assign(element('button', className, label), {onclick});
const shellWord = word => /^[\w.,=+:/@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function placeElement(file, number) {
  const place = number ? `${file}:${number}` : file;
  return inspector.onSource ? actionButton(place, () => inspector.onSource(file, number), 'place') : element('b', '', place);
}

function quoteElement({file, line: number, quote}) {
  return file === null ? [] : element('div', 'quote', placeElement(file, number), quote ? element('code', '', quote.trim()) : []);
}

function showFinding(finding) {
  if (hasPixel(finding)) choosePixel(...finding.pixel);
  chooseStep(frame.steps.findIndex(step => step.number === finding.draw));
  byId('panes').style.scrollMarginTop = `${byId('steps').offsetHeight}px`;
  byId('panes').scrollIntoView();
}

function findingElement(finding) {
  const box = element('div', `finding ${finding.severity}`, element('h3', '', `${finding.severity}: ${finding.id}`),
                      element('p', '', /[?.]$/.test(finding.message) ? finding.message : `${finding.message}.`), quoteElement(finding),
                      finding.fix ? element('p', 'fix', element('b', '', 'Tried fix: '), finding.fix) : [],
                      finding.sets ? element('div', 'quote', finding.sets.map(set => element('code', '', `--set ${shellWord(set)}`))) : []);
  if (finding.draw) {
    box.append(actionButton(hasPixel(finding) ? `Show pixel (${finding.pixel.join(', ')})` : `Show draw ${finding.draw}`, () => showFinding(finding)));
  }
  if (finding.fix && inspector.onApply) box.append(actionButton('Apply the fix', () => inspector.onApply(finding), 'apply'));
  return box;
}

// It also takes the diagnostics of xrast_findings_json, for a frame that was shown before it was checked.
function showFindings(diagnostics, checked = true) {
  const none = checked ? 'xrast check found nothing wrong in this frame.' : frame.isScene ? 'This frame has not been checked.' : 'xrast check looks only at scenes.';
  byId('findings').replaceChildren(...diagnostics.length ? diagnostics.map(findingElement) : [element('p', 'faint', none)]);
}

// Choosing.

function chooseStep(index) {
  if (!buffers) return;
  view.step = clamp(index, 0, frame.steps.length - 1);
  byId('scrubber').value = view.step;
  byId('scrubber').setAttribute('aria-valuetext', stepTitle(frame.steps[view.step]));
  buffers.runThrough(view.step);
  for (const pane of panes) pane.paint(buffers, view.overlay);
  showPanes();
  showChips();
  showDraw();
  markHistory();
  inspector.onChoose?.();
}

function choosePixel(x, y) {
  view.x = byId('x').value = clamp(Math.floor(x) || 0, 0, view.width - 1);
  view.y = byId('y').value = clamp(Math.floor(y) || 0, 0, view.height - 1);
  const {width, height, scale} = panes[0].placement();
  if (Math.abs(view.x + 0.5 - view.centerX) * scale > width / 2) view.centerX = view.x + 0.5;
  if (Math.abs(view.y + 0.5 - view.centerY) * scale > height / 2) view.centerY = view.y + 0.5;
  if (buffers) {
    byId('verdict').textContent = recorded.sentences[recorded.verdicts[view.y * frame.width + view.x]];
    byId('history').replaceChildren(...historyElements(view.x, view.y, chooseStep));
    markHistory();
  }
  showPanes();
  inspector.onChoose?.();
}

// The point of the picture stays where it is on the screen.
function zoomBy(factor, [x, y] = [view.x + 0.5, view.y + 0.5]) {
  const zoom = clamp(view.zoom * factor, 1, Math.max(view.width / 8, view.height / 8, 1));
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
    if (view.zoom === 1 && inspector.onDrag) {
      inspector.onDrag(event.clientX - drag.from[0], event.clientY - drag.from[1], event);
      drag.from = [event.clientX, event.clientY];
      return;
    }
    const [x, y] = pane.pointAt(event);
    view.centerX += drag.point[0] - x;
    view.centerY += drag.point[1] - y;
    showPanes();
  };
  canvas.onpointerup = event => {
    const [x, y] = pane.pointAt(event);
    if (drag && !drag.moved && x >= 0 && y >= 0 && x < view.width && y < view.height) choosePixel(x, y);
    drag = null;
  };
  canvas.onpointercancel = () => drag = null;
  canvas.addEventListener('wheel', event => {
    if (view.zoom === 1 && !event.ctrlKey) return; // The page scrolls. A pinch on a touchpad counts as Ctrl.
    event.preventDefault();
    zoomBy(2 ** -clamp(event.deltaY / 200, -0.5, 0.5), pane.pointAt(event));
  }, {passive: false});
  pane.figure.querySelector('button').onclick = () => toggleLarge(pane);
  new ResizeObserver(() => view.width && pane.show(buffers)).observe(canvas);
}

// What a key does, or undefined.
function actionFor({key, target, shiftKey}) {
  if (!view.width || target.matches('textarea, select, input:not(#scrubber), [contenteditable]')) return undefined;
  const arrow = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[key];
  const stride = shiftKey ? 10 : 1;
  if (arrow && target.matches('canvas')) return () => choosePixel(view.x + arrow[0] * stride, view.y + arrow[1] * stride);
  if (arrow) return arrow[0] && !target.matches('input, .source') ? () => chooseStep(view.step + arrow[0]) : undefined;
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
  document.addEventListener('keydown', event => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}

// What a page calls.

// The chosen pixel keeps its place in a picture of another size.
function fitPicture({width, height}) {
  byId('inspector').hidden = false;
  if (width === view.width && height === view.height) return;
  const [x, y] = view.width ? [view.x / view.width, view.y / view.height] : [0.5, 0.5];
  Object.assign(view, {width, height, zoom: 1, x: Math.floor(x * width), y: Math.floor(y * height)});
  byId('x').max = width - 1;
  byId('y').max = height - 1;
  for (const {canvas} of panes) canvas.style.aspectRatio = clamp(width / height, 0.5, 4);
}

// Shows an ImageData, or else the old picture, in each pane. The rest is dimmed until the next showFrame.
function showPictures(images) {
  buffers = latestFrame = null;
  fitPicture(images.find(Boolean));
  byId('inspector').classList.add('stale');
  panes.forEach((pane, i) => images[i] && pane.put(images[i]));
  showPanes();
}

// Takes the parsed text of xrast_report_json. The first frame opens at its end, on its first finding's pixel. Later
// ones keep the zoom, the pixel and the step.
async function showFrame(packed) {
  latestFrame = packed;
  const unpacked = await unpackFrame(packed);
  if (latestFrame !== packed) return;
  const step = frame && view.step < frame.steps.length - 1 ? view.step : Infinity;
  const pixel = frame ? undefined : packed.diagnostics.find(hasPixel)?.pixel;
  useFrame(packed, unpacked);
  buffers = new Buffers();
  fitPicture(frame);
  byId('inspector').classList.remove('stale');
  byId('scrubber').max = frame.steps.length - 1;
  showFindings(frame.diagnostics, frame.checked);
  chooseStep(step);
  choosePixel(...pixel ?? [view.x, view.y]);
}

listen();

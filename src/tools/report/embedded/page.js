// Ties the controls to the recording.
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
  const name = step.clears ? [element('span', 'faint', step.label.replace(/^the /, ''))]
    : [element('b', '', String(step.number)), step.object, element('span', 'faint', ` ${frame.states[step.state].pass}`)];
  const button = element('button', index > view.step ? 'later' : '', name);
  Object.assign(button, {tabIndex: -1, title: stepTitle(step), onclick: () => chooseStep(index)});
  button.setAttribute('aria-current', index === view.step);
  return button;
}

function showChips() {
  const first = clamp(view.step - MOST_CHIPS / 2, 0, Math.max(frame.steps.length - MOST_CHIPS, 0));
  const chips = byId('chips');
  chips.replaceChildren(...frame.steps.slice(first, first + MOST_CHIPS).map((step, i) => chip(step, first + i)));
  const current = chips.children[view.step - first];
  chips.scrollLeft = current.offsetLeft - (chips.clientWidth - current.clientWidth) / 2;
}

function sourceElement(state) {
  const {name, text} = frame.sources[state.source];
  if (text === undefined) return element('p', 'faint', `${name} is too large to show.`);
  const marked = new Set(state.settings.map(setting => setting.line));
  const lines = text.split(/\r\n|\r|\n/).map((words, i) => element('div', marked.has(i + 1) ? 'sets' : '', words));
  const box = element('div', 'source', lines);
  box.tabIndex = 0;
  box.setAttribute('aria-label', name);
  return box;
}

function showDraw() {
  const step = frame.steps[view.step];
  byId('draw-title').textContent = stepTitle(step);
  if (step.clears) {
    const color = step.clears & COLOR ? `Colour becomes ${tuple(step.color)}.` : 'Colour is kept.';
    byId('draw').replaceChildren(element('p', 'faint', `${color} Depth becomes far, and stencil 0.`));
    return;
  }
  const state = frame.states[step.state];
  const given = state.settings.filter(setting => !setting.isDefault).map(({name, value, origin}) =>
    element('tr', '', element('td', '', `${name} `, element('b', '', value)), element('td', '', origin)));
  const defaults = state.settings.filter(setting => setting.isDefault).map(({name, value}) => `${name} ${value}`);
  const source = sourceElement(state);
  byId('draw').replaceChildren(
    element('p', 'faint', `material "${state.material}", shader "${state.shader}"`),
    element('p', '', step.texture ? `It draws into the texture ${step.texture}, which is not shown.` : ''),
    element('table', '', given), line(element('span', 'faint', `default: ${defaults.join('; ')}`)), source);
  source.scrollTop = source.children[state.line - 1]?.offsetTop ?? 0;
}

function markHistory() {
  const history = byId('history');
  for (const box of history.children) {
    box.classList.toggle('current', +box.dataset.index === view.step);
    box.classList.toggle('later', +box.dataset.index > view.step);
  }
  const current = history.querySelector('.current');
  if (current) history.scrollTop = current.offsetTop;
}

function findingElement(finding) {
  const place = finding.line ? `${finding.file}:${finding.line}` : finding.file ?? '';
  const box = element('div', `finding ${finding.severity}`, element('h3', '', `${finding.severity}: ${finding.id}`),
                      element('p', '', `${finding.message}.`), element('p', 'faint', `${place}: ${finding.fix}`));
  const hasPixel = finding.x >= 0 && !finding.texture;
  if (hasPixel || finding.draw) {
    const button = element('button', '', hasPixel ? `Show pixel (${finding.x}, ${finding.y})` : `Show draw ${finding.draw}`);
    button.onclick = () => {
      if (hasPixel) choosePixel(finding.x, finding.y);
      chooseStep(frame.steps.findIndex(step => step.number === finding.draw));
    };
    box.append(button);
  }
  return box;
}

// Choosing. The address keeps the choice, so that a link can point at a draw and a pixel.

function remember() {
  clearTimeout(remember.timer);
  remember.timer = setTimeout(() => location.replace(`#step=${view.step}&x=${view.x}&y=${view.y}`), 300);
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
  byId('verdict').textContent = frame.sentences[verdicts[view.y * frame.width + view.x]];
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
    canvas.setPointerCapture(event.pointerId);
    drag = {point: pane.pointAt(event), from: [event.clientX, event.clientY], moved: false};
  };
  canvas.onpointermove = event => {
    if (!drag) return;
    drag.moved ||= view.zoom > 1 && Math.hypot(event.clientX - drag.from[0], event.clientY - drag.from[1]) > 4;
    if (!drag.moved) return;
    const [x, y] = pane.pointAt(event);
    view.centerX += drag.point[0] - x;
    view.centerY += drag.point[1] - y;
    showPanes();
  };
  canvas.onpointerup = event => {
    if (drag && !drag.moved) choosePixel(...pane.pointAt(event));
    drag = null;
  };
  canvas.onpointercancel = () => drag = null;
  canvas.addEventListener('wheel', event => {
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
  byId('description').textContent = frame.description ?? '';
  await loadRecording();
  byId('status').hidden = true;
  document.querySelector('main').hidden = false;
  byId('scrubber').max = frame.steps.length - 1;
  byId('x').max = frame.width - 1;
  byId('y').max = frame.height - 1;
  byId('findings').append(frame.findings.length ? element('div', '', frame.findings.map(findingElement))
                                                : element('p', 'faint', 'xrast check found nothing wrong in this frame.'));
  const link = new URLSearchParams(location.hash.slice(1));
  const example = frame.findings.find(finding => finding.x >= 0 && !finding.texture) ?? {x: frame.width / 2, y: frame.height / 2};
  choosePixel(link.get('x') ?? example.x, link.get('y') ?? example.y);
  chooseStep(Math.floor(link.get('step') ?? Infinity) || 0);
  listen();
}

const started = start().catch(error => {
  Object.assign(byId('status'), {hidden: false, textContent: `This browser cannot show the report: ${error}`});
  throw error;
});

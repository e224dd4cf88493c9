// What only the report has: its header, its one frame, and an address that points at a draw and a pixel.
'use strict';

let linkTimer;

// Browsers limit how often an address may change.
function rememberChoice() {
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => history.replaceState(null, '', `#step=${view.step}&x=${view.x}&y=${view.y}`), 300);
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  chooseStep(Math.floor(link.get('step') ?? Infinity) || 0);
  choosePixel(link.get('x') ?? view.x, link.get('y') ?? view.y);
}

async function start() {
  const packed = JSON.parse(byId('frame').textContent);
  document.title = `${packed.name} – xrast report`;
  byId('name').textContent = packed.name;
  byId('format').textContent = `${packed.width}×${packed.height}${packed.format}`;
  byId('description').textContent = packed.description ?? '';
  await showFrame(packed);
  byId('status').hidden = true;
  if (location.hash) followLink();
  inspector.onChoose = rememberChoice;
  onhashchange = followLink;
}

const started = start().catch(error => {
  Object.assign(byId('status'), {hidden: false, textContent: `This browser cannot show the report: ${error}`});
  throw error;
});

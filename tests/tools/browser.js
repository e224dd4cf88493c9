// node tests/tools/browser.js XRAST
// Drives reports in Chromium and Firefox, and holds them to `explain` and `render`.
'use strict';
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const {createHash} = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {inEachBrowser} = require('./browsers.js');

const program = process.argv[2];
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'xrast-report-'));
const xrast = (...words) => execFileSync(program, words.map(String), {maxBuffer: 1 << 28, stdio: 'pipe'});

// Returns the page's size.
async function open(browser, ...input) {
  const page = path.join(folder, `${browser.name}-${browser.lastId}.html`);
  xrast('report', ...input, '-o', page);
  await browser.open(page);
  await browser.evaluate('started');
  return fs.statSync(page).size;
}

function writeScene(name, scene) {
  fs.writeFileSync(path.join(folder, name), JSON.stringify(scene, null, 1));
  return path.join(folder, name);
}

// Clicks a pixel of a pane, and returns the one that was chosen: the pointer moves by whole pixels of the screen.
async function choose(browser, pane, x, y) {
  const box = await browser.box(`figure:nth-child(${pane}) canvas`);
  const {scale, left, top} = await browser.evaluate(`panes[${pane - 1}].placement()`);
  await browser.click(`figure:nth-child(${pane}) canvas`, (left + (x + 0.5) * scale) / box.width, (top + (y + 0.5) * scale) / box.height);
  const chosen = (await browser.texts('#x, #y')).map(Number);
  assert(Math.abs(chosen[0] - x) * scale < 2 && Math.abs(chosen[1] - y) * scale < 2, `${chosen} for ${[x, y]}`);
  return chosen;
}

// The page leaves out a draw's state here, and the shader's colour before it became bytes.
async function expectHistory(browser, input, x, y) {
  const lines = xrast('explain', ...input, x, y).toString().trimEnd().split('\n');
  const expected = lines.slice(1, lines.findIndex(line => line.startsWith('final: '))).filter(line => /^(\S|  (triangle|line|point|after|  ))/.test(line))
    .map(line => line.trim().replace(/, from \(.*?\)/, '').replace(':  ', ': '));
  assert.deepEqual(await browser.texts('#x, #y'), [String(x), String(y)]);
  assert.deepEqual(await browser.texts('#history button, #history .heading, #history .line'), expected);
  assert.deepEqual(await browser.texts('#verdict'), [lines.at(-1).replace(/; [^;]* read the texture .*/, '.')]);
}

async function expectPane(browser, pane, input, ...options) {
  const shown = await browser.evaluate(`(async () => {
    const pixels = panes[${pane}].picture.getContext('2d').getImageData(0, 0, frame.width, frame.height).data;
    const hash = await crypto.subtle.digest('SHA-256', pixels.filter((_, i) => i % 4 < 3));
    return [...new Uint8Array(hash)].map(byte => byte.toString(16).padStart(2, '0')).join('');
  })()`);
  assert.equal(shown, createHash('sha256').update(xrast('render', ...input, '--raw', ...options)).digest('hex'), `pane ${pane} of ${input}`);
}

async function clickedPixelsMatchExplain(browser) {
  for (const name of ['replacement', 'two-pass']) {
    const input = [`scenes/xray/${name}.json`];
    const size = await open(browser, ...input);
    console.log(`${input}: ${size} bytes`);
    assert(size < 8e6);
    await expectPane(browser, 0, input);
    for (const [pane, x, y] of [[1, 520, 330], [2, 555, 100], [3, 12, 500]]) {
      await expectHistory(browser, input, ...await choose(browser, pane, x, y));
    }
  }
}

async function itWorksByKeyboard(browser) {
  const input = ['scenes/xray/stencil.json', '--size', '480x270'];
  await open(browser, ...input);
  await browser.screenshot('first');
  await browser.press('ArrowLeft', '[', ']');
  assert.match((await browser.texts('#draw-title'))[0], /^draw 3 "wall"/);
  assert.match((await browser.texts('.source .sets'))[0], /Pass Replace/);
  await expectPane(browser, 0, input, '--until', 3);
  await expectPane(browser, 2, input, '--until', 3, '--view', 'stencil', '--no-legend');

  await browser.press(']', 't', '1');
  assert.match((await browser.texts('.large .legend'))[0], /^written [\d,]+ pxstencil-fail [\d,]+ px/);
  await browser.screenshot('tests');

  const [x, y] = (await browser.texts('#x, #y')).map(Number);
  for (let tabs = 0; await browser.evaluate('document.activeElement.tagName') !== 'CANVAS'; tabs++) {
    assert(tabs < 20);
    await browser.press('Tab');
  }
  await browser.press('1', 't', 'ArrowRight', 'ArrowRight', 'ArrowUp', '+', '+', '+', '+');
  await expectHistory(browser, input, x + 2, y - 1);
  assert.deepEqual(await browser.texts('#zoom-fit'), ['16×']);
  await browser.screenshot('zoom');
}

// Each format, with a blended card that is turned so that its edge divides a pixel's samples, a line and a point.
async function everyFormatMatchesExplain(browser) {
  const glass = {shader: 'unlit', queue: 3000, state: 'ZWrite Off Blend SrcAlpha OneMinusSrcAlpha Stencil { Ref 3 Pass Replace }', properties: {_Color: '#ff802090'}};
  const formats = [{samples: 4}, {samples: 2, hdr: true, graphics_api: 'direct3d'}, {depth_bits: 16, color_space: 'linear'}];
  for (const format of formats) {
    const input = [writeScene(`${Object.keys(format)}.json`, {
      ...format, width: 32, height: 18, cameras: [{position: [0, 0, -3], background: '#203040'}],
      meshes: {wire: {topology: 'lines', positions: [-2, -0.1, -1, 2, -0.1, -1], indices: [0, 1]}},
      objects: [{mesh: 'cube', scale: [3, 2, 0.1]}, {mesh: 'wire', material: {shader: 'unlit'}},
                {name: 'glass', mesh: 'quad', position: [0, 0, -0.5], rotation: [0, 20, 30], material: glass}],
    })];
    await open(browser, ...input);
    await expectPane(browser, 0, input);
    for (const x of [13, 14, 16]) await expectHistory(browser, input, ...await choose(browser, 1, x, 9));
  }
}

async function diagnosticsLeadToTheirPixels(browser) {
  const input = ['scenes/check/stencil-cleared.json', '--time', 2, '--set', 'wall._Color=#808080'];
  const {pixel, draw, file, line, fix} = JSON.parse(xrast('check', ...input, '--json')).diagnostics[0];
  await browser.resize(640, 720);
  await open(browser, ...input);
  assert.match((await browser.texts('#name'))[0], /^stencil-cleared.json .*wall._Color=#808080/);
  assert.match((await browser.texts('#name'))[0], /--time 2/);
  assert.deepEqual(await browser.texts('.camera'), ['camera 0', 'camera 1']);
  assert.deepEqual((await browser.texts('.quote b, .quote code')).slice(0, 2),
                   [`${path.basename(file)}:${line}`, fs.readFileSync(file, 'utf8').split('\n')[line - 1].trim()]);
  assert.equal((await browser.texts('.fix'))[0], `Tried fix: ${fix}`);
  await browser.press('[', '[');
  await choose(browser, 1, 30, 20);
  assert(await browser.isInView('#when'));
  await browser.click('.finding button');
  await expectHistory(browser, input, ...pixel);
  assert.match((await browser.texts('#draw-title'))[0], new RegExp(`^draw ${draw} `));
  for (const part of ['#next', 'canvas', '#summary']) assert(await browser.isInView(part), part);
  await browser.screenshot('narrow');
}

async function itSuitsAProjector(browser) {
  await browser.resize(1280, 720);
  await open(browser, 'scenes/xray/stencil.json', '--size', '320x180');
  await browser.screenshot('projector');
  assert(await browser.isInView('.source .sets.first'));
  assert(await browser.evaluate(`[...document.querySelectorAll('.source, .line, #verdict')].every(node => parseFloat(getComputedStyle(node).fontSize) >= 14)`));

  const chosen = await choose(browser, 1, 100, 50);
  await browser.click('canvas', 0.8, 0.8, 1);
  assert.deepEqual((await browser.texts('#x, #y')).map(Number), chosen);
  await browser.until(`location.hash.includes('x=${chosen[0]}')`);
  await browser.evaluate(`void (location.hash = '#step=1&x=7&y=9')`);
  await browser.until(`view.step === 1 && view.x === 7 && view.y === 9`);

  await browser.wheel(await browser.pointIn('canvas'), 100);
  await browser.until('scrollY > 0');
  assert.deepEqual(await browser.texts('#zoom-fit'), ['1×']);
  assert.equal(await browser.evaluate(`getComputedStyle(document.querySelector('canvas')).touchAction`), 'manipulation');
}

// As a page with an editor uses the same scripts: pictures at once, then a frame of another size.
async function anotherFrameCanBeShown(browser) {
  const input = ['scenes/check/stencil-cleared.json', '--size', '64x36'];
  const [, packed] = xrast('report', ...input, '-o', '-').toString().match(/id="frame">(.*?)<\/script>/s);
  await open(browser, 'scenes/xray/stencil.json', '--size', '128x72');
  await browser.click('#x');
  await browser.press('End', 'Backspace', 'Backspace', '2', '0', 'Tab');
  await browser.type('36\n');
  await browser.evaluate('showPictures([new ImageData(64, 36), null, null])');
  assert.deepEqual(await browser.texts('.stale output'), ['', '', '']);
  await browser.evaluate(`(inspector.onApply = finding => window.applied = finding.id, showFrame(${packed}))`);
  await expectPane(browser, 0, input);
  await expectHistory(browser, input, 10, 18);
  await browser.click('.apply');
  assert.equal(await browser.evaluate('applied'), 'stencil-cleared');
}

async function warningsOfLoadingAreShown(browser) {
  await open(browser, writeScene('typo.json', {width: 32, height: 18, objects: [{mesh: 'cube', material: {properties: {_Colour: '#ff0000'}}}]}));
  assert.match((await browser.texts('#findings'))[0], /^warning: .*_Colour.*typo.json:\d+/);
}

// Also what the other scenes lack: a viewport, an orthographic camera, masks, a linear colour space.
async function namesStayText(browser) {
  const name = '</script><!--<img src=x onerror="document.body.remove()">&amp; é';
  const scene = path.join(folder, '<b>.json');
  fs.writeFileSync(path.join(folder, 'a.shader'),
                   `// ${name}\nShader "<i>" { SubShader { Pass { Name "<u>" Color (1, 0.5, 0, 0.5) ColorMask RGA BlendOp RevSub, Max
                    Blend DstColor One Stencil { Ref 7 WriteMask 5 Pass Replace } } } }`);
  fs.writeFileSync(scene, JSON.stringify({
    description: name, width: 32, height: 18, color_space: 'linear', materials: {[name]: {shader: 'a.shader'}},
    cameras: [{name, position: [0, 0, -3], orthographic_size: 1, viewport: [0.25, 0, 1, 1], background: '#8090a0'}],
    objects: [{name, mesh: 'cube', material: name, scale: 1.5}, {name, mesh: 'cube', position: [0, 0, -9]}],
  }));
  await open(browser, scene);
  await expectHistory(browser, [scene], ...await choose(browser, 1, 22, 9));
  await expectPane(browser, 0, [scene]);
  assert.deepEqual(await browser.texts('#name, #description'), ['<b>.json', name]);
  for (const key of ['[', ']']) {
    await browser.press(key);
    assert.deepEqual(await browser.texts('img, i, u'), []);
  }
}

inEachBrowser([clickedPixelsMatchExplain, everyFormatMatchesExplain, itWorksByKeyboard, diagnosticsLeadToTheirPixels, itSuitsAProjector,
               anotherFrameCanBeShown, warningsOfLoadingAreShown, namesStayText]).finally(() => fs.rmSync(folder, {recursive: true, force: true}));

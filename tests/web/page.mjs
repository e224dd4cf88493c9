// Uses the playground in Chromium and Firefox as a student would, and holds what it shows to the native program.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import browsers from '../tools/browsers.js';
import {build, changesOf, nativePicture, scratch, xrast} from './support.mjs';

const PAGE = path.join(build, 'index.html');
const COLOR = '#panes figure:first-child canvas';
const EDITOR = `document.querySelector('#editor textarea')`;
const text = async (browser, selector) => (await browser.texts(selector)).join('\n');

// Waits until the page has drawn, recorded and checked its latest files; or has failed to.
const settle = (browser, kind = 'ready') => browser.until(`byId('progress').dataset.kind === '${kind}'`);

async function open(browser, hash, kind) {
  await browser.open(PAGE, hash);
  await browser.until(`typeof byId === 'function'`);
  await settle(browser, kind);
}

// Drafts of one test must not turn up in the next.
async function openAfresh(browser, hash) {
  if (await browser.evaluate(`location.protocol === 'file:'`)) await browser.evaluate(`new Promise(done => setTimeout(() => done(localStorage.clear()), 400))`);
  await open(browser, hash);
}

const shownPicture = browser => browser.evaluate(`(async () => {
  const pixels = panes[0].picture.getContext('2d').getImageData(0, 0, view.width, view.height).data;
  const hash = await crypto.subtle.digest('SHA-256', pixels.filter((_, i) => i % 4 < 3));
  return [...new Uint8Array(hash)].map(byte => byte.toString(16).padStart(2, '0')).join('');
})()`);

// Selects those words in the editor, and types others over them.
async function retype(browser, old, typed) {
  assert(await browser.evaluate(`(input => {
    const start = input.value.indexOf(${JSON.stringify(old)});
    input.focus();
    input.setSelectionRange(start, start + ${old.length});
    return start >= 0;
  })(${EDITOR})`), old);
  await browser.type(typed);
}

const setControl = (browser, name, value) => browser.evaluate(`(input => {
  input.value = '${value}';
  input.dispatchEvent(new Event('change'));
})(document.querySelector('#settings [name="${name}"]'))`);

// The bytes of the file that the button saves.
async function saved(browser, button) {
  await browser.evaluate(`void (window.savedBlob = null, URL.createObjectURL = blob => (savedBlob = blob, '#'), HTMLAnchorElement.prototype.click = () => {})`);
  await browser.click(button);
  await browser.until('savedBlob');
  return Buffer.from(await browser.evaluate(`savedBlob.arrayBuffer().then(bytes => [...new Uint8Array(bytes)].map(byte => byte.toString(16).padStart(2, '0')).join(''))`), 'hex');
}

// Unpacks what "Save files" gives, and returns the scene that the page says to draw.
async function savedScene(browser) {
  const folder = fs.mkdtempSync(path.join(scratch, 'saved-'));
  fs.writeFileSync(`${folder}.zip`, await saved(browser, '#save-files'));
  execFileSync('unzip', ['-q', `${folder}.zip`, '-d', folder]);
  return path.join(folder, (await text(browser, '#toast code')).match(/^xrast render '?(.*?)'? -o /)[1]);
}

const drop = (browser, files) => browser.evaluate(`(dataTransfer => {
  for (const [name, bytes] of ${JSON.stringify(files.map(([name, content]) => [name, Buffer.from(content).toString('base64')]))}) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), letter => letter.charCodeAt(0))], name));
  }
  document.body.dispatchEvent(Object.defineProperty(new Event('drop', {bubbles: true, cancelable: true}), 'dataTransfer', {value: dataTransfer}));
})(new DataTransfer())`);

async function anEditAnErrorAndItsMending(browser) {
  const input = ['scenes/xray/two-pass.json', '--size', '640x360'];
  await openAfresh(browser, '#xray=two-pass');
  await browser.screenshot('first');
  assert.equal(await shownPicture(browser), nativePicture(...input));

  await retype(browser, 'Greater', 'Alwys');
  await settle(browser, 'failed');
  await browser.until(`byId('problems').textContent.includes("'Alwys'")`);
  await browser.screenshot('error');
  const line = fs.readFileSync('scenes/shaders/two-pass.shader', 'utf8').split('\n').findIndex(each => each.includes('ZTest Greater')) + 1;
  assert.match(await text(browser, '#problems'), new RegExp(`^two-pass.shader:${line} error: .*Always`));
  assert.equal(await text(browser, '.lines [data-severity=error]'), '            ZTest Alwys');

  await browser.press('Backspace', 'Backspace', 'a', 'y', 's');
  await settle(browser);
  input.push('--set', 'figure.0.ZTest=Always');
  assert.equal(await text(browser, '#problems'), '');
  assert.equal(await shownPicture(browser), nativePicture(...input));
  assert.deepEqual(await saved(browser, '#save-png'), xrast('render', ...input, '-o', '-'));

  await browser.click(COLOR, 0.545, 0.66);
  const explained = xrast('explain', ...input, ...await browser.texts('#x, #y')).toString();
  assert.equal(await text(browser, '#verdict'), explained.trimEnd().split('\n').at(-1));
  const depthTests = (await browser.texts('#history .line')).filter(each => each.startsWith('depth '));
  assert.deepEqual(depthTests, explained.split('\n').map(each => each.trim()).filter(each => each.startsWith('depth ')));
  assert(depthTests.length > 2);

  await browser.click('#previous');
  assert.equal(await shownPicture(browser), nativePicture(...input, '--until', 3));
}

async function aControlEditsTheSourceAndAFixMendsIt(browser) {
  const input = ['docs/lessons/03-depth-test/scene.json'];
  await openAfresh(browser, '#lesson=03-depth-test');
  await setControl(browser, 'ZTest', 'Greater');
  await settle(browser);
  assert.match(await text(browser, '#editor textarea'), /ZTest Greater/);
  assert.notEqual(await shownPicture(browser), nativePicture(...input));
  assert.equal(await shownPicture(browser), nativePicture(await savedScene(browser)));
  await browser.click('#undo');
  await settle(browser);
  assert.equal(await shownPicture(browser), nativePicture(...input));

  const exercise = 'docs/lessons/16-two-pass-rim/exercise.json', [{id, sets}] = JSON.parse(xrast('check', exercise, '--json')).diagnostics;
  await openAfresh(browser, '#exercise=16-two-pass-rim');
  assert.match(await text(browser, '.finding h3'), new RegExp(id));
  await browser.click('.finding .apply');
  await browser.until(`byId('tabs').querySelector('.edited')`);
  await settle(browser);
  assert.doesNotMatch(await text(browser, '#findings'), new RegExp(id));
  assert.equal(await shownPicture(browser), nativePicture(exercise, ...sets.flatMap(set => ['--set', set])));
}

async function dragsAndKeysMoveThings(browser) {
  await openAfresh(browser, '#xray=stencil');
  const pictures = [await shownPicture(browser)], {x, y} = await browser.pointIn(COLOR);
  const drag = () => browser.drag([0, 20, 40, 60].map(step => ({x: x - step, y: y + step / 4})));
  for (const act of [drag, async () => (await browser.click('#move'), drag()), () => browser.press('a', 'a', 'w')]) {
    const link = await browser.evaluate('location.hash');
    await act();
    await browser.until(`location.hash !== '${link}'`);
    await settle(browser);
    assert(!pictures.includes(await shownPicture(browser)));
    pictures.push(await shownPicture(browser));
  }
  const scene = await savedScene(browser), [, , figure, rim] = JSON.parse(fs.readFileSync(scene)).objects;
  assert.equal(pictures.at(-1), nativePicture(scene));
  assert(figure.position[0] < 0.3);
  assert.deepEqual(rim.position, figure.position);
  await browser.click('#reset-view');
  await settle(browser);
  assert.equal(await shownPicture(browser), pictures[0]);
}

async function anExerciseIsGraded(browser) {
  await browser.resize(820, 1180);
  await openAfresh(browser, '#exercise=01-coverage');
  await browser.screenshot('tablet');
  assert(await browser.evaluate('document.documentElement.scrollWidth <= innerWidth'));
  assert.notDeepEqual(await browser.texts('#expectations .fails'), []);
  assert((await text(browser, '#expectations .fails')).includes(`(${(await browser.texts('#x, #y')).join(', ')})`));
  await browser.click('#solution summary');
  for (const {before, after} of changesOf((await browser.texts('#solution pre div')).join('\n'))) await retype(browser, before.trim(), after.trim());
  await settle(browser);
  assert.deepEqual(await browser.texts('#expectations .fails'), []);
  assert.match(await text(browser, '#grade'), /^All \d+ expectations hold/);
}

async function editsOutliveAReloadAndTravelInALink(browser) {
  const markup = '<img src=x onerror=alert(1)></script>';
  await openAfresh(browser, '#lesson=03-depth-test');
  await browser.click('#tabs button');
  await retype(browser, '"description": "', `"description": "${markup}`);
  await retype(browser, '"name": "', `"name": "${markup}`);
  const edited = await text(browser, '#editor textarea');
  await browser.reload();
  await browser.until(`typeof byId === 'function'`);
  await settle(browser);
  await browser.click('#tabs button');
  assert.equal(await text(browser, '#editor textarea'), edited);

  await browser.click('#share');
  await browser.until(`byId('toast').textContent`);
  await openAfresh(browser, await browser.evaluate('location.hash'));
  await browser.click('#tabs button');
  assert.equal(await text(browser, '#editor textarea'), edited);
  for (const selector of ['#about', '#chips', '#pass option']) assert((await browser.evaluate(`[...document.querySelectorAll('${selector}')].map(node => node.textContent).join()`)).includes(markup), selector);
  assert.equal(await browser.evaluate('document.images.length'), 0);

  await open(browser, (await browser.evaluate('location.hash')).slice(0, -40));
  assert.match(await text(browser, '#toast'), /damaged/);
}

async function droppedFilesAreUsedAndKept(browser) {
  await openAfresh(browser, '#xray=silhouette');
  const pictures = [await shownPicture(browser)];
  const pyramid = 'v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 4/3 2/2\nf 2/1 4/3 3/2\nf 3/1 4/3 1/2\n';
  for (const file of [['my ghost.shader', fs.readFileSync('src/cli/embedded/xray.shader')], ['pyramid.obj', pyramid], ['stones.png', fs.readFileSync('scenes/assets/flagstones.png')]]) {
    await drop(browser, [file]);
    await browser.until(`byId('toast').textContent.includes('now has ${file[0]}')`);
    await settle(browser);
    assert(!pictures.includes(await shownPicture(browser)), file[0]);
    pictures.push(await shownPicture(browser));
  }
  await browser.screenshot('dropped');
  assert.equal(pictures.at(-1), nativePicture(await savedScene(browser)));
  await open(browser, '#xray=silhouette');
  assert.equal(await shownPicture(browser), pictures.at(-1));
}

async function aUrpShaderGetsASceneOfItsOwn(browser) {
  await openAfresh(browser, '#lesson=03-depth-test');
  await drop(browser, [['urp.shader', fs.readFileSync('tests/web/urp.shader')]]);
  await browser.until(`byId('brief-title').textContent === 'urp.shader.json'`);
  await settle(browser);
  assert.equal(await shownPicture(browser), nativePicture('tests/web/urp.shader', '--size', '640x360'));
}

async function aSlowShaderLeavesThePageAlive(browser) {
  await openAfresh(browser, '#xray=two-pass');
  const before = await shownPicture(browser);
  await drop(browser, [['slow.shader', fs.readFileSync('tests/web/slow.shader')]]);
  await settle(browser, 'slow');
  await browser.click('#stop');
  await settle(browser, 'failed');
  assert.match(await text(browser, '#problems'), /you stopped it/);

  await retype(browser, 'sin', 'cos');
  await settle(browser, 'slow');
  await browser.click('#restart');
  await settle(browser);
  assert.equal(await shownPicture(browser), before);
}

// A further argument is a pattern that chooses among them.
const only = process.argv[4] ?? '';
await browsers.inEachBrowser([anEditAnErrorAndItsMending, aControlEditsTheSourceAndAFixMendsIt, dragsAndKeysMoveThings, anExerciseIsGraded,
                              editsOutliveAReloadAndTravelInALink, droppedFilesAreUsedAndKept, aUrpShaderGetsASceneOfItsOwn,
                              aSlowShaderLeavesThePageAlive]
  .filter(test => new RegExp(only).test(test.name)));

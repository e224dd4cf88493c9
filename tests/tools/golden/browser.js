// Drives the page of failures in real browsers: node tests/tools/golden/browser.js XRAST
'use strict';
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {inEachBrowser} = require('../browsers.js');

const program = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'xrast-failures-'));
process.on('exit', () => fs.rmSync(folder, {recursive: true, force: true}));

function xrast(status, ...words) {
  const result = spawnSync(program, words, {cwd: folder, encoding: 'utf8'});
  assert.equal(result.status, status, result.stdout + result.stderr);
}

async function openFailure(browser, ...options) {
  xrast(1, 'test', '.', '--golden', 'golden', ...options);
  await browser.resize(1280, 720);
  await browser.open(path.join(folder, 'golden-failures', 'failures.html'));
  assert(await browser.evaluate('[...document.images].every(image => image.naturalWidth > 0)'));
}

// What is seen at a share of the first picture's width: "golden" or "actual", and the label above it.
async function shownAt(browser, across) {
  const box = await browser.box('.wipe');
  const x = box.x + across * box.width;
  return browser.evaluate(`[document.elementFromPoint(${x}, ${box.y + box.height / 2}).alt.split(' ')[0],
                            document.elementFromPoint(${x}, ${box.y + 5}).textContent]`);
}

const before = ['golden', 'before (golden)'], after = ['actual', 'after (actual)'];

async function leadsWithTheCauseAndThePicture(browser) {
  await openFailure(browser, '--set', 'hero._XRayColor=#ff4000');
  assert.match((await browser.texts('.cause'))[0], /"figure" pass 0: _XRayColor was #20c0ff and is #ff4000/);
  assert.match((await browser.texts('.accept code'))[0], /^xrast test \S+ --golden golden .* --update$/);
  for (const part of ['.cause', '.accept', '.wipe']) assert(await browser.isInView(part), part);
  await browser.screenshot('failure');
}

async function opensOnTheChangeAndDrags(browser) {
  await openFailure(browser, '--set', 'hero._XRayColor=#ff4000');
  // The x-ray lies between columns 238 and 320 of 640.
  assert.deepEqual(await shownAt(browser, 238 / 640), before);
  assert.deepEqual(await shownAt(browser, 320 / 640), after);
  await browser.drag([await browser.pointIn('.wipe', 0.45), await browser.pointIn('.wipe', 0.8)]);
  assert.deepEqual(await shownAt(browser, 0.77), before);
  assert.deepEqual(await shownAt(browser, 0.83), after);
  await browser.evaluate(`document.querySelector('.wipe input').focus()`);
  await browser.press('Home');
  assert.deepEqual(await shownAt(browser, 0.05), after);
}

async function enlargesASmallChange(browser) {
  const scene = path.join(folder, 'scene.json'), text = fs.readFileSync(scene, 'utf8');
  fs.writeFileSync(scene, text.replace('"objects": [', '$&{"name": "<b>speck</b>", "mesh": "sphere", "position": [1.5, 1, 0], "scale": 0.1},'));
  await openFailure(browser);
  fs.writeFileSync(scene, text);
  assert.match((await browser.texts('.cause'))[0], /"<b>speck<\/b>": it is new/);
  const widths = async () => (await browser.box('.wipe img')).width / (await browser.box('.wipe')).width;
  assert(await widths() > 8);
  await browser.screenshot('failure-small');
  await browser.click('figcaption input');
  assert(Math.abs(await widths() - 1) < 0.01);
}

async function explainsDepthAndStencil(browser) {
  await openFailure(browser, '--set', 'wall.Stencil.Ref=3', '--set', 'wall.Stencil.Pass=Replace', '--set', 'wall.Offset=0,-9');
  assert.deepEqual(await browser.texts('h3'), ['depth', 'stencil']);
  const legend = (await browser.texts('.legend li')).join();
  assert.match(legend, /\(nearest\).*\(farthest\),cleared,0,3$/);
  await browser.screenshot('failure-depth');
}

async function showsAnotherSize(browser) {
  await openFailure(browser, '--size', '200x200');
  assert.deepEqual(await browser.texts('figcaption'), ['before (golden), 640 x 360', 'after (actual), 200 x 200']);
}

async function listsSeveralFailures(browser) {
  const other = path.join(folder, 'z 中#.json');
  fs.copyFileSync(path.join(folder, 'scene.json'), other);
  await openFailure(browser, '--set', 'hero.Hidden.ZWrite=On', '--set', 'hero.queue=1999', '--set', 'wall._Color=#808080');
  fs.rmSync(other);
  assert(await browser.isInView('.wipe'));
  await browser.screenshot('failures');
  await browser.click('summary');
  await browser.click('details li:last-child a');
  assert(await browser.isInView('section:last-of-type h2'));
}

xrast(0, 'init', '.');
inEachBrowser([leadsWithTheCauseAndThePicture, opensOnTheChangeAndDrags, enlargesASmallChange, explainsDepthAndStencil, showsAnotherSize,
               listsSeveralFailures]);

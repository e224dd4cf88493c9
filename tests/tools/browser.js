// node tests/tools/browser.js XRAST [SCREENSHOT_FOLDER]
// Drives reports in headless Chromium with real clicks and keys, and holds them to `explain` and `render`.
'use strict';
const assert = require('node:assert/strict');
const {execFileSync, spawn} = require('node:child_process');
const {createHash} = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');

const [program, screenshots] = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'xrast-report-'));
const xrast = (...words) => execFileSync(program, words.map(String), {maxBuffer: 1 << 28, stdio: 'pipe'});

// The DevTools protocol over a pair of pipes: JSON messages, each ended by a 0 byte.
class Browser {
  constructor() {
    const options = ['--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--remote-debugging-pipe',
                     '--disable-background-networking', '--disable-component-update', '--no-first-run',
                     '--host-resolver-rules=MAP * ~NOTFOUND', `--user-data-dir=${folder}/profile`];
    this.process = spawn('chromium', options, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.exited = new Promise(resolve => this.process.on('close', resolve));
    Object.assign(this, {waiting: new Map(), problems: [], lastId: 0});
    let rest = '';
    this.process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (rest + text).split('\0');
      rest = messages.pop();
      messages.forEach(message => this.receive(JSON.parse(message)));
    });
  }

  receive(message) {
    const {id, method, params} = message;
    this.waiting.get(id)?.(message);
    const fetches = method === 'Network.requestWillBeSent' && params.type !== 'Document';
    if (fetches || method === 'Runtime.exceptionThrown' || method === 'Log.entryAdded') this.problems.push(params);
  }

  async send(method, params = {}) {
    const id = ++this.lastId;
    this.process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    const {error, result} = await new Promise(resolve => this.waiting.set(id, resolve));
    assert.ifError(error);
    return result;
  }

  async start() {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Network', 'Log']) await this.send(`${domain}.enable`);
    await this.send('Emulation.setDeviceMetricsOverride', {width: 1920, height: 1080, deviceScaleFactor: 1, mobile: false});
  }

  async evaluate(expression) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    assert.equal(exceptionDetails?.exception.description, undefined);
    return result.value;
  }

  async open(...input) {
    const page = path.join(folder, `${this.lastId}.html`);
    xrast('report', ...input, '-o', page);
    await this.send('Page.navigate', {url: pathToFileURL(page).href});
    await this.evaluate(`new Promise(resolve => document.readyState === 'complete' ? resolve() : onload = () => resolve())`);
    assert.deepEqual(this.problems, []);
    await this.evaluate('started');
    return fs.statSync(page).size;
  }

  texts(selector) {
    return this.evaluate(`[...document.querySelectorAll('${selector}')].map(node => node.value || node.textContent)`);
  }

  // At a share of the element's width and height.
  async click(selector, across = 0.5, down = 0.5) {
    const box = await this.evaluate(`(node => (node.scrollIntoView({block: 'nearest'}), node.getBoundingClientRect().toJSON()))
                                     (document.querySelector('${selector}'))`);
    const at = {x: box.x + across * box.width, y: box.y + down * box.height, button: 'left', clickCount: 1};
    for (const type of ['mousePressed', 'mouseReleased']) await this.send('Input.dispatchMouseEvent', {type, ...at});
  }

  async press(...keys) {
    for (const key of keys) {
      const windowsVirtualKeyCode = {Tab: 9, End: 35, Home: 36}[key];
      for (const type of ['keyDown', 'keyUp']) await this.send('Input.dispatchKeyEvent', {type, key, windowsVirtualKeyCode});
    }
  }

  async screenshot(name) {
    if (!screenshots) return;
    const {data} = await this.send('Page.captureScreenshot');
    fs.writeFileSync(path.join(screenshots, `${name}.png`), data, 'base64');
  }
}

// The page leaves out a draw's state here, and the shader's colour before it became bytes.
async function expectHistory(browser, input, x, y) {
  const lines = xrast('explain', ...input, x, y).toString().trimEnd().split('\n');
  const expected = lines.slice(1, -2).filter(line => /^(\S|  (triangle|after|  ))/.test(line))
    .map(line => line.trim().replace(/, from \(.*?\)/, '').replace(':  ', ': '));
  assert.deepEqual(await browser.texts('#x, #y'), [String(x), String(y)]);
  assert.deepEqual(await browser.texts('#history button, #history .heading, #history .line'), expected);
  assert.deepEqual(await browser.texts('#verdict'), lines.slice(-1));
}

async function expectPane(browser, pane, input, ...options) {
  const shown = await browser.evaluate(`(async () => {
    const pixels = panes[${pane}].picture.getContext('2d').getImageData(0, 0, frame.width, frame.height).data;
    const hash = await crypto.subtle.digest('SHA-256', pixels.filter((_, i) => i % 4 < 3));
    return [...new Uint8Array(hash)].map(byte => byte.toString(16).padStart(2, '0')).join('');
  })()`);
  assert.equal(shown, createHash('sha256').update(xrast('render', ...input, '--raw', ...options)).digest('hex'));
}

async function clickedPixelsMatchExplain(browser) {
  for (const name of ['silhouette', 'replacement', 'two-pass', 'stencil']) {
    const input = [`scenes/xray/${name}.json`];
    const size = await browser.open(...input);
    console.log(`${input}: ${size} bytes`);
    assert(size < 8e6);
    await expectPane(browser, 0, input);
    for (const [pane, x, y] of [[1, 520, 330], [2, 555, 100], [3, 12, 500]]) {
      await browser.click(`figure:nth-child(${pane}) canvas`, (x + 0.5) / 960, (y + 0.5) / 540);
      await expectHistory(browser, input, x, y);
    }
  }
}

async function itWorksByKeyboard(browser) {
  const input = ['scenes/xray/stencil.json', '--size', '480x270'];
  await browser.open(...input);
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

async function diagnosticsLeadToTheirPixels(browser) {
  const input = ['scenes/check/stencil-cleared.json'];
  const {pixel, draw} = JSON.parse(xrast('check', ...input, '--json')).diagnostics[0];
  await browser.open(...input);
  await browser.press('[', '[');
  await browser.click('canvas', 0.1, 0.1);
  await browser.click('.finding button');
  await expectHistory(browser, input, ...pixel);
  assert.match((await browser.texts('#draw-title'))[0], new RegExp(`^draw ${draw} `));
  await browser.screenshot('diagnostics');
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
  await browser.open(scene);
  await browser.click('canvas', 22.5 / 32, 9.5 / 18);
  await expectHistory(browser, [scene], 22, 9);
  await expectPane(browser, 0, [scene]);
  assert.deepEqual(await browser.texts('#name, #description'), ['<b>.json', name]);
  for (const key of ['[', ']']) {
    await browser.press(key);
    assert.deepEqual(await browser.texts('img, i, u'), []);
  }
}

async function main() {
  const browser = new Browser();
  const timer = setTimeout(() => browser.process.kill(), 600e3);
  process.exitCode = 1;
  try {
    await browser.start();
    for (const test of [clickedPixelsMatchExplain, itWorksByKeyboard, diagnosticsLeadToTheirPixels, namesStayText]) {
      await test(browser);
      assert.deepEqual(browser.problems, []);
      console.log(`passed: ${test.name}`);
    }
    process.exitCode = 0;
  } finally {
    clearTimeout(timer);
    browser.process.kill();
    await browser.exited;
    fs.rmSync(folder, {recursive: true, force: true, maxRetries: 10});
  }
}

main();

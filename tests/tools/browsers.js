// Headless Chromium and Firefox behind one small interface, with real clicks and keys and no packages.
//
//     await inEachBrowser([async function aTest(browser) { await browser.open(file); ... }]);
//
// BROWSERS=firefox in the environment chooses one, and SCREENSHOTS=FOLDER keeps pictures of the pages.
'use strict';
const assert = require('node:assert/strict');
const {spawn} = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');

// Keys that are not characters, as each protocol numbers them.
const KEYS = {
  Backspace: [8, '\uE003'], Tab: [9, '\uE004'], Enter: [13, '\uE006'], Escape: [27, '\uE00C'], End: [35, '\uE010'], Home: [36, '\uE011'],
  ArrowLeft: [37, '\uE012'], ArrowUp: [38, '\uE013'], ArrowRight: [39, '\uE014'], ArrowDown: [40, '\uE015'], Delete: [46, '\uE017'],
};

const PATIENCE = 60e3; // Milliseconds, for any one thing that a test waits for.

// Both protocols are JSON commands with an id. `problems` collects the page's errors and whatever it fetches.
class Browser {
  constructor(name, command, options, stdio) {
    Object.assign(this, {name, waiting: new Map(), problems: [], lastId: 0, process: spawn(command, options, {stdio})});
    this.exited = new Promise(resolve => this.process.on('close', resolve));
  }

  receive(message) {
    this.waiting.get(message.id ?? message.method)?.(message);
    if (this.isProblem(message)) this.problems.push(message.params);
  }

  // A browser that hangs or ends fails the run, with an error that says what was awaited.
  expect(what, listen) {
    let timer;
    return new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`${this.name} hangs at ${what}`)), PATIENCE);
      this.exited.then(() => reject(new Error(`${this.name} ended before ${what}`)));
      listen(resolve);
    }).finally(() => clearTimeout(timer));
  }

  async send(method, params = {}) {
    const id = ++this.lastId;
    this.write({id, method, params});
    const {error, message, result} = await this.expect(`${method} ${JSON.stringify(params).slice(0, 300)}`,
                                                       resolve => this.waiting.set(id, resolve));
    assert(!error, `${method}: ${message ?? JSON.stringify(error)}`);
    return result;
  }

  // By way of a blank page, since an address that differs only after its # loads nothing.
  async open(file, hash = '') {
    for (const url of ['about:blank', pathToFileURL(file).href + hash]) await this.load(() => this.navigate(url));
    assert.deepEqual(this.problems, []);
  }

  reload() {
    return this.load(() => this.evaluate('void setTimeout(() => location.reload())'));
  }

  // A command's answer is not enough: Firefox gives it early if the old page changes its address just then, as the
  // report and the playground do after a pause. Nor is the event, which in Chromium may be that of its first blank page.
  async load(begin) {
    await Promise.all([this.expect('the load of a page', resolve => this.waiting.set(this.loadEvent, resolve)), begin()]);
    await this.evaluate(`new Promise(resolve => document.readyState === 'complete' ? resolve() : onload = () => resolve())`);
  }

  // The expression may give a promise. Its value comes back as JSON does.
  async evaluate(expression) {
    return JSON.parse(await this.evaluateText(`(async () => JSON.stringify(await (${expression})) ?? 'null')()`));
  }

  texts(selector) {
    return this.evaluate(`[...document.querySelectorAll('${selector}')].map(node => node.value || node.textContent)`);
  }

  box(selector) {
    return this.evaluate(`document.querySelector('${selector}').getBoundingClientRect().toJSON()`);
  }

  // Whether all of it is inside the window, and its left end is not scrolled away or covered.
  isInView(selector) {
    return this.evaluate(`(node => (box => box.top >= 0 && box.bottom <= innerHeight &&
      node.contains(document.elementFromPoint(box.left + 5, box.top + box.height / 2)))(node.getBoundingClientRect()))(document.querySelector('${selector}'))`);
  }

  // The point at a share of the element's width and height, after scrolling to it if need be.
  async pointIn(selector, across = 0.5, down = 0.5) {
    if (!await this.isInView(selector)) await this.evaluate(`document.querySelector('${selector}').scrollIntoView({block: 'center'})`);
    const box = await this.box(selector);
    return {x: Math.round(box.x + across * box.width), y: Math.round(box.y + down * box.height)};
  }

  async click(selector, across, down, button = 0) {
    await this.drag([await this.pointIn(selector, across, down)], button);
  }

  type(text) {
    return this.press(...[...text].map(character => character === '\n' ? 'Enter' : character));
  }

  // Waits for something that the page does in its own time, such as smooth scrolling.
  async until(expression) {
    for (const deadline = Date.now() + PATIENCE; !await this.evaluate(expression);) {
      assert(Date.now() < deadline, `never true: ${expression}`);
      await new Promise(resolve => setTimeout(resolve, 50));
    }
  }

  async screenshot(name) {
    const folder = process.env.SCREENSHOTS;
    if (folder) fs.writeFileSync(path.join(folder, `${name}-${this.name}.png`), await this.capture(), 'base64');
  }
}

// The DevTools protocol over a pair of pipes, each message ended by a 0 byte.
class Chromium extends Browser {
  loadEvent = 'Page.loadEventFired';

  constructor(profile) {
    const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []; // As root it does not start otherwise.
    super('chromium', 'chromium', ['--headless', ...sandbox, '--disable-gpu', '--disable-dev-shm-usage', '--remote-debugging-pipe',
                                   '--disable-background-networking', '--disable-component-update', '--no-first-run',
                                   '--host-resolver-rules=MAP * ~NOTFOUND', `--user-data-dir=${profile}`],
          ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']);
    let rest = '';
    this.process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (rest + text).split('\0');
      rest = messages.pop();
      messages.forEach(message => this.receive(JSON.parse(message)));
    });
  }

  write(command) {
    this.process.stdio[3].write(`${JSON.stringify({...command, sessionId: this.session})}\0`);
  }

  isProblem({method, params}) {
    const fetches = method === 'Network.requestWillBeSent' && !/^(file|data|blob):/.test(params.request.url);
    return fetches || method === 'Runtime.exceptionThrown' || (method === 'Log.entryAdded' && params.entry.level === 'error');
  }

  async start() {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Network', 'Log']) await this.send(`${domain}.enable`);
  }

  navigate(url) {
    return this.send('Page.navigate', {url});
  }

  resize(width, height) {
    return this.send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
  }

  async evaluateText(expression) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    assert.equal(exceptionDetails?.exception.description, undefined);
    return result.value;
  }

  // Presses at the first point, moves through the others, and lets go.
  async drag(points, button = 0) {
    const send = (type, point) => this.send('Input.dispatchMouseEvent', {type, ...point, button: ['left', 'middle', 'right'][button], clickCount: 1});
    await send('mousePressed', points[0]);
    for (const point of points.slice(1)) await send('mouseMoved', point);
    await send('mouseReleased', points.at(-1));
  }

  wheel(point, deltaY) {
    return this.send('Input.dispatchMouseEvent', {type: 'mouseWheel', ...point, deltaX: 0, deltaY});
  }

  async press(...keys) {
    for (const key of keys) {
      const [windowsVirtualKeyCode] = KEYS[key] ?? [], text = key === 'Enter' ? '\r' : KEYS[key] ? undefined : key;
      await this.send('Input.dispatchKeyEvent', {type: 'keyDown', key, text, windowsVirtualKeyCode});
      await this.send('Input.dispatchKeyEvent', {type: 'keyUp', key, windowsVirtualKeyCode});
    }
  }

  async capture() {
    return (await this.send('Page.captureScreenshot')).data;
  }
}

// WebDriver BiDi, over a WebSocket to the port that this Firefox chose on this machine.
class Firefox extends Browser {
  loadEvent = 'browsingContext.load';

  constructor(profile) {
    fs.writeFileSync(path.join(profile, 'user.js'), 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n');
    super('firefox', 'firefox-esr', ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'], ['ignore', 'ignore', 'pipe']);
  }

  async connect() {
    let said = '';
    const port = await this.expect('its start', resolve => this.process.stderr.setEncoding('utf8').on('data', text => {
      const found = (said += text).match(/listening on ws:\/\/127\.0\.0\.1:(\d+)\s/);
      if (found) resolve(found[1]);
    }));
    const headers = {Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Version': 13, 'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64')};
    return this.expect('the connection', resolve =>
      http.get({host: '127.0.0.1', port, path: '/session', headers}).on('upgrade', (_, socket) => resolve(socket)));
  }

  // A frame has two bytes, then a longer length if the second is 126 or 127, then its text.
  readFrames(bytes) {
    while (bytes.length >= 10) {
      const start = {126: 4, 127: 10}[bytes[1]] ?? 2;
      const end = start + (start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6));
      if (bytes.length < end) break;
      if ((bytes[0] & 15) === 1) this.receive(JSON.parse(bytes.subarray(start, end)));
      bytes = bytes.subarray(end);
    }
    return bytes;
  }

  // A client must mask its text, and Firefox refuses a mask of zeros. Padding lets short texts take the 16-bit length.
  write(command) {
    const text = Buffer.from(JSON.stringify(command).padEnd(126)).map(byte => byte ^ 1);
    const length = Buffer.alloc(text.length > 0xFFFF ? 8 : 2);
    length.length === 2 ? length.writeUInt16BE(text.length) : length.writeUInt32BE(text.length, 4);
    this.socket.write(Buffer.concat([Buffer.from([0x81, 0x80 | (length.length === 2 ? 126 : 127)]), length, Buffer.alloc(4, 1), text]));
  }

  isProblem({method, params}) {
    return method === 'log.entryAdded' && params.level === 'error';
  }

  async start() {
    let rest = Buffer.alloc(0);
    this.socket = (await this.connect()).on('data', bytes => rest = this.readFrames(Buffer.concat([rest, bytes]))).on('error', () => {});
    this.socket.on('close', () => this.process.kill());
    await this.send('session.new', {capabilities: {}});
    await this.send('session.subscribe', {events: ['log.entryAdded']});
    this.context = (await this.send('browsingContext.create', {type: 'tab'})).context;
    await this.send('session.subscribe', {events: [this.loadEvent], contexts: [this.context]});
  }

  navigate(url) {
    return this.send('browsingContext.navigate', {context: this.context, url, wait: 'complete'});
  }

  resize(width, height) {
    return this.send('browsingContext.setViewport', {context: this.context, viewport: {width, height}});
  }

  async evaluateText(expression) {
    const {result, exceptionDetails} = await this.send('script.evaluate', {expression, target: {context: this.context}, awaitPromise: true});
    assert.equal(exceptionDetails?.text, undefined);
    return result.value;
  }

  perform(type, actions) {
    return this.send('input.performActions', {context: this.context, actions: [{type, id: type, actions}]});
  }

  drag(points, button = 0) {
    const [first, ...others] = points.map(point => ({type: 'pointerMove', ...point}));
    return this.perform('pointer', [first, {type: 'pointerDown', button}, ...others, {type: 'pointerUp', button}]);
  }

  wheel(point, deltaY) {
    return this.perform('wheel', [{type: 'scroll', ...point, deltaX: 0, deltaY}]);
  }

  press(...keys) {
    return this.perform('key', keys.flatMap(key => ['keyDown', 'keyUp'].map(type => ({type, value: KEYS[key]?.[1] ?? key}))));
  }

  async capture() {
    return (await this.send('browsingContext.captureScreenshot', {context: this.context})).data;
  }
}

// A browser's children may go on writing there for a moment after it has ended.
async function removeProfile(profile) {
  for (let tries = 1; fs.existsSync(profile); tries++) {
    try {
      fs.rmSync(profile, {recursive: true, force: true});
    } catch (error) {
      assert(tries < 50, error);
      await new Promise(resolve => setTimeout(resolve, 200));
    }
  }
}

// Each test starts in a window of 1920x1080.
async function inEachBrowser(tests) {
  process.exitCode = 1;
  for (const name of (process.env.BROWSERS ?? 'chromium firefox').split(' ')) {
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'xrast-browser-'));
    const browser = new {chromium: Chromium, firefox: Firefox}[name](profile);
    try {
      await browser.start();
      for (const test of tests) {
        await browser.resize(1920, 1080);
        await test(browser);
        assert.deepEqual(browser.problems, []);
        console.log(`passed in ${name}: ${test.name}`);
      }
    } finally {
      browser.process.kill();
      await browser.exited;
      await removeProfile(profile);
    }
  }
  process.exitCode = 0;
}

module.exports = {inEachBrowser};

// node src/web/pack.mjs BUILD VERSION: prints the playground as one HTML file. BUILD has engine.js and engine.wasm.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {deflateSync} from 'node:zlib';
import {packArchive} from './page/archive.mjs';
import {readStarts, startEngine} from './starts.mjs';

const PAGE = 'src/web/page', REPORT = 'src/tools/report/embedded';
const REPORT_SCRIPTS = ['frame.js', 'history.js', 'panes.js', 'inspector.js'];
const MOST_BYTES = 3_000_000;

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

// A page on disk cannot import modules, so each is written out after those that it imports, all in one scope.
function joinModules(name, joined = new Set()) {
  if (joined.has(name)) return '';
  joined.add(name);
  const IMPORT = /^import \{.*\} from '\.\/(.*)';\n/gm, text = read(PAGE, name);
  return [...text.matchAll(IMPORT)].map(([, imported]) => joinModules(imported, joined)).join('') + text.replace(IMPORT, '').replace(/^export /gm, '');
}

async function makeBundle(build) {
  const {starts, files} = readStarts(await startEngine(build));
  const program = [['engine', fs.readFileSync(path.join(build, 'engine.wasm'))], ['worker', read(build, 'engine.js') + joinModules('worker.mjs')]];
  return deflateSync(packArchive({starts}, new Map([...program, ...files])), {level: 9}).toString('base64');
}

const [build, version] = process.argv.slice(2);
const scripts = [...REPORT_SCRIPTS.map(name => ['', read(REPORT, name)]), [' type="module"', joinModules('main.mjs')]];
const parts = {
  version,
  // The browser runs these scripts and no other, whatever a link's text manages to put into the page.
  hashes: scripts.map(([, text]) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`).join(' '),
  styles: read(REPORT, 'report.css') + read(PAGE, 'playground.css'),
  inspector: read(REPORT, 'inspector.html'),
  bundle: await makeBundle(build),
  scripts: scripts.map(([type, text]) => `<script${type}>${text}</script>`).join('\n'),
};
const page = Buffer.from(read(PAGE, 'index.html').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
if (page.length >= MOST_BYTES) throw new Error(`the page has ${page.length} bytes, and must stay under ${MOST_BYTES}`);
process.stdout.write(page);

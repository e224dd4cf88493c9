// The command line for Node says what the native program says, with the same exit status.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, program, scratch} from './support.mjs';

function run(command, ...words) {
  const {status, stdout, stderr} = spawnSync(command, words, {encoding: 'latin1', maxBuffer: 1 << 28});
  return {status, stdout, stderr};
}

const underNode = (...words) => run(process.execPath, path.join(build, 'xrast.js'), ...words);

for (const [status, ...words] of [
  [0, 'render', 'scenes/xray/stencil.json', '--raw'],
  [0, 'explain', 'scenes/xray/replacement.json', '530', '330'],
  [1, 'check', 'scenes/check/z-fighting.json', '--strict'],
  [2, 'render', 'scenes/no such scene.json', '-o', '-'],
]) {
  test(`xrast ${words.join(' ')}`, () => assert.deepEqual(underNode(...words), {...run(program, ...words), status}));
}

test('it writes files, and draws no progress bar into a pipe', () => {
  const golden = path.join(scratch, 'golden'), {status, stdout, stderr} = underNode('test', 'scenes/xray', '--golden', golden, '--update');
  assert.deepEqual([status, (stdout + stderr).match(/[\r\x1b]/)], [0, null]);
  assert.notDeepEqual(fs.readdirSync(golden), []);
  assert.equal(run(program, 'test', 'scenes/xray', '--golden', golden).status, 0);
});

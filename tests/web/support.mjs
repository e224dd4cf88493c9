// What the playground's tests share. Each is run as: node tests/web/NAME.mjs WEB XRAST, where WEB is the folder that
// `make web` filled and XRAST is the native program, which the playground must agree with.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const [build, program] = process.argv.slice(2).map(each => path.resolve(each));

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'xrast-web-'));
process.on('exit', () => fs.rmSync(scratch, {recursive: true, force: true}));

export const xrast = (...words) => execFileSync(program, words.map(String), {maxBuffer: 1 << 28, stdio: 'pipe'});
export const sha256 = bytes => createHash('sha256').update(bytes).digest('hex');

// The hash of the RGB bytes that the native program draws.
export const nativePicture = (...words) => sha256(xrast('render', ...words, '--raw'));

// A lesson's solution as a list of {file, before, after}.
export const changesOf = diff => diff.split(/^--- /m).slice(1).map(change => {
  const [file, ...lines] = change.trimEnd().split('\n');
  const without = sign => lines.filter(line => line[0] !== sign).map(line => `${line.slice(1)}\n`).join('');
  return {file, before: without('+'), after: without('-')};
});

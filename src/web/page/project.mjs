// What the user is working on: a starting point, and the files that differ from those that came with the page. A
// project never changes, so undoing is going back to an earlier one.
import {normalPath} from './engine.mjs';

const TEXT_ENDINGS = /\.(json|shader|cginc|hlsl|glslinc|mtl)$/i;
const LARGEST_TEXT = 1 << 19;

export const fileName = path => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = path => path.slice(0, path.lastIndexOf('/') + 1);

// A path that stays inside the project, here and when its files are unpacked on any system.
export const isSafePath = path => typeof path === 'string' && path.length <= 1024 && path === normalPath(path) &&
                                  !/^$|^\.\.(\/|$)|[\\:\0-\x1f]/.test(path);

// The path as a file in the folder of `from` would write it.
export function relativePath(from, path) {
  const up = from.split('/').slice(0, -1), down = path.split('/');
  while (up.length && up[0] === down[0]) [up, down].forEach(parts => parts.shift());
  return [...up.map(() => '..'), ...down].join('/');
}

// Source files become strings, with the line ends that an editor has. The rest stay bytes.
export function contentOf(path, bytes) {
  if (!TEXT_ENDINGS.test(path) || bytes.length > LARGEST_TEXT) return bytes;
  const encoding = {'255,254': 'utf-16le', '254,255': 'utf-16be'}[[bytes[0], bytes[1]]] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

export const bytesOf = content => typeof content === 'string' ? new TextEncoder().encode(content) : content;

export class Project {
  // `shipped` and `edits` map paths to strings or bytes. `start` is an entry of the page's starting points.
  constructor(shipped, start, scene = start.scene, edits = new Map()) {
    Object.assign(this, {shipped, start, scene, edits});
  }

  get isEdited() {
    return this.edits.size > 0 || this.scene !== this.start.scene;
  }

  read(path) {
    return this.edits.get(path) ?? this.shipped.get(path);
  }

  isText(path) {
    return typeof this.read(path) === 'string';
  }

  allFiles() {
    return new Map([...this.shipped, ...this.edits]);
  }

  // Takes pairs of a path and its content.
  withFiles(files) {
    const changed = files.filter(([path, content]) => content !== this.read(path)), edits = new Map([...this.edits, ...changed]);
    for (const [path, content] of changed) if (content === this.shipped.get(path)) edits.delete(path);
    return changed.length ? new Project(this.shipped, this.start, this.scene, edits) : this;
  }

  withFile(path, content) {
    return this.withFiles([[path, content]]);
  }

  // `change` is given the file's text, and returns the new one.
  withEdit(path, change) {
    return this.withFile(path, change(this.read(path)));
  }

  withScene(scene) {
    return new Project(this.shipped, this.start, scene, this.edits);
  }

  original() {
    return new Project(this.shipped, this.start);
  }
}

// The part of the page's address that says what to show: "#lesson=NAME", and "&edits=" with the changed files.
import {joinBytes, packArchive, unpackArchive} from './archive.mjs';
import {contentOf, isSafePath} from './project.mjs';

// Firefox refuses an address of more than 2^20 characters, and base64 makes four of every three bytes.
const MOST_PACKED_BYTES = 750_000;
const MOST_UNPACKED_BYTES = 8 << 20;

async function transformed(bytes, transform) {
  const reader = new Response(bytes).body.pipeThrough(transform).getReader(), chunks = [];
  for (let size = 0, chunk; !(chunk = await reader.read()).done; chunks.push(chunk.value)) {
    if ((size += chunk.value.length) > MOST_UNPACKED_BYTES) throw new Error('the edits are too large');
  }
  return joinBytes(chunks);
}

const deflated = bytes => transformed(bytes, new CompressionStream('deflate'));
const inflated = bytes => transformed(bytes, new DecompressionStream('deflate'));

const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join('')).replace(/=/g, '').replace(/\+/g, '-').replace(/\//g, '_');
const fromBase64 = text => Uint8Array.from(atob(text.replace(/-/g, '+').replace(/_/g, '/')), letter => letter.charCodeAt(0));

// Gives the `hash`, and the paths that are `leftOut`: the largest files go until the rest fit.
export async function makeLink(project) {
  if (!project.isEdited) return {hash: `#${project.start.key}`, leftOut: []};
  const kept = [...project.edits].sort(([, a], [, b]) => a.length - b.length), leftOut = [];
  for (;; leftOut.push(kept.pop()[0])) {
    if (kept.reduce((sum, [, content]) => sum + content.length, 0) > MOST_UNPACKED_BYTES / 4) continue;
    const packed = await deflated(packArchive({scene: project.scene, leftOut}, new Map(kept)));
    if (packed.length <= MOST_PACKED_BYTES || !kept.length) return {hash: `#${project.start.key}&edits=${toBase64(packed)}`, leftOut};
  }
}

// The `key` of the starting point, and the `edits` still packed. Either may be undefined.
export function splitLink(hash) {
  const parts = hash.slice(1).split('&');
  return {key: parts.find(part => part && !part.startsWith('edits=')), edits: parts.find(part => part.startsWith('edits='))?.slice('edits='.length)};
}

// Gives the `project` with the edits laid over it, and what was `leftOut`. Throws if they are damaged.
export async function followEdits(original, edits) {
  const {scene, files, leftOut} = unpackArchive(await inflated(fromBase64(edits)));
  if (![scene, ...files.map(([path]) => path), ...leftOut].every(isSafePath)) throw new Error('a path leads out of the project');
  return {project: original.withFiles(files.map(([path, bytes]) => [path, contentOf(path, bytes)])).withScene(scene), leftOut};
}

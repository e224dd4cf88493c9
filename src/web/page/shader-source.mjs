// Changes render state, the queue or the order of passes in ShaderLab text, and leaves the rest as it is. A block's
// path says which of the blocks in its parent it is, and so on up to the file.
import {EditError, cut, indentAt, splice} from './json-source.mjs';

const TOKEN = new RegExp([
  /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
  /(\b(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE)\b(?:\/\/.*|\/\*[^]*?(?:\*\/|$)|[^])*?(?:\bEND(?:CG|HLSL|GLSL)\b|$))/,
  /("[^"\n]*"|\[[^\]\n]*\]|-?[\w.]+|[^\s\u200b])/,
].map(part => part.source).join('|'), 'g');

// These hold the state of passes. Others, such as Tags and Stencil, come and go, so paths do not count them.
const STRUCTURE = ['shader', 'category', 'subshader', 'pass'];

// An item is a token {word, start, end}, where the word is in lower case. A block is the token before its brace,
// with `open`, which is past the brace, and its `items`; it ends past its closing brace.
function parseShader(text) {
  const open = [{items: [], open: 0, end: text.length}];
  for (const {1: code, 2: word, 0: whole, index: start} of text.matchAll(TOKEN)) {
    const {items} = open.at(-1), end = start + whole.length;
    if (word === '{') {
      if (items.at(-1)?.word.startsWith('"') && items.at(-2)?.word === 'shader') items.pop();
      open.push(Object.assign(items.at(-1) ?? {}, {items: [], open: end, end: text.length}));
    } else if (word === '}' && open.length > 1) {
      open.pop().end = end;
    } else if (code || word) {
      items.push({word: code ? '' : word.toLowerCase(), isCode: Boolean(code), start, end});
    }
  }
  return open[0];
}

const blocksIn = block => block.items.filter(item => item.items && STRUCTURE.includes(item.word));
const blocksNamed = (block, word) => block.items.filter(item => item.items && item.word === word);

function blockAt(text, path) {
  const block = path.reduce((parent, index) => parent && blocksIn(parent)[index], parseShader(text));
  if (!block) throw new EditError('Mend the error in the shader first.');
  return block;
}

// Returns a function from an offset to the path of the innermost block that holds it.
export function blockFinder(text) {
  const root = parseShader(text);
  const find = (block, offset) => {
    const blocks = blocksIn(block), index = blocks.findIndex(({start, end}) => start <= offset && offset < end);
    return index < 0 ? [] : [index, ...find(blocks[index], offset)];
  };
  return offset => find(root, offset);
}

export const blockOffset = (text, path) => blockAt(text, path).start;

// Adds a command after the block's others, which is before its programs and passes; or else before everything.
function insertCommand(text, block, command, atStart = false) {
  const firstBody = block.items.findIndex(item => item.isCode || blocksIn(block).includes(item));
  const before = atStart ? undefined : block.items[(firstBody < 0 ? block.items.length : firstBody) - 1];
  const offset = before?.end ?? block.open;
  const indent = block.items.length ? indentAt(text, block.items[0].start) : null;
  const [restOfLine] = text.slice(offset).match(/^[ \t]*(\/\/.*)?(?=\n)/) ?? [];
  if (indent !== null && restOfLine !== undefined) {
    return splice(text, offset + restOfLine.length, offset + restOfLine.length, `\n${indent}${command}`);
  }
  return splice(text, offset, offset, `${offset ? ' ' : ''}${command}${/\S/.test(text[offset] ?? '') ? ' ' : ''}`);
}

// The last token of the command whose word is items[at].
function endOfCommand(items, at) {
  const {word} = items[at], isPair = word === 'offset' || (word === 'blend' && !['off', 'false'].includes(items[at + 1]?.word));
  let last = at + (isPair && items[at + 2]?.word !== ',' ? 2 : 1);
  if (items[last + 1]?.word === ',') last += word === 'blend' ? 3 : 2;
  return items[Math.min(last, items.length - 1)];
}

function setCommand(text, block, name, value) {
  const {items} = block, word = name.toLowerCase();
  // "Blend 1 One One" is for another render target, and "Blend 0 One One" for ours.
  const targetAt = at => word.startsWith('blend') && /^\d$/.test(items[at + 1]?.word) ? items[at + 1].word : null;
  const at = items.findLastIndex((item, i) => item.word === word && (targetAt(i) ?? '0') === '0');
  if (at < 0 || !items[at + 1]) return insertCommand(text, block, `${name} ${value}`);
  const rest = targetAt(at) ? [items[at], ...items.slice(at + 2)] : items.slice(at);
  return splice(text, rest[1].start, endOfCommand(rest, 0).end, value);
}

// A plain Comp wins over CompFront and CompBack, so a block is left with only one of the two forms.
function setStencil(text, path, name, value) {
  const block = blockAt(text, path), stencil = blocksNamed(block, 'stencil').at(-1);
  if (!stencil) return insertCommand(text, block, `Stencil { ${name} ${value} }`);
  const [, plain, face] = name.match(/^(.*?)(Front|Back)?$/);
  const rivals = (face ? [plain] : [`${plain}Front`, `${plain}Back`]).map(rival => rival.toLowerCase());
  const at = stencil.items.findIndex(item => rivals.includes(item.word));
  if (at < 0) return setCommand(text, stencil, name, value);
  const {start, end} = stencil.items[at];
  const cleared = face ? splice(text, start, end, plain + (face === 'Front' ? 'Back' : 'Front')) : cut(text, start, endOfCommand(stencil.items, at).end);
  return setStencil(cleared, path, name, value);
}

// `name` is a command such as "ZTest" or "Stencil Ref". The empty path suits a scene's "state", which has no braces.
export function setState(text, path, name, value) {
  const [command, entry] = name.split(' ');
  return entry ? setStencil(text, path, entry, value) : setCommand(text, blockAt(text, path), command, value);
}

// The index of the Queue tag's key in a Tags block, or -1.
const queueTagIn = tags => tags.items.findIndex((item, i) => item.word === '"queue"' && tags.items[i + 1]?.word === '=');

// Unity ignores a Queue tag in a Pass, so any there is removed instead of being left to mislead.
export function setQueueTag(text, path, queue) {
  const block = blockAt(text, path), own = blocksNamed(block, 'tags');
  const misplaced = blocksNamed(block, 'pass').flatMap(pass => blocksNamed(pass, 'tags')).find(tags => queueTagIn(tags) >= 0);
  if (misplaced) {
    const [key, , value] = misplaced.items.slice(queueTagIn(misplaced));
    return setQueueTag(misplaced.items.length === 3 ? cut(text, misplaced.start, misplaced.end) : cut(text, key.start, value.end), path, queue);
  }
  const tags = own.findLast(each => queueTagIn(each) >= 0);
  if (tags) {
    const {start, end} = tags.items[queueTagIn(tags) + 2];
    return splice(text, start, end, `"${queue}"`);
  }
  const tag = `"Queue" = "${queue}"`;
  return own.length ? insertCommand(text, own[0], tag) : insertCommand(text, block, `Tags { ${tag} }`, true);
}

// A pass takes along the comment lines that stand right above it.
export function movePass(text, path, beforePath) {
  const [moved, before] = [path, beforePath].map(each => blockAt(text, each));
  if (moved.word !== 'pass' || before.word !== 'pass' || moved.start <= before.start) {
    throw new EditError('These passes are not written one after the other, so move them by hand.');
  }
  const [start, to] = [moved, before].map(block => block.start - text.slice(0, block.start).match(/(?<=\n[ \t]*)(\/\/.*\n[ \t]*)*$|$/)[0].length);
  const gap = text.slice(text.slice(0, start).trimEnd().length, start);
  return splice(splice(text, start - gap.length, moved.end), to, to, text.slice(start, moved.end) + gap);
}

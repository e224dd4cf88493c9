// Changes one value in the text of a scene, and leaves its comments and its layout as they are. A path is the list
// of keys and indices that leads to a value.

// A change that cannot be made. Its message is for the user.
export class EditError extends Error {}

export const splice = (text, start, end, insert = '') => text.slice(0, start) + insert + text.slice(end);

// The blanks before that offset, if nothing else is before it on its line. Otherwise null.
export function indentAt(text, offset) {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return before.trim() ? null : before;
}

// Removes a stretch, with its line if nothing else is left on it.
export function cut(text, start, end) {
  const indent = indentAt(text, start), [after] = text.slice(end).match(/^[ \t]*\n?/);
  if (!after.endsWith('\n')) return splice(text, start, end + after.length);
  return indent === null ? text.slice(0, start).trimEnd() + text.slice(end + after.length - 1) : splice(text, start - indent.length, end + after.length);
}

// A node has its `start` and `end`. A container also has `children`: a map from each key or index to a node, whose
// `first` is where its key starts and whose `last` is past any comma after it.
function parseJson(text) {
  if (typeof text !== 'string') throw new EditError('This scene is too large for the playground to edit.');
  const pattern = /(?:[\s\u200b]|\/\/.*|\/\*[^]*?\*\/)*("(?:[^"\\\n]|\\.)*"|[\w.+-]+|[^]|$)/y;
  let token;
  function take(expected) {
    const taken = token;
    if (taken && (expected ? taken.text !== expected : !taken.text)) throw new EditError('Mend the error in the scene first.');
    const [, next] = pattern.exec(text);
    token = {text: next, start: pattern.lastIndex - next.length, end: pattern.lastIndex};
    return taken;
  }
  function parseValue() {
    const {text: opener, start, end} = take(), closer = {'{': '}', '[': ']'}[opener];
    if (opener !== '{' && opener !== '[') return {start, end};
    const children = new Map();
    while (token.text !== closer) {
      const first = token.start, key = opener === '{' ? scalarOf(take().text) : children.size;
      if (opener === '{') take(':');
      const child = parseValue();
      children.set(key, {...child, first, last: token.text === closer ? child.end : take(',').end});
    }
    return {start, end: take().end, children, isList: opener === '['};
  }
  take();
  return parseValue();
}

function scalarOf(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new EditError('Mend the error in the scene first.');
  }
}

const nodeAt = (root, path) => path.reduce((node, key) => node?.children?.get(key), root);

function valueOf(text, {start, end, children, isList}) {
  if (!children) return scalarOf(text.slice(start, end));
  const entries = [...children].map(([key, child]) => [key, valueOf(text, child)]);
  return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

// As people write it on one line.
function formatJson(value) {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${formatJson(member)}`).join(', ')}}`;
}

// Undefined if there is none.
export function getValue(text, path) {
  const node = nodeAt(parseJson(text), path);
  return node && valueOf(text, node);
}

export const offsetOf = (text, path) => nodeAt(parseJson(text), path)?.start;

// Returns a function from an offset to the path of the innermost member that holds it.
export function pathFinder(text) {
  const root = parseJson(text);
  const find = (node, offset) => {
    for (const [key, child] of node.children ?? []) if (child.first <= offset && offset < child.end) return [key, ...find(child, offset)];
    return [];
  };
  return offset => find(root, offset);
}

// Makes the objects on the way that are missing. A new member goes last, on a line of its own if the others all are.
export function setValue(text, path, value) {
  const root = parseJson(text), node = nodeAt(root, path), key = path.at(-1);
  if (node) return splice(text, node.start, node.end, formatJson(value));
  const parent = nodeAt(root, path.slice(0, -1));
  if (!parent?.children) return setValue(text, path.slice(0, -1), typeof key === 'number' ? [value] : {[key]: value});
  const member = (parent.isList ? '' : `${JSON.stringify(key)}: `) + formatJson(value);
  const last = [...parent.children.values()].at(-1);
  if (!last) return splice(text, parent.start + 1, parent.start + 1, member);
  const indent = indentAt(text, last.first);
  return splice(text, last.end, last.end, (indent === null ? ', ' : `,\n${indent}`) + member);
}

export function removeValue(text, path) {
  const root = parseJson(text), node = nodeAt(root, path);
  if (!node) return text;
  const before = [...nodeAt(root, path.slice(0, -1)).children.values()].findLast(child => child.end < node.first);
  const isLast = node.last === node.end && before && !text.slice(before.last, node.first).trim();
  return isLast ? splice(text, before.end, node.end) : cut(text, node.first, node.last);
}

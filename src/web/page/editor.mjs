// The text editor: a transparent textarea, which brings the browser's own selection, input methods and screen
// reading, over a coloured copy of its text.

const SHORT_HEAD = 8;

const anyOf = words => `\\b(?:${words.split(' ').join('|')})\\b`;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/.source, OPEN_STRING = /"(?:[^"\\\n]|\\.)*/.source, STRING = `${OPEN_STRING}"?`;
const NUMBER = /\b\d[\w.]*/.source;

// The name of the group that matches is the class of the text.
const syntaxOf = groups => new RegExp(Object.entries(groups).map(([name, source]) => `(?<${name}>${source})`).join('|'), 'g');

const SCENE_SYNTAX = syntaxOf({comment: COMMENT, keyword: `${OPEN_STRING}"(?=\\s*:)`, string: STRING, number: `${NUMBER}|${anyOf('true false null')}`});

const SHADER_SYNTAX = syntaxOf({
  comment: COMMENT, string: STRING, number: NUMBER,
  state: anyOf('ZTest ZWrite ZClip Cull Offset Blend BlendOp ColorMask AlphaToMask Stencil Ref ReadMask WriteMask (?:Comp|Z?Fail)(?:Front|Back)? ' +
               'Pass(?:Front|Back|(?=[\\x20\\t]+[\\w[]))'),
  keyword: `#\\s*\\w+|${anyOf('Shader Properties SubShader Pass GrabPass UsePass Tags Name Fallback (?:CG|HLSL)(?:PROGRAM|INCLUDE) END(?:CG|HLSL) ' +
                              'struct return if else for while do break continue discard const static in out inout')}`,
  type: anyOf('(?:float|half|fixed|u?int|bool)(?:[1-4](?:x[1-4])?)? void sampler\\w+'),
});

// For each line, its pieces as [class, text].
function colouredLines(text, syntax) {
  const lines = [[]];
  const add = (kind, words) => words.split('\n').forEach((piece, i) => {
    if (i) lines.push([]);
    if (piece) lines.at(-1).push([kind, piece]);
  });
  let done = 0;
  for (const {0: words, index, groups} of text.matchAll(syntax)) {
    add('', text.slice(done, index));
    add(Object.keys(groups).find(name => groups[name] !== undefined), words);
    done = index + words.length;
  }
  add('', text.slice(done));
  return lines;
}

// How many items two strings or lists have in common at their starts, and then at their ends.
export function commonEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let head = 0, tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

export const lineAt = (text, offset) => text.slice(0, offset).split('\n').length;

export class Editor {
  #signatures = [];
  #places = new Map(); // Where the caret and the scroll bar were in each file.
  #takesTab = false;   // Only after typing or clicking, so that tabbing through the page is never trapped here.
  path = null;

  // `onInput` is given the path and the new text.
  constructor(box, onInput) {
    Object.assign(this, {box, input: box.querySelector('textarea'), lines: box.querySelector('.lines')});
    this.input.oninput = () => {
      this.#takesTab = true;
      this.#colour();
      this.input.scrollTop = 0;
      onInput(this.path, this.input.value);
    };
    this.input.onpointerup = () => this.#takesTab = true;
    this.input.onblur = () => this.#takesTab = false;
    this.input.onkeydown = event => this.#press(event);
  }

  #press(event) {
    const {value, selectionStart} = this.input, before = value.slice(value.slice(0, selectionStart).lastIndexOf('\n') + 1, selectionStart);
    const step = this.path.endsWith('.json') ? '  ' : '    ';
    if (event.key === 'Escape') this.#takesTab = false;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === 'Enter') this.#type(event, `\n${before.match(/^[ \t]*/)[0]}${/[{[]\s*$/.test(before) ? step : ''}`);
    if (event.key === 'Tab' && this.#takesTab) this.#indent(event, selectionStart - before.length, step);
  }

  #type(event, text, ...range) {
    event.preventDefault();
    const [start, end, selection] = range.length ? [...range, 'select'] : [this.input.selectionStart, this.input.selectionEnd, 'end'];
    this.input.setRangeText(text, start, end, selection);
    this.input.oninput();
    this.lines.children[lineAt(this.input.value, this.input.selectionEnd) - 1].scrollIntoView({block: 'nearest'});
  }

  #indent(event, lineStart, step) {
    const {value, selectionStart, selectionEnd} = this.input, lines = value.slice(lineStart, selectionEnd);
    if (!event.shiftKey && selectionStart === selectionEnd) return this.#type(event, step);
    const moved = event.shiftKey ? lines.replace(new RegExp(`^( {1,${step.length}}|\t)`, 'gm'), '') : lines.replace(/^(?=.)/gm, step);
    this.#type(event, moved, lineStart, selectionEnd);
    if (selectionStart === selectionEnd) this.input.selectionStart = this.input.selectionEnd;
  }

  // Only the lines that changed are made again.
  #colour() {
    const lines = colouredLines(this.input.value, this.path.endsWith('.json') ? SCENE_SYNTAX : SHADER_SYNTAX);
    const signatures = lines.map(pieces => JSON.stringify(pieces)), [head, tail] = commonEnds(this.#signatures, signatures);
    const old = [...this.lines.children], made = document.createDocumentFragment();
    for (const pieces of lines.slice(head, lines.length - tail)) {
      made.append(element('div', '', pieces.map(([kind, words]) => kind ? element('span', kind, words) : words)));
    }
    this.lines.insertBefore(made, old[head] ?? null);
    old.slice(head, old.length - tail).forEach(node => node.remove());
    this.#signatures = signatures;
  }

  // In the file that is open, the caret goes to the end of whatever changed.
  show(path, text) {
    const {input, box} = this;
    if (path === this.path && text === input.value) return;
    this.#places.set(this.path, [input.selectionEnd, box.scrollTop]);
    const [caret, scrollTop] = path === this.path ? [text.length - commonEnds(input.value, text)[1], box.scrollTop] : this.#places.get(path) ?? [0, 0];
    this.path = path;
    input.value = text;
    input.setAttribute('aria-label', `The text of ${path}`);
    input.setSelectionRange(caret, caret);
    this.#colour();
    box.scrollTop = scrollTop;
  }

  // Marks the line of each diagnostic that is in the open file. The first one for a line speaks for it.
  mark(diagnostics) {
    for (const node of this.lines.querySelectorAll('[data-severity]')) ['severity', 'message'].forEach(name => delete node.dataset[name]);
    for (const {file, line: number, severity, message} of [...diagnostics].reverse()) {
      const node = file === this.path && this.lines.children[number - 1];
      if (node) Object.assign(node.dataset, {severity, message});
    }
  }

  // Puts a line, from 1, near the top. The few lines that say what a file is are not scrolled away.
  scrollTo(number) {
    const node = this.lines.children[Math.max(number - 2, 0)];
    this.box.scrollTop = number > SHORT_HEAD ? node.offsetTop : 0;
  }

  // Scrolls to a line if need be, and lights it up for a moment. The page itself stays where it is.
  reveal(number) {
    const node = this.lines.children[number - 1], {box} = this;
    if (!node) return;
    if (node.offsetTop < box.scrollTop || node.offsetTop + node.offsetHeight > box.scrollTop + box.clientHeight) {
      box.scrollTop = node.offsetTop - box.clientHeight / 3;
    }
    node.animate({backgroundColor: ['#5cc2ff70', '#5cc2ff50', '#5cc2ff00']}, 1800);
  }

  // The same, and puts the caret there.
  goTo(number, column = 1) {
    const lines = this.input.value.split('\n');
    const caret = lines.slice(0, number - 1).reduce((sum, text) => sum + text.length + 1, 0) + [...lines[number - 1] ?? ''].slice(0, Math.max(column - 1, 0)).join('').length;
    this.input.setSelectionRange(caret, caret);
    this.input.focus({preventScroll: true});
    this.reveal(number);
    this.box.scrollIntoView({block: 'nearest'});
  }
}

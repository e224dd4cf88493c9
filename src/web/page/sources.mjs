// The panel of source files: a tab for each, the editor, and the list of what loading them said.
import {Editor, commonEnds, lineAt} from './editor.mjs';
import {fileName} from './project.mjs';

const MOST_PROBLEMS = 50;

export class Sources {
  #project = null;
  #problems = [];
  #findings = [];
  files = []; // All that the scene reads.

  // `onInput` is given the path and the new text, and `onChoose` the path of a tab that was pressed.
  constructor({onInput, onChoose}) {
    this.onChoose = onChoose;
    this.editor = new Editor(byId('editor'), onInput);
  }

  open(project) {
    [this.#project, this.files, this.#problems, this.#findings] = [project, project.start.files, [], []];
    this.#showProblems();
    this.#show(project.scene === project.start.scene ? project.start.first.file : project.scene);
    this.editor.scrollTo(project.isEdited ? 1 : project.start.first.line);
  }

  // If `reveals`, the editor goes to the first line that differs from the project before.
  update(project, reveals) {
    const before = this.#project;
    [this.#project, this.#findings] = [project, []];
    const changed = [this.editor.path, ...this.#paths()].filter(path => project.isText(path) && project.read(path) !== before.read(path));
    const path = reveals && (changed.find(each => !before.isText(each)) ?? changed[0]);
    this.#show(path || (project.isText(this.editor.path) ? this.editor.path : project.scene));
    if (!path || !before.isText(path)) return;
    const text = project.read(path), [head] = commonEnds(before.read(path), text);
    this.editor.reveal(lineAt(text, text[head] === '\n' && text.length > before.read(path).length ? head + 1 : head));
  }

  // A load that fails has not come to all the files, so none loses its tab.
  showLoading({outline, diagnostics, files}) {
    this.files = outline ? files : [...new Set([...this.files, ...files])];
    this.#problems = [];
    this.addProblems(diagnostics);
  }

  addProblems(diagnostics) {
    const rank = ({severity}) => ['error', 'warning', 'note'].indexOf(severity);
    this.#problems = [...this.#problems, ...diagnostics].sort((a, b) => rank(a) - rank(b));
    this.#showProblems();
    this.#show(this.editor.path);
  }

  markFindings(findings) {
    this.#findings = findings.filter(({severity}) => severity === 'warning').map(finding => ({...finding, message: finding.id}));
    this.#show(this.editor.path);
  }

  // Both do nothing for a file that is built into the library.
  reveal(path, offset) {
    if (!this.#project.isText(path)) return;
    this.#show(path);
    this.editor.reveal(lineAt(this.#project.read(path), offset));
  }

  goTo(path, number, column) {
    if (!this.#project.isText(path)) return;
    this.#show(path);
    this.editor.goTo(number || 1, column);
  }

  // The scene, the shaders, and then the rest.
  #paths() {
    const project = this.#project, rank = path => path === project.scene ? 0 : path.endsWith('.shader') ? 1 : 2;
    return [...new Set([project.scene, ...this.files, ...project.edits.keys()])].filter(path => project.isText(path)).sort((a, b) => rank(a) - rank(b));
  }

  #show(path) {
    const project = this.#project, paths = this.#paths(), tabs = byId('tabs');
    if (!paths.includes(path)) paths.push(path);
    this.editor.show(path, project.isText(path) ? project.read(path) : '');
    this.editor.mark([...this.#problems, ...this.#findings]);
    if (String(paths) !== String([...tabs.children].map(tab => tab.title))) {
      tabs.replaceChildren(...paths.map(each => Object.assign(actionButton(fileName(each), () => (this.#show(each), this.onChoose(each))), {title: each})));
    }
    for (const tab of tabs.children) {
      tab.setAttribute('aria-current', tab.title === path);
      tab.classList.toggle('edited', project.edits.has(tab.title));
      tab.classList.toggle('error', this.#problems.some(({file, severity}) => file === tab.title && severity === 'error'));
    }
  }

  #showProblems() {
    byId('problems').replaceChildren(...this.#problems.slice(0, MOST_PROBLEMS).map(({severity, message, file, line: number, column}) => {
      const label = file && `${fileName(file)}${number ? `:${number}` : ''}`;
      const place = !file ? [] : [this.#project.isText(file) ? actionButton(label, () => this.goTo(file, number, column), 'link') : label, ' '];
      const item = element('li', '', place, element('b', '', `${severity}: `), message);
      item.dataset.severity = severity;
      return item;
    }));
  }
}

// Starts the playground, and ties its parts together. The report's scripts have run already: their globals, such as
// `inspector`, `element` and `byId`, serve these modules too.
import {unpackArchive} from './archive.mjs';
import {showDescription, showExpectations, showStart, showTitle} from './brief.mjs';
import {Controls} from './controls.mjs';
import {Dragging} from './dragging.mjs';
import {withFix, withSetting} from './edits.mjs';
import {Exchange} from './exchange.mjs';
import {EditError, offsetOf} from './json-source.mjs';
import {withPlacesRestored} from './motion.mjs';
import {readOutline} from './outline.mjs';
import {contentOf} from './project.mjs';
import {Session} from './session.mjs';
import {blockOffset} from './shader-source.mjs';
import {Sources} from './sources.mjs';
import {telling} from './toast.mjs';
import {Viewer} from './viewer.mjs';

const PROJECTOR_KEY = 'xrast-playground-projector';

class Playground {
  #outline = null;
  #checkedProject = null; // The one that the findings are about.
  #step = null;
  #isNewStart = false;    // It has not been drawn yet.

  constructor({starts, shipped, scriptAddress, compiled}) {
    const session = this.session = new Session(shipped, starts, cause => this.#changed(cause));
    this.viewer = new Viewer(scriptAddress, compiled, this);
    this.sources = new Sources({
      onInput: (path, text) => session.change(session.project.withFile(path, text), 'type'), onChoose: path => this.controls.chooseFile(path),
    });
    this.controls = new Controls({onChange: telling((pass, settings) => this.#set(pass, settings)), onChoose: telling(pass => this.#revealPass(pass))});
    this.dragging = new Dragging(session, this.viewer);
    this.exchange = new Exchange(session, this.viewer, this.sources, this.dragging);
    inspector.onApply = telling(finding => this.#apply(finding));
    inspector.onSource = (path, number) => this.sources.goTo(path, number);
    inspector.onChoose = () => this.#followStep();
    byId('stop').onclick = () => this.viewer.stop();
    this.#listStarts(starts);
    this.#listenForUndo();
  }

  #listStarts(starts) {
    const group = (label, members) => Object.assign(element('optgroup', '', members.map(({key, title}) => new Option(title, key))), {label});
    byId('start').append(group('X-rays', starts.filter(({lesson}) => !lesson)), group('Lessons', starts.filter(({key, lesson}) => key === `lesson=${lesson}`)));
    byId('start').onchange = ({target}) => this.session.open(target.value);
  }

  // The buttons stay while the lesson does, so that the focus stays on them.
  #showParts(start) {
    const box = byId('parts'), parts = this.session.starts.filter(({lesson}) => lesson && lesson === start.lesson);
    if (box.firstChild?.value !== parts[0]?.key) {
      box.replaceChildren(...parts.map(({key, part}) => Object.assign(actionButton(part, () => this.session.open(key)), {value: key})));
    }
    for (const button of box.children) button.setAttribute('aria-pressed', button.value === start.key);
    byId('start').value = (parts[0] ?? start).key;
  }

  // The project's history takes the place of the textarea's own, which knows nothing of the controls.
  #listenForUndo() {
    const {session} = this;
    byId('undo').onclick = () => session.undo();
    byId('redo').onclick = () => session.redo();
    byId('restart').onclick = () => session.change(session.project.original());
    const travel = (event, isRedo) => (event.preventDefault(), isRedo ? session.redo() : session.undo());
    addEventListener('keydown', event => {
      if ((event.ctrlKey || event.metaKey) && !event.altKey && /^[zy]$/i.test(event.key)) travel(event, event.shiftKey || event.key === 'y');
    });
    addEventListener('beforeinput', event => event.inputType.startsWith('history') && travel(event, event.inputType === 'historyRedo'));
  }

  // The project has changed.

  #opened(start) {
    document.title = `${start.title} – xrast playground`;
    this.#showParts(start);
    showStart(start);
    this.sources.open(this.session.project);
    this.controls.pass = this.exchange.outline = this.#step = null;
    this.#isNewStart = true;
    view.step = Infinity;
    this.#useOutline(null);
  }

  #changed(cause) {
    const {session} = this, {project} = session;
    cause === 'open' ? this.#opened(project.start) : this.sources.update(project, cause === 'edit');
    if (!this.sources.files.includes(this.sources.editor.path)) this.controls.pass = null; // The controls go to a new shader.
    showTitle(project);
    byId('undo').disabled = !session.canUndo;
    byId('redo').disabled = !session.canRedo;
    byId('restart').disabled = !project.isEdited;
    this.dragging.abandon();
    this.status('busy', 'Drawing…');
    this.viewer.show(project);
  }

  #useOutline(outline) {
    this.#outline = outline;
    this.exchange.outline = outline ?? this.exchange.outline;
    this.controls.show(outline, this.sources.editor.path);
    this.dragging.show(outline);
  }

  // What the viewer tells.

  loaded(loading) {
    this.sources.showLoading(loading);
    this.#useOutline(loading.outline);
    showDescription(loading.outline);
    byId('reset-view').disabled = !loading.outline || withPlacesRestored(this.session.project) === this.session.project;
  }

  failed(diagnostics) {
    this.sources.addProblems(diagnostics);
    showDescription(null);
    if (this.#isNewStart) byId('inspector').hidden = true;
  }

  judged(expectations) {
    showExpectations(expectations, !byId('reset-view').disabled);
    if (!this.#isNewStart) return;
    this.#isNewStart = false;
    this.controls.makeRoom();
    choosePixel(...expectations.find(({failure, pixel}) => failure && pixel)?.pixel ?? [view.width / 2, view.height / 2]);
  }

  checked(findings) {
    const project = this.#checkedProject = this.session.project;
    const quoteOf = ({file, line: number}) => project.isText(file) ? project.read(file).split('\n')[number - 1] : null;
    this.sources.markFindings(findings);
    showFindings(findings.map(finding => ({...finding, quote: quoteOf(finding)})));
  }

  // This comes with every frame of a drag, and a change to the page would cost a layout each time.
  status(kind, text) {
    if (byId('progress').dataset.kind === kind && byId('progress-text').textContent === text) return;
    byId('progress').dataset.kind = kind;
    byId('progress-text').textContent = text;
    byId('stop').hidden = kind !== 'slow';
  }

  // What the user asks for.

  #set(pass, settings) {
    const {session} = this;
    try {
      session.change(settings.reduce((project, [name, value]) => withSetting(project, this.#outline, pass, name, value), session.project));
    } catch (error) {
      this.controls.show(this.#outline);
      throw error;
    }
  }

  #revealPass({places}) {
    const {project} = this.session, {file, path} = places.pass ?? places.material ?? {};
    if (file) this.sources.reveal(file, (file === project.scene ? offsetOf : blockOffset)(project.read(file), path));
  }

  // The controls and the editor go to each draw that the user steps to.
  #followStep() {
    if (!frame) return;
    const number = frame.steps[view.step]?.number, isByUser = this.#step?.frame === frame && this.#step.index !== view.step;
    this.#step = {frame, index: view.step};
    if (isByUser && this.controls.chooseDraw(number)) telling(() => this.#revealPass(this.controls.pass))();
  }

  async #apply(finding) {
    const {session} = this, {project} = session;
    if (project !== this.#checkedProject) throw new EditError('The files have changed since this fix was tried. Wait for the new findings.');
    const outlineOf = changed => this.viewer.aside(async engine => readOutline(changed, (await engine.load(changed)).result));
    const fixed = await withFix(project, this.#outline, finding, outlineOf);
    if (session.project === project) session.change(fixed);
  }
}

// The choice lasts for later visits, where the browser allows that.
function listenToProjector(onChange) {
  const show = isOn => byId('projector').setAttribute('aria-pressed', document.documentElement.classList.toggle('projector', isOn));
  const remembered = use => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  show(remembered(storage => storage.getItem(PROJECTOR_KEY)) === 'true');
  byId('projector').onclick = () => {
    show();
    onChange();
    remembered(storage => storage.setItem(PROJECTOR_KEY, byId('projector').getAttribute('aria-pressed')));
  };
}

// ../pack.mjs makes the bundle. Its first two files are the engine and the worker's script.
async function openBundle() {
  const {starts, files: [[, engine], [, script], ...files]} = unpackArchive(await inflate(byId('bundle').textContent));
  return {
    starts, shipped: new Map(files.map(([path, bytes]) => [path, contentOf(path, bytes)])),
    scriptAddress: URL.createObjectURL(new Blob([script], {type: 'text/javascript'})), compiled: await WebAssembly.compile(engine),
  };
}

async function startPlayground() {
  byId('show-help').onclick = () => byId('help').showModal();
  const playground = new Playground(await openBundle());
  listenToProjector(() => playground.controls.makeRoom());
  toggleLarge(panes[0]);
  byId('loading').hidden = true;
  byId('workspace').hidden = false;
  await playground.session.openAddress();
}

startPlayground().catch(error => {
  Object.assign(byId('loading'), {hidden: false, textContent: `This browser cannot run the playground: ${error}`});
  throw error;
});

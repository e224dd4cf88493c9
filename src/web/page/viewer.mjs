// Keeps the pictures and the inspector in step with the project. One engine draws, which is quick, and a second
// records every fragment and runs the checks, which is slow and is given up at the next change.
import {readOutline} from './outline.mjs';
import {RemoteEngine, Stopped} from './remote.mjs';

// In milliseconds: how long a drawing may hold up a newer edit, how long any call may take, and the pause before
// the slow work begins.
const PATIENCE = 700, TIME_LIMIT = 30_000, PAUSE = 200;

const failureOf = message => ({severity: 'error', file: null, message});

// The frame is drawn as far as the step that the inspector shows.
const commandsToShow = () => frame && view.step < frame.steps.length - 1 ? frame.steps[view.step].command + 1 : undefined;

// Depth and stencil need about as many pixels as they get on the screen, until the inspector has its own pictures.
const sideWidth = () => Math.ceil(0.75 * view.zoom * Math.max(panes[1].canvas.clientWidth, panes[2].canvas.clientWidth)) || undefined;

export class Viewer {
  #project = null;
  #moves = [];
  #painting = null; // The project that is being drawn.
  #isBehind = false;
  #isMoved = false; // The painter's scene is no longer as it was loaded.
  #pause = 0;

  // The listener's methods are each told about the latest project only:
  //   loaded({outline, diagnostics, files})   The outline is null after an error.
  //   failed(diagnostics)                     It loaded, but could not be drawn.
  //   judged(expectations)
  //   checked(findings)
  //   status(kind, text)                      The kind is "ready", "busy", "slow" or "failed".
  constructor(scriptAddress, compiled, listener) {
    this.newEngine = () => new RemoteEngine(scriptAddress, compiled);
    Object.assign(this, {listener, painter: this.newEngine(), recorder: this.newEngine()});
    setInterval(() => this.#watch(), 100);
  }

  // While there are moves, a drag is going on: only the pictures follow it.
  show(project, moves = []) {
    [this.#project, this.#moves, this.#isBehind] = [project, moves, true];
    clearTimeout(this.#pause);
    if (this.recorder.busyFor) this.recorder.stop();
    if (!this.#painting) this.#catchUp();
  }

  // At the user's wish.
  stop() {
    for (const engine of [this.painter, this.recorder]) if (engine.busyFor) engine.stop(new Error('you stopped it'));
  }

  #watch() {
    const {painter, recorder} = this;
    if (painter.busyFor > PATIENCE && this.#painting !== this.#project) painter.stop();
    if (painter.busyFor > PATIENCE) this.listener.status('slow', `Drawing for ${Math.ceil(painter.busyFor / 1000)} s…`);
    for (const engine of [painter, recorder]) {
      if (engine.busyFor > TIME_LIMIT) engine.stop(new Error(`it took more than ${TIME_LIMIT / 1000} seconds`));
    }
  }

  async #catchUp() {
    while (this.#isBehind) {
      [this.#painting, this.#isBehind] = [this.#project, false];
      try {
        await this.#paint(this.#project, this.#moves);
      } catch (error) {
        if (!(error instanceof Stopped)) this.#fail([failureOf(`The picture was not drawn: ${error.message}. Edit a file to try again.`)]);
      }
    }
    this.#painting = null;
  }

  #fail(diagnostics) {
    if (this.#painting !== this.#project) return;
    this.listener.failed(diagnostics);
    this.listener.status('failed', 'Not drawn');
  }

  async #paint(project, moves) {
    const {painter, listener} = this;
    if (painter.loaded !== project || (this.#isMoved && !moves.length)) {
      const {result, diagnostics, files} = await painter.load(project);
      this.#isMoved = false;
      if (project === this.#project) listener.loaded({outline: result && readOutline(project, result), diagnostics, files});
      if (!result) return this.#fail([]);
    }
    this.#isMoved ||= moves.length > 0;
    const {result, diagnostics} = await painter.call('draw', moves, commandsToShow(), sideWidth());
    if (!result) return this.#fail(diagnostics);
    if (project.start !== this.#project.start) return;
    const summary = `${result[0].width}×${result[0].height}`;
    showPictures(result.map(({bytes, width, height}) => new ImageData(new Uint8ClampedArray(bytes.buffer), width, height)));
    listener.status('busy', moves.length ? 'Drawing…' : 'Inspecting…');
    if (this.#isBehind || moves.length) return;

    const judged = await painter.call('judge');
    if (this.#isBehind) return;
    listener.judged(judged.result ?? judged.diagnostics.map(({message}) => ({description: 'The expectations can be judged', failure: message})));
    this.#pause = setTimeout(() => this.#inspect(project, summary), PAUSE);
  }

  async #inspect(project, summary) {
    const {recorder, listener} = this;
    const isCurrent = () => project === this.#project && !this.#moves.length;
    const resultOf = ({result, diagnostics}) => {
      if (!isCurrent()) throw new Stopped();
      if (!result) throw new Error(diagnostics.at(-1).message);
      return result;
    };
    try {
      resultOf(await recorder.load(project));
      await showFrame(resultOf(await recorder.call('record')));
      if (!isCurrent()) return;
      listener.checked(resultOf(await recorder.call('check')).diagnostics);
    } catch (error) {
      if (error instanceof Stopped || !isCurrent()) return;
      listener.checked([{...failureOf(`The frame could not be inspected: ${error.message}`), id: 'not-inspected'}]);
    }
    listener.status('ready', summary);
  }

  // Runs a job, such as saving the picture, on an engine of its own, so that edits meanwhile do not disturb it.
  async aside(job) {
    const engine = this.newEngine(), timer = setTimeout(() => engine.stop(new Error('it took too long')), TIME_LIMIT);
    try {
      return await job(engine);
    } finally {
      clearTimeout(timer);
      engine.stop();
    }
  }
}

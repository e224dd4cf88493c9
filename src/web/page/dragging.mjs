// The pointer, the keys and the buttons that orbit the camera and move an object.
import {movableObjects, orbitMoves, outlineAfter, slideMoves, withCameraNearer, withMoves, withPlacesRestored} from './motion.mjs';
import {telling} from './toast.mjs';

const KEY_PIXELS = 12, NEARNESS = 1.15;
const KEY_PAUSE = 350; // Keys that follow each other sooner than this many milliseconds make one drag.

export class Dragging {
  #drag = null; // {slides, dx, dy, moves}
  #keyTimer = 0;
  #outline = null;
  #chosenName = null;
  #objects = [];

  constructor(session, viewer) {
    Object.assign(this, {session, viewer});
    inspector.onDrag = telling((dx, dy, {shiftKey}) => this.#dragBy(dx, dy, shiftKey));
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, telling(() => this.#finish()));
    addEventListener('keydown', telling(event => this.#press(event)));
    byId('orbit').onclick = () => this.#setMode(false);
    byId('move').onclick = () => this.#setMode(true);
    byId('object').onchange = ({target}) => this.#chosenName = target.value;
    byId('nearer').onclick = telling(() => this.#approach(NEARNESS));
    byId('farther').onclick = telling(() => this.#approach(1 / NEARNESS));
    byId('reset-view').onclick = byId('put-back').onclick = telling(() => session.change(withPlacesRestored(session.project), 'drag'));
  }

  // The chosen object of the outline, or undefined.
  get object() {
    return this.#outline?.objects.find(({name}) => name === this.#objects[byId('object').selectedIndex]?.name);
  }

  // The figure is the usual thing to move, and otherwise a scene's subject tends to come last.
  show(outline) {
    this.#outline = outline;
    if (!outline) return;
    const names = (this.#objects = movableObjects(outline)).map(({name}) => name);
    if (String(names) !== String([...byId('object').options].map(({value}) => value))) byId('object').replaceChildren(...names.map(name => new Option(name, name)));
    byId('object').value = [this.#chosenName, 'figure', 'hero'].find(name => names.includes(name)) ?? names.at(-1);
    byId('object').disabled = byId('move').disabled = !names.length;
    if (!names.length) this.#setMode(false);
  }

  // For when the project changes under a drag.
  abandon() {
    this.#drag = null;
  }

  #setMode(slides) {
    byId('orbit').setAttribute('aria-pressed', !slides);
    byId('move').setAttribute('aria-pressed', slides);
  }

  // Shift gives the other mode.
  #dragBy(dx, dy, isShifted) {
    if (!this.#outline) return;
    const drag = this.#drag ??= {slides: isShifted !== (byId('move').getAttribute('aria-pressed') === 'true'), dx: 0, dy: 0};
    drag.dx += dx;
    drag.dy += dy;
    if (drag.slides && !this.object) return;
    const height = Math.max(...panes.map(({canvas}) => canvas.clientHeight));
    drag.moves = drag.slides ? slideMoves(this.#outline, this.object, drag.dx / height, drag.dy / height) : orbitMoves(this.#outline, drag.dx, drag.dy);
    this.viewer.show(this.session.project, drag.moves);
  }

  #finish() {
    const {session, viewer} = this, moves = this.#drag?.moves, before = session.project;
    this.#drag = null;
    if (!moves) return;
    try {
      if (this.#outline) session.change(withMoves(before, this.#outline, moves), 'drag');
      this.#outline &&= outlineAfter(this.#outline, moves);
    } finally {
      if (session.project === before) viewer.show(before);
    }
  }

  #approach(nearness) {
    this.#finish();
    if (!this.#outline) return;
    this.session.change(withCameraNearer(this.session.project, this.#outline, nearness), 'drag');
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('textarea, select, input:not([type=range])')) return;
    const nearness = {e: NEARNESS, q: 1 / NEARNESS}[event.key.toLowerCase()];
    const direction = {a: [-1, 0], d: [1, 0], w: [0, -1], s: [0, 1]}[event.key.toLowerCase()];
    if (nearness) this.#approach(nearness);
    if (!direction) return;
    clearTimeout(this.#keyTimer);
    this.#keyTimer = setTimeout(telling(() => this.#finish()), KEY_PAUSE);
    this.#dragBy(...direction.map(each => each * KEY_PIXELS), event.shiftKey);
  }
}

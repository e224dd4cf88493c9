// Holds the project that is open: opens the one that the address names, undoes changes, and keeps them in the address
// and in the browser's storage.
import {forgetUnusedFiles, loadDraft, newVisit, saveDraft} from './drafts.mjs';
import {followEdits, makeLink, splitLink} from './link.mjs';
import {Project, fileName} from './project.mjs';
import {toast} from './toast.mjs';

const MOST_UNDOS = 200;
const TYPING_PAUSE = 800, ADDRESS_PAUSE = 300; // milliseconds

export class Session {
  #undos = [];
  #redos = [];
  #visit = null;
  #typedAt = -Infinity;
  #addressTimer = 0;
  #opening = null;
  #hasWarned = false;
  #isNewest = false; // Going back to an old entry of the history must not by itself replace a newer draft.
  project = null;

  // `onChange` is given the cause: "open", "type", "drag" or "edit".
  constructor(shipped, starts, onChange) {
    Object.assign(this, {shipped, starts, onChange});
    addEventListener('popstate', () => this.openAddress());
    forgetUnusedFiles().catch(() => {}); // Without storage, there is nothing to forget.
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  // Opening.

  open(key) {
    history.pushState(null, '', `#${key}`);
    return this.openAddress();
  }

  async openAddress() {
    clearTimeout(this.#addressTimer);
    const opening = this.#opening = {}, {key, edits} = splitLink(location.hash);
    const named = this.starts.find(each => each.key === key), start = named ?? this.starts[0];
    if (key && !named) toast('This page does not have the starting point that the link names.');
    const original = new Project(new Map([...this.shipped, ...start.ownFiles]), start);
    const hasEdits = Boolean(edits && named), visit = history.state;
    const draft = (visit && await loadDraft(original, visit)) ?? await loadDraft(original, null, hasEdits);
    const project = draft ?? (hasEdits ? await this.#follow(original, edits) : original);
    if (opening !== this.#opening) return;

    // Returning to a lesson may bring back edits of last week, and a way out of them must be in sight.
    if (draft && !visit && !hasEdits) toast('Your earlier edits are back.', {label: 'Start afresh', run: () => this.change(this.project.original())});
    [this.#visit, this.#undos, this.#redos, this.#opening] = [visit ?? newVisit(Boolean(draft) || !hasEdits), [], [], null];
    this.#isNewest = !visit;
    history.replaceState(this.#visit, '');
    this.#set(project, 'open');
  }

  async #follow(original, edits) {
    try {
      const {project, leftOut} = await followEdits(original, edits);
      if (leftOut.length) toast(`The link had no room for ${leftOut.map(fileName).join(', ')}. Ask its sender, and drop what is missing on this page.`);
      return project;
    } catch {
      toast('The edits in this link are damaged, perhaps because it was cut short. This is the starting point without them.');
      return original;
    }
  }

  // Changing.

  // Keys that follow each other closely are undone as one.
  change(project, cause = 'edit') {
    if (project === this.project || project.start !== this.project.start || this.#opening) return;
    const now = performance.now();
    if (cause !== 'type' || now - this.#typedAt > TYPING_PAUSE) this.#undos = [...this.#undos.slice(-MOST_UNDOS), this.project];
    this.#typedAt = cause === 'type' ? now : -Infinity;
    this.#redos = [];
    this.#set(project, cause);
  }

  undo() {
    this.#travel(this.#undos, this.#redos);
  }

  redo() {
    this.#travel(this.#redos, this.#undos);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.project);
    this.#typedAt = -Infinity;
    this.#set(from.pop(), 'edit');
  }

  #set(project, cause) {
    this.project = project;
    this.#isNewest ||= cause !== 'open';
    this.#save();
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.updateAddress(), ADDRESS_PAUSE);
    this.onChange(cause);
  }

  // Keeping.

  #save() {
    const {project} = this;
    saveDraft(project, {...this.#visit, isOwn: this.#visit.isOwn && this.#isNewest}).catch(() => {
      if (!this.#hasWarned && project.isEdited) toast('This browser will not store your edits. Keep them with Copy link or Save files.');
      this.#hasWarned ||= project.isEdited;
    });
  }

  // Puts the edits into the address, and gives the paths of the files that had no room there.
  async updateAddress() {
    const {project} = this, {hash, leftOut} = await makeLink(project);
    if (project === this.project && this.#visit.draft === history.state?.draft) {
      history.replaceState(this.#visit, '', hash);
      this.#save();
    }
    return leftOut;
  }
}

// An engine in a worker. The page itself never runs a shader, so it cannot freeze, and a call that takes too long is
// ended together with its worker.

// What a call gives up with when it is stopped.
export class Stopped extends Error {}

export class RemoteEngine {
  #worker = null;
  #waiting = [];
  #sent = new Map();

  // The project that the engine has loaded, or null.
  loaded = null;

  constructor(scriptAddress, compiled) {
    Object.assign(this, {scriptAddress, compiled});
  }

  // How long the oldest call has gone unanswered, in milliseconds.
  get busyFor() {
    return this.#waiting.length ? performance.now() - this.#waiting[0].since : 0;
  }

  #start() {
    this.#worker = new Worker(this.scriptAddress);
    this.#worker.onerror = event => this.stop(new Error(event.message ?? 'the worker did not start'));
    // After a trap, such as a stack overflow, the engine's memory is not to be trusted.
    this.#worker.onmessage = ({data: {answer, failure}}) => failure ? this.stop(new Error(failure)) : this.#waiting.shift().resolve(answer);
  }

  // The files that differ from those that the worker has.
  #changesIn(project) {
    const files = project.allFiles(), sent = this.#sent;
    this.#sent = files;
    return [...[...sent.keys()].filter(path => !files.has(path)).map(path => [path, null]),
            ...[...files].filter(([path, content]) => sent.get(path) !== content)];
  }

  #post(project, method, values) {
    const compiled = this.#worker ? null : this.compiled;
    if (!this.#worker) this.#start();
    this.#worker.postMessage({compiled, files: project ? this.#changesIn(project) : [], method, values});
    return new Promise((resolve, reject) => this.#waiting.push({resolve, reject, since: performance.now()}));
  }

  // Calls a method of Engine on the scene that is loaded.
  call(method, ...values) {
    return this.#post(null, method, values);
  }

  async load(project) {
    this.loaded = null;
    const answer = await this.#post(project, 'load', [project.scene]);
    this.loaded = answer.result && project;
    return answer;
  }

  preview(project, path, scenePath) {
    return this.#post(project, 'preview', [path, scenePath]);
  }

  // The next call starts a new worker.
  stop(reason = new Stopped()) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = this.loaded = null;
    this.#sent = new Map();
    for (const {reject} of this.#waiting.splice(0)) reject(reason);
  }
}

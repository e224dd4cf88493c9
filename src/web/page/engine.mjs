// The library, compiled to WebAssembly, with its files in memory. ../engine.h describes the calls.

const ROOT = '/project';
const PNG_PATH = '/tmp/picture.png';
const NO_LIMIT = 2 ** 31 - 1;

// As the library's paths lead, such as "scenes/xray/../shaders/lit.shader", but without the detours.
export function normalPath(path) {
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length && parts.at(-1) !== '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

// Each method that asks the library gives {result, diagnostics, files}, and a null result if it failed.
export class Engine {
  // `createModule` is what Emscripten's script defines, and `compiled` is a WebAssembly.Module.
  static async create(createModule, compiled) {
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(compiled, imports).then(instance => done(instance, compiled));
      return {};
    };
    return new Engine(await createModule({instantiateWasm}));
  }

  constructor(module) {
    this.module = module;
    this.address = module.ccall('xr_engine_create', 'number');
    module.FS.mkdir(ROOT);
    module.FS.chdir(ROOT);
  }

  call(name, ...values) {
    const types = values.map(value => typeof value);
    const answer = this.module.ccall(`xr_engine_${name}`, 'string', ['number', ...types], [this.address, ...values]);
    if (!answer) throw new Error('there is not enough memory');
    return JSON.parse(answer, (key, value) => key === 'file' && value ? normalPath(value) : value);
  }

  // Takes pairs of a path and its text or bytes. Null removes the file.
  write(files) {
    const {FS} = this.module;
    for (const [path, content] of files) {
      if (content === null) {
        FS.unlink(path);
      } else {
        FS.mkdirTree(`${ROOT}/${path}`.replace(/\/[^/]*$/, ''));
        FS.writeFile(path, content);
      }
    }
  }

  load(path) {
    const answer = this.call('load', path);
    return {...answer, files: [...new Set(answer.files.map(normalPath))]};
  }

  preview(path, scenePath) {
    return this.call('preview', path, scenePath);
  }

  // `moves` is as motion.mjs makes them. Each picture comes back with its `bytes`.
  draw(moves = [], commandCount = NO_LIMIT, sideWidth = NO_LIMIT) {
    for (const {list, index, position, lookAt} of moves) {
      const moved = list === 'cameras' ? this.call('move_camera', index, ...position, ...lookAt) : this.call('move_object', index, ...position);
      if (!moved.result) return moved;
    }
    const answer = this.call('draw', commandCount, sideWidth);
    for (const picture of answer.result ?? []) picture.bytes = this.module.HEAPU8.slice(picture.address, picture.address + 4 * picture.width * picture.height);
    return answer;
  }

  png() {
    const answer = this.call('write_png', PNG_PATH);
    return {...answer, result: answer.result && this.module.FS.readFile(PNG_PATH)};
  }

  judge() {
    return this.call('judge');
  }

  record() {
    return this.call('record');
  }

  check() {
    return this.call('check');
  }
}

// A worker's own script: it makes one engine, and answers the calls of remote.mjs in order. Emscripten's script,
// which defines createEngineModule, comes before it.
import {Engine} from './engine.mjs';

let starting;

onmessage = async ({data: {compiled, files, method, values}}) => {
  try {
    const engine = await (starting ??= Engine.create(createEngineModule, compiled));
    engine.write(files);
    const answer = engine[method](...values);
    postMessage({answer}, method === 'draw' && answer.result ? answer.result.map(({bytes}) => bytes.buffer) : []);
  } catch (error) {
    postMessage({failure: String(error.message ?? error.name)});
  }
};

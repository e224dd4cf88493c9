// Emscripten puts this before the command line for Node. By itself, it gives the program a made-up environment, and
// calls every standard stream a terminal, so that progress bars would end up in pipes and logs.
Module.preRun = [() => Object.assign(ENV, process.env)];
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = require('node:tty').isatty(descriptor);
};

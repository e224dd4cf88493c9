// Emscripten puts this before the command line for Node. By itself, it calls every standard stream a terminal, so
// that progress bars would end up in pipes and logs.
Module.onRuntimeInitialized = () => {
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty = require('node:tty').isatty(descriptor);
};

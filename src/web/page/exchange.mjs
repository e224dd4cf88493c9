// What comes into the page and what leaves it: the user's own files, the PNG, the ZIP and the link.
import {packZip} from './archive.mjs';
import {chosenFiles, droppedFiles, readFiles, suitsScene, withImports, withImportsInUse} from './imports.mjs';
import {EditError} from './json-source.mjs';
import {fileName} from './project.mjs';
import {telling, toast} from './toast.mjs';

function download(name, bytes, type) {
  const href = URL.createObjectURL(new Blob([bytes], {type}));
  Object.assign(element('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function resultOrError({result, diagnostics}) {
  const error = diagnostics.find(({severity}) => severity === 'error');
  if (!result) throw new EditError(`${error.file ? `${fileName(error.file)}:${error.line}: ` : ''}${error.message}`);
  return result;
}

const savedName = project => project.start.key.replace(/\W+/g, '-');

export class Exchange {
  outline = null; // The last that loaded.

  constructor(session, viewer, sources, dragging) {
    Object.assign(this, {session, viewer, sources, dragging});
    byId('save-png').onclick = telling(() => this.#savePng());
    byId('save-files').onclick = telling(() => this.#saveFiles());
    byId('share').onclick = telling(() => this.#share());
    byId('open').onclick = () => byId('chooser').click();
    byId('chooser').onchange = telling(({target}) => {
      const files = chosenFiles(target);
      target.value = '';
      return this.#add(files);
    });
    this.#listenForDrops();
  }

  #listenForDrops() {
    const withFiles = action => event => {
      if (!event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      byId('drop').hidden = event.type === 'drop' || (event.type === 'dragleave' && !event.relatedTarget);
      action?.(event);
    };
    for (const type of ['dragover', 'dragleave']) addEventListener(type, withFiles());
    addEventListener('drop', withFiles(telling(async ({dataTransfer}) => this.#add(await droppedFiles(dataTransfer)))));
  }

  async #add(given) {
    const {session, outline} = this, files = await readFiles(given), object = outline?.objects.find(({name, mesh}) => mesh && name === this.dragging.object?.name);
    const imports = withImports(session.project, this.sources.files, files), {project, scene, shader, model, texture} = imports;
    const used = [model, shader, texture].filter(Boolean), lone = shader ?? model;
    if (scene) {
      session.change(project.withScene(scene));
      toast(`Opened ${fileName(scene)}.`);
    } else if (used.length && object && suitsScene(imports, outline)) {
      session.change(withImportsInUse(imports, outline, object));
      toast(`"${object.name}" now has ${used.map(fileName).join(' and ')}.`,
            lone && {label: 'Show it in a scene of its own', run: telling(() => this.#preview(lone))});
    } else {
      session.change(project);
      lone ? await this.#preview(lone) : toast(`Added ${files.map(([name]) => fileName(name)).slice(0, 5).join(', ')}${files.length > 5 ? ' and more' : ''}.`);
    }
  }

  async #preview(path) {
    const {session} = this, scene = `${path}.json`;
    const text = resultOrError(await this.viewer.aside(engine => engine.preview(session.project, path, scene)));
    session.change(session.project.withFile(scene, text).withScene(scene));
  }

  async #savePng() {
    const {project} = this.session;
    const png = await this.viewer.aside(async engine => resultOrError(await engine.load(project)) && resultOrError(await engine.call('png')));
    download(`${savedName(project)}.png`, png, 'image/png');
  }

  #saveFiles() {
    const {project} = this.session, folder = savedName(project);
    const paths = [...new Set([project.scene, ...this.sources.files, ...project.edits.keys()])].filter(path => project.read(path) !== undefined);
    download(`${folder}.zip`, packZip(new Map(paths.map(path => [`${folder}/${path}`, project.read(path)]))), 'application/zip');
    toast(['Unpack it, and run ', element('code', '', `xrast render ${shellWord(`${folder}/${project.scene}`)} -o picture.png`)]);
  }

  async #share() {
    const leftOut = await this.session.updateAddress();
    const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    toast([isCopied ? 'The link is copied.' : 'Copy the link from the address bar.',
           leftOut.length ? `It has no room for ${leftOut.map(fileName).join(', ')}, so send that along, or use Save files.` : 'It carries all your edits.',
           location.protocol === 'file:' ? 'On another computer, add the part from "#" on to the address of the page there.' : ''].join(' '));
  }
}

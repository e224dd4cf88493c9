// Keeps edits in the browser. Text is written at once, so that even a reload in the middle of typing loses nothing.
// Models and textures are too large for that: they go into IndexedDB, and a draft has their keys.
//
// Each entry of the tab's history has a draft in sessionStorage. Each starting point also has one in localStorage,
// for later visits, which the edits from someone's link never overwrite.

const DRAFT_PREFIX = 'xrast-playground ';
const UNUSED_FILE_LIFE = 30 * 24 * 3600e3;

const newKey = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;
const addressMark = () => location.hash.slice(-32); // A link ends in a checksum of its edits.
const storedFiles = new WeakMap();
let database;

// `ask` makes one request of the store.
async function inFileStore(mode, ask) {
  database ??= new Promise((resolve, reject) => Object.assign(indexedDB.open('xrast-playground'), {
    onupgradeneeded: ({target}) => target.result.createObjectStore('files'),
    onsuccess: ({target}) => resolve(target.result),
    onerror: ({target}) => reject(target.error),
  }));
  const transaction = (await database).transaction('files', mode), request = ask(transaction.objectStore('files'));
  return new Promise((resolve, reject) => Object.assign(transaction, {oncomplete: () => resolve(request.result), onabort: () => reject(transaction.error)}));
}

function storeFile(bytes) {
  if (!storedFiles.has(bytes)) {
    const key = newKey();
    storedFiles.set(bytes, {key, written: inFileStore('readwrite', store => store.put(bytes, key))});
  }
  return storedFiles.get(bytes);
}

async function fetchFile(key) {
  const bytes = await inFileStore('readonly', store => store.get(key));
  if (bytes) storedFiles.set(bytes, {key});
  return bytes;
}

// What history.state holds. `isOwn` is false if the edits began as those of a link.
export const newVisit = isOwn => ({draft: newKey(), isOwn});

// Rejects if the browser has no room, or allows no storage.
export async function saveDraft(project, visit) {
  const files = [...project.edits].map(([path, content]) => [path, typeof content === 'string' ? content : {key: storeFile(content).key}]);
  const draft = JSON.stringify({scene: project.scene, files, address: addressMark()}), lasting = DRAFT_PREFIX + project.start.key;
  sessionStorage.setItem(DRAFT_PREFIX + visit.draft, draft);
  if (visit.isOwn) project.isEdited ? localStorage.setItem(lasting, draft) : localStorage.removeItem(lasting);
  await Promise.all([...project.edits.values()].map(content => storedFiles.get(content)?.written));
}

// The visit's draft, or without a visit the starting point's. If the address has edits, that one counts only if they
// were its own. Null if there is none that can be read.
export async function loadDraft(original, visit, hasEdits) {
  try {
    const {scene, files, address} = JSON.parse(visit ? sessionStorage.getItem(DRAFT_PREFIX + visit.draft) : localStorage.getItem(DRAFT_PREFIX + original.start.key));
    if (!visit && hasEdits && address !== addressMark()) return null;
    const contents = await Promise.all(files.map(async ([path, kept]) => [path, typeof kept === 'string' ? kept : await fetchFile(kept.key)]));
    return original.withFiles(contents.filter(([, content]) => content !== undefined)).withScene(scene);
  } catch {
    return null;
  }
}

// Another tab's drafts cannot be seen from here, so a file goes only once it is old.
export async function forgetUnusedFiles() {
  const drafts = [...Object.values(localStorage), ...Object.values(sessionStorage)].join();
  for (const key of await inFileStore('readonly', store => store.getAllKeys())) {
    if (Date.now() - parseInt(key) > UNUSED_FILE_LIFE && !drafts.includes(key)) await inFileStore('readwrite', store => store.delete(key));
  }
}

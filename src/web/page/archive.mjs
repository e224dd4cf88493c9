// Files in one run of bytes: our own simple form, which the page and its links carry, and ZIP for saving.
import {bytesOf} from './project.mjs';

const HEADER_SIZE = 4;

export function joinBytes(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

// Little-endian numbers, each given as [size in bytes, value].
const numberBytes = (...numbers) => Uint8Array.from(numbers.flatMap(([size, value]) => Array.from({length: size}, (_, i) => value >>> 8 * i & 255)));

// The length of a JSON header, the header, and then the files that it lists. `files` maps paths to strings or bytes.
export function packArchive(facts, files) {
  const parts = [...files.values()].map(bytesOf);
  const header = bytesOf(JSON.stringify({...facts, files: [...files.keys()].map((path, i) => [path, parts[i].length])}));
  return joinBytes([numberBytes([HEADER_SIZE, header.length]), header, ...parts]);
}

// Gives the facts, and the `files` as pairs of a path and bytes. Throws if the archive is damaged.
export function unpackArchive(bytes) {
  let offset = 0;
  function take(size) {
    if (!Number.isInteger(size) || size < 0 || offset + size > bytes.length) throw new Error('the archive is cut short');
    return bytes.slice(offset, offset += size);
  }
  const header = JSON.parse(new TextDecoder().decode(take(new DataView(take(HEADER_SIZE).buffer).getUint32(0, true))));
  return {...header, files: header.files.map(([path, size]) => [path, take(size)])};
}

const CRC_TABLE = Uint32Array.from({length: 256}, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte >>> 1 ^ (byte & 1 ? 0xEDB88320 : 0);
  return byte;
});

const crc32 = bytes => ~bytes.reduce((crc, byte) => crc >>> 8 ^ CRC_TABLE[(crc ^ byte) & 255], ~0);

// The files are stored without compression, under UTF-8 names, and all dated 1 January 1980.
export function packZip(files) {
  const VERSION = [2, 20], UTF8_NAMES = [2, 0x800], STORED = [2, 0], DATE = [4, 0x210000];
  const entries = [], directory = [];
  let offset = 0, directorySize = 0;
  for (const [path, content] of files) {
    const name = bytesOf(path), bytes = bytesOf(content);
    const common = [VERSION, UTF8_NAMES, STORED, DATE, [4, crc32(bytes)], [4, bytes.length], [4, bytes.length], [2, name.length], [2, 0]];
    const local = numberBytes([4, 0x04034B50], ...common);
    const listed = numberBytes([4, 0x02014B50], VERSION, ...common, [2, 0], [2, 0], [2, 0], [4, 0], [4, offset]);
    entries.push(local, name, bytes);
    directory.push(listed, name);
    offset += local.length + name.length + bytes.length;
    directorySize += listed.length + name.length;
  }
  const end = numberBytes([4, 0x06054B50], [4, 0], [2, files.size], [2, files.size], [4, directorySize], [4, offset], [2, 0]);
  return joinBytes([...entries, ...directory, end]);
}

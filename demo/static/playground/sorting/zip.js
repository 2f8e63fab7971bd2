/**
 * Takes files out of a zip, and packs files into one. It is done here, as 500 photos are too much to
 * send and fetch again. The layout is that of PKWARE's APPNOTE.TXT, section 4.3.
 */

const LOCAL_HEADER_BYTES = 30;
const UTF_8_NAMES = 0x800;
const VERSION = 20;
const MADE_ON_UNIX = 0x300; // or `unzip` would read the names in a Windows code page
const PLAIN_FILE = 0o100644;

/**
 * Resolves to a member's content. It rejects if that is not of the size that the zip states.
 * @param {File} zip @param {import("../../core/api").ZipMember} member
 */
export async function unpack(zip, { offset, packed, size, deflated }) {
  const header = new DataView(await zip.slice(offset, offset + LOCAL_HEADER_BYTES).arrayBuffer());
  const [name, extra] = [header.getUint16(26, true), header.getUint16(28, true)];
  const start = offset + LOCAL_HEADER_BYTES + name + extra;
  const stored = zip.slice(start, start + packed);
  if (!deflated) return stored;
  const reader = stored.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const chunks = [];
  for (let length = 0; length < size; length += chunks[chunks.length - 1].length) {
    const { value } = await reader.read();
    if (!value) throw new RangeError();
    chunks.push(value);
  }
  return new Blob(chunks).slice(0, size);
}

/** A zip of under 4 GB. Pictures are compressed already, so they are stored as they are. */
export class Zip {
  /** @type {Blob[]} */
  #members = [];
  /** @type {Blob[]} */
  #directory = [];
  size = 0;

  /** The file is read only for its checksum, and stays on disk. @param {string} path @param {File} file */
  async add(path, file) {
    const name = new TextEncoder().encode(path);
    const checksum = crc32(new Uint8Array(await file.arrayBuffer()));
    const facts = [
      shorts(VERSION, UTF_8_NAMES, 0, ...dosTime(new Date(file.lastModified))),
      longs(checksum, file.size, file.size),
      shorts(name.length, 0),
    ];
    const member = new Blob([longs(0x04034b50), ...facts, name, file]);
    const [before, after] = [
      [longs(0x02014b50), shorts(MADE_ON_UNIX | VERSION)],
      [shorts(0, 0, 0, 0, PLAIN_FILE), longs(this.size)],
    ];
    this.#members.push(member);
    this.#directory.push(new Blob([...before, ...facts, ...after, name]));
    this.size += member.size;
  }

  blob() {
    const [directory, count] = [new Blob(this.#directory), this.#members.length];
    const sizes = longs(directory.size, this.size);
    const end = [longs(0x06054b50), shorts(0, 0, count, count), sizes, shorts(0)];
    return new Blob([...this.#members, directory, ...end], { type: "application/zip" });
  }
}

/** Writes numbers in two bytes each, the low one first. @param {number[]} numbers */
const shorts = (...numbers) => Uint8Array.from(numbers.flatMap((n) => [n, n >>> 8]));
/** @param {number[]} numbers */
const longs = (...numbers) => shorts(...numbers.flatMap((n) => [n, n >>> 16]));

/** Returns the time and the day as a zip holds them, from 1980 on. @param {Date} date */
const dosTime = (date) => [
  (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1),
  (Math.max(0, date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate(),
];

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let n = 0; n < bytes.length; n++) crc = CRC_TABLE[(crc ^ bytes[n]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

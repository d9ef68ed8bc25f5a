import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";

// Each output ends in a digest of what comes before it. That tells Bardo's own file from one that someone has edited.

/** `markup` is anything that takes `<!-- comments -->`: HTML, SVG, XML and Markdown. */
export type Stamp = "markup" | "vega-lite" | "png";

interface Format {
  /** How many of the content's last bytes the ending replaces. */
  replaces: number;
  ending: (digest: string) => Buffer;
}

function pngChunk(type: string, data: string): Buffer {
  const body = Buffer.from(type + data, "latin1");
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(data.length);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}

const PNG_END = pngChunk("IEND", "");

const FORMATS: Record<Stamp, Format> = {
  markup: { replaces: 0, ending: (digest) => Buffer.from(`<!-- bardo ${digest} -->\n`) },
  "vega-lite": {
    replaces: "\n}\n".length,
    ending: (digest) => Buffer.from(`,\n  "usermeta": { "bardo": "${digest}" }\n}\n`),
  },
  png: {
    replaces: PNG_END.length,
    ending: (digest) => Buffer.concat([pngChunk("tEXt", `bardo\0${digest}`), PNG_END]),
  },
};

/** Git may change a text's line ends, and that is no edit. */
const plain = (bytes: Buffer) => bytes.toString("latin1").replaceAll("\r\n", "\n");
const digestOf = (text: string) => createHash("sha256").update(text, "latin1").digest("hex").slice(0, 16);

/** The content with its stamp. */
export function stamped(content: string | Uint8Array, stamp: Stamp): Uint8Array {
  const { replaces, ending } = FORMATS[stamp];
  const bytes = Buffer.from(content);
  const head = bytes.subarray(0, bytes.length - replaces);
  return Buffer.concat([head, ending(digestOf(plain(head)))]);
}

/** Whether these bytes are an output of this kind, just as Bardo wrote it. */
export function isStamped(content: Uint8Array, stamp: Stamp): boolean {
  const bytes = Buffer.from(content);
  const { ending } = FORMATS[stamp];
  const whole = stamp === "png" ? bytes : Buffer.from(plain(bytes), "latin1");
  const head = whole.subarray(0, Math.max(0, whole.length - ending(digestOf("")).length));
  return ending(digestOf(plain(head))).equals(whole.subarray(head.length));
}

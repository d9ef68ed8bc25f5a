import { closeSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { getSystemErrorMap } from "node:util";
import { refuse } from "../language/diagnostic.js";
import { grouped } from "../text/numbers.js";

const MOST_BYTES = 32_000_000;

/** Runs file work, and turns the system's refusal into a message. */
export function onFile<T>(verb: string, path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    return refuse(`Cannot ${verb} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? (error as Error).message}.`);
  }
}

/** The decoder is loaded at first use, from the built file also when this one runs from source. */
const decode = (bytes: Uint8Array): string =>
  (createRequire(import.meta.url)("../../dist/text/decode.js") as typeof import("../text/decode.js")).decode(bytes);

const refuseAsTooLarge = (what: string) => refuse(`${what} is larger than the limit of ${grouped(MOST_BYTES)} bytes.`);

export function readText(path: string): string {
  return onFile("read", path, () => {
    // A named pipe tells no size beforehand, so the limit is on what is read.
    const [file, bytes] = [openSync(path, "r"), Buffer.allocUnsafe(MOST_BYTES + 1)];
    let size = 0;
    try {
      for (let more; size < bytes.length && (more = readSync(file, bytes, size, bytes.length - size, null)) > 0;)
        size += more;
    } finally {
      closeSync(file);
    }
    if (size > MOST_BYTES) refuseAsTooLarge(path);
    return decode(bytes.subarray(0, size));
  });
}

/** As a stream, since a terminal or a slow pipe may have nothing to give yet. */
export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_BYTES) refuseAsTooLarge("The input");
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks));
}

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BardoError, refuse } from "../language/diagnostic.js";
import { onFile } from "./files.js";
import { isStamped, type Stamp, stamped } from "./stamp.js";

// The one way in which Bardo writes files: all of them or none, and never over somebody's work.

export interface Destination {
  path: string;
  /**
   * What may be there already:
   * - a `Stamp`: an earlier output of that kind, unedited;
   * - `new`: nothing, since people go on to edit such a file;
   * - `read`: anything, since the caller has read it and found it to be Bardo's own;
   * - `log`: anything, since it is added to.
   */
  kind: Stamp | "new" | "read" | "log";
}

export interface Output extends Destination {
  content: string | Uint8Array;
}

export interface WriteOptions {
  /** Replaces a file even if Bardo did not write it. */
  force?: boolean | undefined;
}

const statOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false });
const isSame = (a: fs.Stats, b: fs.Stats) => a.dev === b.dev && a.ino === b.ino;

/** Standard output or standard error. */
type Standard = 1 | 2;

/** Node's own stream drops the rest of a short write to a file, so a file is written to directly. */
export function writeStandard(stream: Standard, content: string | Uint8Array): void {
  if (fs.fstatSync(stream).isFile()) fs.writeFileSync(stream, content);
  else (stream === 1 ? process.stdout : process.stderr).write(content);
}

/** Where a link leads, so that the link stays one. */
function realPath(path: string): string {
  if (statOf(path)) return fs.realpathSync(path);
  const folder = realPath(dirname(path));
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false });
  return isLink ? realPath(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
}

/** A stream cannot be swapped for a new file. Standard output is one even when it is sent to a file. */
function streamAt({ path, kind }: Destination): string | Standard | undefined {
  const found = statOf(path);
  const standard = found && ([1, 2] as const).find((stream) => isSame(fs.fstatSync(stream), found));
  const isStream = kind === "log" || path.startsWith("/dev/fd/") || (found && !found.isFile() && !found.isDirectory());
  return standard ?? (isStream ? path : undefined);
}

function isReplaceable({ path, kind }: Destination): boolean {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return true;
  const found = statOf(path);
  if (!found || kind === "new") return false;
  return kind === "read" || kind === "log" || found.size === 0 || isStamped(fs.readFileSync(path), kind);
}

/** Whether this may be written, as far as can be told beforehand. */
export function isWritable(destination: Destination, options: WriteOptions): boolean {
  try {
    checkDestinations([destination], options);
    return true;
  } catch (error) {
    if (error instanceof BardoError) return false;
    throw error;
  }
}

/** Refuses what could not be written, so that a caller can find out before a long run. */
export function checkDestinations(destinations: Destination[], { force }: WriteOptions = {}): void {
  const taken = new Set<string>();
  for (const destination of destinations) {
    const { path, kind } = destination;
    onFile("write", path, () => {
      if (streamAt(destination) !== undefined) return;
      if (statOf(path)?.isDirectory()) refuse(`Cannot write ${path}: it is a folder.`);
      const real = realPath(resolve(path));
      if (taken.has(real)) refuse(`${path} is named for two outputs.`, undefined, "Give each its own file.");
      taken.add(real);
      if (force || isReplaceable(destination)) return;
      refuse(
        `${path} already exists${kind === "new" ? "" : ", and is not as Bardo wrote it"}, so it was left as it is.`,
        undefined,
        "Choose another name, or pass `--force` to overwrite it.",
      );
    });
  }
}

const bytesOf = ({ content, kind }: Output) =>
  kind === "new" || kind === "read" || kind === "log" ? content : stamped(content, kind);

/** Adds to a stream. What a log file got of a failed write is taken back. */
function append(stream: string | Standard, output: Output): void {
  if (typeof stream === "number") return writeStandard(stream, output.content);
  const before = output.kind === "log" ? statOf(output.path) : undefined;
  try {
    fs.appendFileSync(stream, output.content);
  } catch (error) {
    if (before?.isFile()) fs.truncateSync(output.path, before.size);
    throw error;
  }
}

/** Each file is written whole beside its place before any is moved in. */
function writeAll(outputs: Output[]): void {
  const staged: { path: string; draft: string; target: string }[] = [];
  try {
    for (const output of outputs.filter((one) => streamAt(one) === undefined))
      onFile("write", output.path, () => {
        const { path } = output;
        const old = statOf(path);
        const target = realPath(resolve(path));
        fs.mkdirSync(dirname(target), { recursive: true });
        const draft = join(dirname(target), `.bardo-${randomUUID()}`);
        staged.push({ path, draft, target });
        fs.writeFileSync(draft, bytesOf(output), { flag: "wx", flush: true });
        if (old) fs.chmodSync(draft, old.mode);
      });
    for (const output of outputs) {
      const stream = streamAt(output);
      if (stream !== undefined) onFile("write", output.path, () => append(stream, output));
    }
    for (const { path, draft, target } of staged) onFile("write", path, () => fs.renameSync(draft, target));
  } finally {
    for (const { draft } of staged) fs.rmSync(draft, { force: true });
  }
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Ctrl-C waits until `work` is done, and then has its usual effect. */
async function uninterrupted(work: () => void): Promise<void> {
  let caught: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals) => (caught = signal);
  const held = STOP_SIGNALS.filter((signal) => process.listenerCount(signal) === 0);
  for (const signal of held) process.on(signal, hold);
  try {
    work();
  } finally {
    // A signal is delivered when the event loop polls, and it surely has between two immediates.
    await setImmediate();
    await setImmediate();
    for (const signal of held) process.off(signal, hold);
    if (caught) process.kill(process.pid, caught);
  }
}

/** Writes every output, or changes no file. */
export async function writeFiles(outputs: Output[], options: WriteOptions = {}): Promise<void> {
  checkDestinations(outputs, options);
  await uninterrupted(() => writeAll(outputs));
}

import { refuse } from "../../language/diagnostic.js";
import type { Outline } from "../../system/outline.js";
import { listing } from "../../text/words.js";
import { grouped } from "../../text/numbers.js";
import { type App, notebookAsHtml } from "../file.js";
import type { Notebook } from "../notebook.js";
import { unpack } from "../zlib.js";
import { asArguments, inForce } from "./choices.js";
import type { Session } from "./session.js";

const MOST_BYTES = 32_000_000;

export function download(name: string, content: BlobPart, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The rules' file name with no ending, and nothing that a file system would refuse. */
export const stemOf = ({ file }: Pick<Notebook, "file">): string =>
  file
    .replace(/\.rules$/i, "")
    .replace(/[\\/:*?"<>|\p{Cc}]+|^[. ]+/gu, "-")
    .slice(0, 200) || "house";

export const downloadRules = (file: string, text: string): void =>
  download(`${stemOf({ file })}.rules`, text, "application/octet-stream");

/** A file holds no ticks and no sliders, so say what else it takes to get the odds on the screen. */
export function saveRules({ notebook, tell }: Session, outline: Outline | undefined): void {
  downloadRules(notebook.file, notebook.rules);
  const scenario = { ...(outline ? inForce(notebook, outline) : notebook), file: `${stemOf(notebook)}.rules` };
  const { variants, settings, bases } = scenario;
  const carried = bases.map(({ file }) => file).filter((file) => /\.rules$/i.test(file));
  const sentences = [
    variants.length > 0 && "The saved rules do not turn on the variants that you ticked.",
    settings.length > 0 && "The saved rules do not hold the settings that you moved; “Keep as a variant” puts them in.",
    variants.length + settings.length > 0 && `The odds on the screen are those of \`${asArguments(scenario)}\`.`,
    carried.length > 0 && `They also need ${listing(carried)}, which can be saved from under the editor.`,
  ].filter(Boolean);
  if (sentences.length > 0) tell({ text: sentences.join(" ") });
}

export function savePage(notebook: Notebook): void {
  const script = document.getElementById("app")!;
  const app: App = {
    script: script.textContent,
    digest: script.dataset.digest!,
    style: document.getElementById("style")!.textContent,
  };
  download(`${stemOf(notebook)}${notebook.embed ? "-embed" : ""}.html`, notebookAsHtml(app, notebook), "text/html");
}

export function pickFiles(then: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => then([...(input.files ?? [])]));
  input.click();
}

/** The decoder's script, packed to keep the page small. Filled in by the bundler. */
declare const DECODER: string;

/** In a worker of its own, so that a page that opens no file never reads the decoder's tables. */
async function decodeAside(bytes: ArrayBuffer): Promise<string> {
  const address = URL.createObjectURL(new Blob([(await unpack(DECODER))!], { type: "text/javascript" }));
  const worker = new Worker(address);
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<string>) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage(bytes, [bytes]);
    });
  } finally {
    worker.terminate();
    URL.revokeObjectURL(address);
  }
}

/** UTF-8, UTF-16 or Windows-1252. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MOST_BYTES) refuse(`${file.name} is larger than the limit of ${grouped(MOST_BYTES)} bytes.`);
  const text = await decodeAside(await file.arrayBuffer());
  if (text.includes("\0") || (text.length > 200 && !/[ \t\n\r,]/.test(text)))
    refuse(
      `${file.name} is not plain text.`,
      undefined,
      "Save it as text, in UTF-8, or paste its text into the editor.",
    );
  return text;
}

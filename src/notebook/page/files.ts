import { refuse } from "../../language/diagnostic.js";
import { grouped } from "../../text/numbers.js";
import { type App, notebookAsHtml } from "../file.js";
import type { Notebook } from "../notebook.js";
import { unpack } from "../zlib.js";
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
export const stemOf = ({ file }: Notebook): string =>
  file.replace(/\.rules$/i, "").replace(/[^\p{L}\p{M}\p{N} _-]+/gu, "-") || "house";

export function saveRules({ notebook, tell }: Session): void {
  download(`${stemOf(notebook)}.rules`, notebook.rules, "application/octet-stream");
  if (notebook.settings.length > 0)
    tell({
      text: "The saved rules do not hold the settings that you moved. To put them in, choose “Keep as a variant” and save again.",
    });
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

export function pickFile(then: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && then(input.files[0]));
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

import { refuse } from "../language/diagnostic.js";
import { type Notebook, readNotebook } from "./notebook.js";

/** The bundled program, which is the same in every notebook. */
export interface App {
  script: string;
  /** The script's SHA-256, in base64. */
  digest: string;
  style: string;
}

/** Only the one script may run, and nothing may be fetched. Workers inherit this. */
const policyFor = (digest: string) =>
  `default-src 'none'; script-src 'sha256-${digest}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;

const OPENING = '<script type="application/json" id="notebook">';

/** The notebook as one page. One saved from the browser holds someone's work, so it has no `signature` to let it be replaced. */
export function notebookAsHtml({ script, digest, style }: App, notebook: Notebook, signature = ""): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${signature}
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta http-equiv="Content-Security-Policy" content="${policyFor(digest)}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Bardo notebook</title>
${OPENING}${JSON.stringify(notebook).replaceAll("<", "\\u003c")}</script>
<style id="style">${style}</style>
</head>
<body>
<noscript>This notebook works out its odds in your browser, so it needs JavaScript.</noscript>
<script id="app" data-digest="${digest}">${script}</script>
</body>
</html>
`;
}

export const isSavedNotebook = (html: string): boolean => html.includes(OPENING);

/** The notebook in a saved page, read as data: nothing in that page runs. */
export function notebookInHtml(html: string, file: string): Notebook {
  const start = html.indexOf(OPENING);
  if (start < 0) refuse(`${file} is not a saved notebook.`);
  return readNotebook(html.slice(start + OPENING.length).split("</script>", 1)[0]!, file);
}

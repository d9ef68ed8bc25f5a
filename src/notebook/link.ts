import { refuse } from "../language/diagnostic.js";
import { grouped } from "../text/numbers.js";
import { MOST, type Notebook, readNotebook, refuseAsNewer, VERSION } from "./notebook.js";
import { pack, unpack } from "./zlib.js";

/** `#v1.` or `#v2.`, and then the notebook as packed JSON. */
export const encodeLink = async (notebook: Notebook): Promise<string> =>
  `#v${notebook.version}.${await pack(JSON.stringify(notebook))}`;

const refuseAsCut = (): never =>
  refuse(
    "This link is cut off or damaged.",
    undefined,
    "Chat and mail programs often shorten long links. Ask for the whole link, or for the notebook as a saved page.",
  );

/** Reads a whole address, or just its fragment. */
export async function decodeLink(link: string): Promise<Notebook> {
  // Mail wraps long lines, and a sentence's punctuation clings to a link's end.
  const fragment = link.slice(link.indexOf("#") + 1).replace(/\s|%20|%0[ad]/gi, "");
  const [, version, data] = /^v(\d+)\.([\w-]+)[.,;:!?)\]>"']{0,4}$/.exec(fragment) ?? [];
  if (data === undefined)
    return /^v(?:\d|$)/.test(fragment) ? refuseAsCut() : refuse("This link holds no notebook after its `#`.");
  if (Number(version) > VERSION) refuseAsNewer("This link");
  const json = await unpack(data, MOST.characters).catch(refuseAsCut);
  if (json === undefined) refuse(`This link holds more than the limit of ${grouped(MOST.characters)} characters.`);
  return readNotebook(json, "This link");
}

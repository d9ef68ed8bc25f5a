import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { chardet } from "jschardet";

const ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"];
/** The Encoding Standard's labels for what chardet names. A byte order mark overrides any of them. */
const LABELS: Record<string, string> = {
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "windows-1252": "windows-1252",
};

/** A file's bytes as text: UTF-8, UTF-16 or Windows-1252. It loads a megabyte of tables, so import it when it is needed. */
export function decode(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  return legacyHookDecode(bytes, LABELS[encoding?.toLowerCase() ?? ""] ?? "utf-8");
}

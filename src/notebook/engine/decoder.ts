import { decode } from "../../text/decode.js";

// A worker that turns one file's bytes into text.

addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => postMessage(decode(new Uint8Array(data))));

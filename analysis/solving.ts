import { type Page, report } from "bardo";
import { bestPlay } from "./best-play.js";

// Pages that solve best play take one core for seconds on end, so they are made on threads of their own.

const MAKERS = { "best-play": bestPlay, nephilim: () => report("nephilim", { threads: 1 }) };
export type SolvedPage = keyof typeof MAKERS;

export default (name: SolvedPage): Promise<Page> => MAKERS[name]();

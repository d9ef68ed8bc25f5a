import type { Progress } from "../simulate/run.js";
import { grouped } from "../text/numbers.js";

const QUIET_SECONDS = 0.5;
const WIDTH = 24;

function sayTime(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${grouped(Math.round(seconds / 3600))} h`;
}

function barLine(share: number, seconds: number, speed: string): string {
  const done = Math.floor(WIDTH * share);
  return `${"█".repeat(done)}${"░".repeat(WIDTH - done)} ${Math.floor(100 * share)}%  ${speed}  ${sayTime(seconds / share - seconds)} left`;
}

export function progressLine({ souls, of, rebirths, seconds }: Progress): string {
  const rate = rebirths / seconds;
  return barLine(
    souls / of,
    seconds,
    `${rate >= 1e6 ? `${Math.round(rate / 1e6)} million` : grouped(Math.round(rate))} rebirths/s`,
  );
}

interface Listeners {
  onProgress?: (progress: Progress) => void;
  onSolving?: (states: number) => void;
  onCells?: (done: number, of: number) => void;
}

/** Runs `work` with a progress bar, on a terminal only. Ctrl-C keeps its usual meaning, so it stops the process at once. */
export async function withProgress<Options, T>(
  options: Options,
  work: (options: Options & Listeners) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const started = performance.now();
  let [isShown, cellsStarted] = [false, started];
  const show = (line: string) => {
    if (performance.now() - started < 1000 * QUIET_SECONDS) return;
    isShown = true;
    stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  };
  const listeners: Listeners = {
    onProgress: (progress) => show(progressLine(progress)),
    onSolving: (states) =>
      show(`Solving: ${grouped(states)} states, ${sayTime((performance.now() - started) / 1000)}. Ctrl-C stops.`),
    onCells: (done, of) => {
      show(barLine(done / of, (performance.now() - cellsStarted) / 1000, `${grouped(done)} of ${grouped(of)}`));
      if (done === of) cellsStarted = performance.now();
    },
  };
  try {
    return await work({ ...options, ...(stderr.isTTY && listeners) });
  } finally {
    if (isShown) stderr.write("\r\x1b[K");
  }
}

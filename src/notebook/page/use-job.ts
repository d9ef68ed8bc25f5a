import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Failure, Job, JobKind, Report, ResultOf } from "../engine/jobs.js";
import { type Lane, start } from "./workers.js";

/** Work waits this long after a keystroke in the rules. */
const TYPING_MS = 180;

export interface Work<Value> {
  /** The latest result, which is kept on show until there is a new one. */
  value: Value | undefined;
  /** The value is not for the present job. */
  isStale: boolean;
  isBusy: boolean;
  progress: number | undefined;
  failure: Failure | undefined;
}

interface Plan {
  lane: Lane;
  /** In milliseconds. `Infinity` holds the job back until the wait is shortened. */
  wait?: number;
}

/** Keeps a job's result up to date: a changed job stops the old one. */
export function useJob<Kind extends JobKind>(
  job: (Job<Kind> & { kind: Kind }) | undefined,
  { lane, wait = 0 }: Plan,
): Work<ResultOf<Kind>> {
  const key = JSON.stringify(job);
  const rules = job && "scenario" in job ? (job as Job<"check">).scenario.rules : undefined;
  const [shown, show] = useState<{ key: string; turn: number; value: ResultOf<Kind> }>();
  const [state, setState] = useState<Report & { key: string }>();
  const now = useRef({ turn: 0, rules, stop: undefined as (() => void) | undefined, quietAt: 0 }).current;

  useLayoutEffect(() => {
    now.turn++;
    if (now.rules !== rules) now.quietAt = performance.now() + TYPING_MS;
    now.rules = rules;
    setState(undefined);
    return () => {
      now.stop?.();
      now.stop = undefined;
    };
  }, [key]);

  useLayoutEffect(() => {
    if (!job || now.stop || wait === Infinity) return undefined;
    const { turn } = now;
    const listen = ({ value, ...rest }: Report<ResultOf<Kind>>) => {
      // A late result is still shown, as stale, so that charts move during a drag.
      if (value !== undefined) show((old) => (old && old.turn > turn ? old : { key, turn, value }));
      if (turn === now.turn) setState((old) => ({ progress: old?.progress, ...rest, key }));
    };
    const begin = () => void (now.stop = start<Kind>(lane, job, listen));
    const delay = Math.max(wait, now.quietAt - performance.now());
    if (delay === 0) return begin();
    const timer = setTimeout(begin, delay);
    return () => clearTimeout(timer);
  }, [key, wait]);

  const present = state?.key === key ? state : undefined;
  return {
    value: job && shown?.value,
    // A failure after a draft leaves that draft in doubt.
    isStale: job !== undefined && (shown?.key !== key || present?.failure !== undefined),
    isBusy: job !== undefined && !present?.isDone,
    progress: present?.progress,
    failure: present?.failure,
  };
}

import type { Failure } from "../engine/jobs.js";
import { isSame, without } from "./choices.js";
import { useShared } from "./context.js";
import { savePage } from "./files.js";
import { Complaint, Said } from "./widgets.js";

// What the page has to tell the reader.

export function NoticeBar() {
  const { notice, tell, keeper } = useShared().session;
  return (
    <div role="status">
      {keeper.unkept.length > 0 && (
        <p class="notice error unkept">
          <span>
            This browser’s storage is full or turned off, so your work is not kept, and will go when this tab closes.
            <button class="link" onClick={() => keeper.unkept.forEach(({ notebook }) => savePage(notebook))}>
              Save it
            </button>
          </span>
        </p>
      )}
      {notice && (
        <p class={notice.isError ? "notice error" : "notice"}>
          <span>
            <Said text={notice.text} />
            {notice.actions?.map(({ label, act }) => (
              <button class="link" onClick={act}>
                {label}
              </button>
            ))}
          </span>
          <button class="icon" aria-label="Dismiss" onClick={() => tell(undefined)}>
            ×
          </button>
        </p>
      )}
    </div>
  );
}

export function Trouble({ failure }: { failure: Failure | undefined }) {
  const { notebook, checked, change } = useShared();
  const setting = checked?.outline.settings.find(({ name }) => isSame(name, failure?.setting ?? ""));
  const isVaried = !failure?.isInRules && notebook.settings.length + notebook.variants.length > 0;
  const headline = setting
    ? `The value of “${setting.label}” cannot be used.`
    : `The rules have an error${isVaried ? " under these settings" : ""}.`;
  return (
    <div class="troubles" role="alert">
      {failure && (
        <div class="trouble">
          <b>{headline} Faded odds are out of date.</b>
          <Complaint diagnostic={failure.diagnostics[0]!} />
          {setting && (
            <button class="link" onClick={() => change({ settings: without(notebook.settings, [setting.name]) })}>
              Go back to {setting.value}
            </button>
          )}
        </div>
      )}
    </div>
  );
}

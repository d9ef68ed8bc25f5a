import { render } from "preact";
import { addReadOuts } from "../../figures/read-outs.js";
import { App } from "./app.js";
import { startWorkers } from "./workers.js";
import { sayError, Session } from "./session.js";
import { preference } from "./shelf.js";

async function begin(): Promise<void> {
  await startWorkers();
  const theme = preference("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  const session = new Session(document.getElementById("notebook")!.textContent);
  await session.arrive();
  const root = document.body.appendChild(document.createElement("div"));
  const fault = () => (
    <p class="trouble" role="alert">
      {session.fault}
    </p>
  );
  session.onChange = () => render(session.fault ? fault() : <App key={session.opened} session={session} />, root);
  session.onChange();
  addReadOuts(document);
  addEventListener("popstate", () => void session.arrive());
}

begin().catch((error: unknown) => document.body.append(`The notebook could not start. ${sayError(error)}`));

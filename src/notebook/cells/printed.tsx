import { scrollingTable } from "../../figures/html.js";
import { asTable, notesOn, type TableFormat, tablesAs } from "../../table/formats.js";
import type { PrintedTable } from "../../table/printed.js";
import { useShared } from "../page/context.js";
import { download, stemOf } from "../page/files.js";
import { telling } from "../page/opening.js";
import { Pick, Said, Written } from "../page/widgets.js";

// The rules' tables, as a rulebook prints them.

const FILES: [format: TableFormat, label: string, ending: string, type: string][] = [
  ["markdown", "Markdown", "md", "text/markdown"],
  ["html", "HTML", "html", "text/html"],
  ["csv", "CSV", "csv", "text/csv"],
  ["foundry", "Foundry", "json", "application/json"],
];

function OneTable({ table, isStale }: { table: PrintedTable; isStale: boolean }) {
  const { notebook, session } = useShared();
  /** As Markdown for a text editor, and as a table for a document. */
  const copy = async () => {
    const as = (format: TableFormat, type: string) => [type, new Blob([tablesAs([table], format)], { type })] as const;
    await navigator.clipboard.write([
      new ClipboardItem(Object.fromEntries([as("markdown", "text/plain"), as("html", "text/html")])),
    ]);
    session.tell({ text: `Copied “${table.title}”.` });
  };
  const save = async ([format, , ending, type]: (typeof FILES)[number]) =>
    download(`${stemOf(notebook)}-${table.name}.${ending}`, `${tablesAs([table], format)}\n`, type);
  return (
    <section class="printed" aria-label={table.title}>
      <h3>{table.title}</h3>
      <Written class="numbers" html={scrollingTable(asTable(table), table.title)} />
      {notesOn(table).map((note) => (
        <p class="note">
          <Said text={note} />
        </p>
      ))}
      <div class="tools">
        <button class="link" disabled={isStale} onClick={() => telling(session, copy())}>
          Copy
        </button>
        {FILES.map((file) => (
          <button
            class="link"
            aria-label={`Download as ${file[1]}`}
            disabled={isStale}
            onClick={() => telling(session, save(file))}
          >
            {file[1]}
          </button>
        ))}
      </div>
    </section>
  );
}

interface Props {
  tables: PrintedTable[];
  /** The one to show; all of them if there is none of this name. */
  name: string;
  onPick: (name: string) => void;
  isStale: boolean;
}

export function Printed({ tables, name, onPick, isStale }: Props) {
  const { embed } = useShared().notebook;
  const named = tables.filter((table) => table.name === name);
  const options = [["", "Every table"] as const, ...tables.map((table) => [table.name, table.title] as const)];
  return (
    <>
      {tables.length > 1 && !embed && (
        <Pick label="Which table" value={named[0]?.name ?? ""} options={options} onPick={onPick} />
      )}
      {(named.length > 0 ? named : tables).map((table) => (
        <OneTable key={table.name} table={table} isStale={isStale} />
      ))}
    </>
  );
}

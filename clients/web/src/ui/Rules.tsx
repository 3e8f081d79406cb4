/** Shows the rulebook text that the server sent. */

import { useState } from "preact/hooks";
import type { Rule } from "gnome-rules-client/api/v1/rules_service";

const MARKS: Record<string, string> = { P: "printed", C: "core game", R: "our ruling", H: "house rule" };

export function RuleText({ rule }: { rule: Pick<Rule, "id" | "mark" | "text"> }) {
  const source = rule.mark.split("/").map((mark) => MARKS[mark] ?? mark);
  return (
    <div class="rule">
      <b>{rule.id}</b> <small>{source.join(", ")}</small>{" "}
      {rule.text.split(/\n\n+|\n(?= *(?:-|\d+\.) )/).map(block)}
    </div>
  );
}

export function Rulebook({ rules }: { rules: Rule[] }) {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const found = (open ? rules : []).filter(({ id, heading, text }) =>
    `${id} ${heading} ${text}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  if (!rules.length) return null;
  return (
    <details class="panel" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Rules</summary>
      <input
        type="search"
        aria-label="Search the rules"
        placeholder="Search"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="scroll rulebook" tabindex={0}>
        {found.map((rule, index) => (
          <div key={rule.id}>
            {rule.heading && rule.heading !== found[index - 1]?.heading && <h2>{rule.heading}</h2>}
            <RuleText rule={rule} />
          </div>
        ))}
      </div>
    </details>
  );
}

/** Renders the only Markdown that rules use: paragraphs, lists, tables and `code`. */
function block(text: string) {
  if (!text.startsWith("|")) return <p>{inline(text.replace(/^- /, "• "))}</p>;
  const rows = text.split("\n").filter((row) => !/^[|\s:-]+$/.test(row));
  const cells = (row: string) => row.trim().split("|").slice(1, -1);
  return (
    <table>
      {rows.map((row) => (
        <tr>
          {cells(row).map((cell) => (
            <td>{inline(cell)}</td>
          ))}
        </tr>
      ))}
    </table>
  );
}

function inline(text: string) {
  const plain = text.replace(/\[(.*?)\]\(.*?\)/g, "$1").replaceAll("**", "");
  return plain.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part));
}

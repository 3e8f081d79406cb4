/** The form fields for a game's options. A new option needs no change here. */

import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { titled } from "../ui/words";
import { simpleOptions, type SimpleOption } from "./options";

export function OptionFields({ game }: { game: Game }) {
  return (
    <details>
      <summary>Options</summary>
      <div class="fields">
        {simpleOptions(game).map((option) => (
          <Field option={option} />
        ))}
        <label class="wide">
          Your own scenario or options, as TOML
          <textarea name="toml" rows={2} spellcheck={false} onInput={clearScenario} />
        </label>
      </div>
    </details>
  );
}

/** The user's own TOML takes the place of a built-in scenario. */
function clearScenario({ currentTarget }: { currentTarget: HTMLTextAreaElement }) {
  const scenario = currentTarget.form?.elements.namedItem("scenario");
  if (!(scenario instanceof HTMLSelectElement)) return;
  scenario.value = "";
  scenario.dispatchEvent(new Event("change"));
}

function Field({ option }: { option: SimpleOption }) {
  const [label, name] = [titled(option.name), `option.${option.name}`];
  switch (option.kind) {
    case "choice":
      return <Select label={label} name={name} choices={[["", "default"], ...option.choices]} />;
    case "number":
      return (
        <label>
          {option.unit ? `${label} in ${option.unit.name}` : label}
          <input type="number" min={option.min} max={1e6} name={name} placeholder="default" />
        </label>
      );
    case "text":
      return (
        <label>
          {label}
          <input name={name} placeholder="default" autocapitalize="off" />
        </label>
      );
  }
}

function Select({ label, name, choices }: { label: string; name: string; choices: [string, string][] }) {
  return (
    <label>
      {label}
      <select name={name}>
        {choices.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

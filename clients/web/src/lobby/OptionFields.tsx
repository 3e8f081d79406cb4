/** The form fields for a game's options. A new option needs no change here. */

import { useState } from "preact/hooks";
import type { Term } from "gnome-rules-client/api/v1/match_service";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { Terms } from "../match/Guide";
import { titled } from "../ui/words";
import { simpleOptions, type SimpleOption } from "./options";

/** `terms` are those of the form as it stands, and give the value of each field that is left blank. */
export function OptionFields({ game, terms }: { game: Game; terms: Term[] }) {
  const options = simpleOptions(game);
  const valueOf = ({ name }: SimpleOption) => terms.find((term) => term.name === titled(name))?.value;
  return (
    <details>
      <summary>
        <span>Options</span>{" "}
        <small>
          {options
            .flatMap((each) => (valueOf(each) ? `${titled(each.name)}: ${valueOf(each)}` : []))
            .join(" · ")}
        </small>
      </summary>
      <div class="fields options">
        {options.map((option) => (
          <div class="stack">
            <Field option={option} value={valueOf(option)} />
            <small>{game.optionHelp[option.name]}</small>
          </div>
        ))}
        <label class="wide">
          Your own scenario or options, as TOML
          <textarea name="toml" rows={2} spellcheck={false} onInput={clearScenario} />
        </label>
      </div>
    </details>
  );
}

/** Lists the terms that have no field of their own, such as the clock and the partners. */
export function OtherTerms({ game, terms }: { game: Game; terms: Term[] }) {
  const fields = simpleOptions(game).map(({ name }) => titled(name));
  return <Terms terms={terms.filter(({ name }) => !fields.includes(name))} />;
}

/** The user's own TOML takes the place of a built-in scenario. */
function clearScenario({ currentTarget }: { currentTarget: HTMLTextAreaElement }) {
  const scenario = currentTarget.form?.elements.namedItem("scenario");
  if (!(scenario instanceof HTMLSelectElement)) return;
  scenario.value = "";
  scenario.dispatchEvent(new Event("change"));
}

function Field({ option, value }: { option: SimpleOption; value?: string }) {
  const [label, name] = [titled(option.name), `option.${option.name}`];
  switch (option.kind) {
    case "choice":
      return <Select label={label} name={name} choices={option.choices} value={value} />;
    case "number":
      return (
        <label>
          {option.unit ? `${label} in ${option.unit.name}` : label}
          <input type="number" min={option.min} max={1e6} name={name} placeholder={value ?? "default"} />
        </label>
      );
    case "text":
      return (
        <label>
          {label}
          <input name={name} placeholder={value ?? "default"} autocapitalize="off" />
        </label>
      );
  }
}

function Select(props: { label: string; name: string; choices: [string, string][]; value?: string }) {
  const [isBlank, setBlank] = useState(true);
  return (
    <label>
      {props.label}
      <select name={props.name} onChange={(event) => setBlank(!event.currentTarget.value)}>
        <option value="">{isBlank && props.value ? `${props.value} (default)` : "default"}</option>
        {props.choices.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

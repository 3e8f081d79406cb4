/** A game's options, made from their descriptor so that a new option needs no change here. */

import { fromJson, ScalarType, type DescField } from "@bufbuild/protobuf";
import { OptionsSchema } from "gnome-rules-client/api/v1/game";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { DRAWINGS } from "../games";
import type { Unit } from "../games/game";
import { spoken, titled } from "../ui/words";

export function ScenarioField({ game: { scenarios } }: { game: Game }) {
  if (!scenarios.length) return null;
  return <Choose label="Scenario" name="scenario" options={scenarios.map((name) => [name, name])} />;
}

export function OptionFields({ game }: { game: Game }) {
  return (
    <details>
      <summary>Options</summary>
      <div class="fields">
        {simpleFields(game).map((field) => (
          <Field field={field} unit={unitOf(game, field.name)} />
        ))}
        <label class="wide">
          Your own scenario or options, as TOML
          <textarea name="toml" rows={2} spellcheck={false} />
        </label>
      </div>
    </details>
  );
}

/** The fields of a CreateMatchRequest. What was left blank is left to the server. */
export function optionsFrom(game: Game, form: FormData) {
  const given = (name: string) => String(form.get(name) ?? "").trim();
  const set = simpleFields(game)
    .filter(({ name }) => given(`option.${name}`))
    .map(({ name, scalar }) => {
      const text = given(`option.${name}`);
      return [
        name,
        scalar === ScalarType.BOOL ? text === "true" : Number(text) * (unitOf(game, name)?.size ?? 1),
      ];
    });
  const [toml, scenario] = [given("toml"), given("scenario")];
  if (toml && scenario) throw new Error("Choose a scenario or write your own, but not both.");
  return {
    options: fromJson(OptionsSchema, { [game.id]: Object.fromEntries(set) }),
    ...(toml && { base: { case: "scenarioText", value: toml } as const }),
    ...(scenario && { base: { case: "scenario", value: scenario } as const }),
  };
}

/** Numbers, switches and words. Anything richer is written as TOML. */
function simpleFields(game: Game): DescField[] {
  const fields = OptionsSchema.fields.find(({ name }) => name === game.id)?.message?.fields ?? [];
  return fields.filter(
    (field) =>
      field.fieldKind === "enum" || (field.fieldKind === "scalar" && field.scalar !== ScalarType.STRING),
  );
}

function unitOf(game: Game, option: string): Unit | undefined {
  return DRAWINGS[game.id]?.optionUnits?.[option];
}

function Field({ field, unit }: { field: DescField; unit?: Unit }) {
  const [label, name] = [titled(field.name), `option.${field.name}`];
  if (field.enum) {
    const values = field.enum.values.filter(({ number }) => number);
    return (
      <Choose
        label={label}
        name={name}
        options={values.map((each) => [`${each.number}`, spoken(each.localName)])}
      />
    );
  }
  if (field.scalar === ScalarType.BOOL) {
    return (
      <Choose
        label={label}
        name={name}
        options={[
          ["true", "yes"],
          ["false", "no"],
        ]}
      />
    );
  }
  return (
    <label>
      {unit ? `${label} in ${unit.name}` : label}
      <input type="number" min={0} max={1e6} name={name} placeholder="default" />
    </label>
  );
}

function Choose({ label, name, options }: { label: string; name: string; options: [string, string][] }) {
  return (
    <label>
      {label}
      <select name={name}>
        <option value="">default</option>
        {options.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

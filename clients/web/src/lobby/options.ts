/** Describes a game's simple options for the form, and turns the filled-in form into a request. */

import { fromJson, ScalarType, type DescField, type JsonValue } from "@bufbuild/protobuf";
import { OptionsSchema, type Options } from "gnome-rules-client/api/v1/game";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { drawingFor } from "../games";
import { arm, type Unit } from "../games/game";
import { spoken } from "../ui/words";

/** An option that fits in one form field. Any other is written as TOML. */
export type SimpleOption = { name: string } & (
  | { kind: "number"; min?: number; unit?: Unit }
  | { kind: "text" }
  // Each choice has its value as JSON, and a label.
  | { kind: "choice"; choices: [string, string][] }
);

/** A scenario's or an army's field has this value when the user brings a file. */
export const FROM_FILE = "(file)";
export const SIDES = [0, 1];

const YES_OR_NO: [string, string][] = [
  ["true", "yes"],
  ["false", "no"],
];

/** A built-in game's options come from its descriptor, and a plug-in game's from its default values. */
export function simpleOptions(game: Game): SimpleOption[] {
  const generic = arm(game.defaultOptions?.game, "generic");
  if (generic)
    return Object.entries<JsonValue>(JSON.parse(generic.json)).flatMap(([name, value]) =>
      fromDefault(name, value),
    );
  const fields = OptionsSchema.fields.find(({ name }) => name === game.id)?.message?.fields ?? [];
  return fields.flatMap((field) => fromDescriptor(field, drawingFor(game.id).optionUnits?.[field.name]));
}

/** Returns fields of a CreateMatchRequest. A field that was left blank gets the server's default. */
export function optionsFrom(game: Game, form: FormData) {
  const given = (name: string) => String(form.get(name) ?? "").trim();
  const values = simpleOptions(game).flatMap((option) => {
    const text = given(`option.${option.name}`);
    return text ? [[option.name, parse(option, text)] as const] : [];
  });
  /** Returns a built-in's name, or the text of the user's file. */
  const source = (name: string, what: string) => {
    if (given(name) !== FROM_FILE) return given(name);
    if (!given(`${name}.text`)) throw new Error(`Choose a file for ${what}, or a built-in one.`);
    return String(form.get(`${name}.text`));
  };
  const [toml, scenario] = [given("toml"), source("scenario", "the scenario")];
  if (toml && scenario) throw new Error("Choose a scenario or write your own, but not both.");
  const isText = toml || given("scenario") === FROM_FILE;
  return {
    options: pack(game, Object.fromEntries(values)),
    armies: SIDES.map((side) => source(`army.${side}`, "each army")).filter(Boolean),
    ...((toml || scenario) && {
      base: { case: isText ? "scenarioText" : "scenario", value: toml || scenario } as const,
    }),
  };
}

function fromDefault(name: string, value: JsonValue): SimpleOption[] {
  if (typeof value === "boolean") return [{ name, kind: "choice", choices: YES_OR_NO }];
  if (typeof value === "number") return [{ name, kind: "number" }];
  return typeof value === "string" ? [{ name, kind: "text" }] : [];
}

function fromDescriptor(field: DescField, unit: Unit | undefined): SimpleOption[] {
  const { name } = field;
  if (field.fieldKind === "enum") {
    const values = field.enum.values.filter(({ number }) => number !== 0);
    return [
      { name, kind: "choice", choices: values.map((each) => [`${each.number}`, spoken(each.localName)]) },
    ];
  }
  if (field.fieldKind !== "scalar" || field.scalar === ScalarType.STRING) return [];
  if (field.scalar === ScalarType.BOOL) return [{ name, kind: "choice", choices: YES_OR_NO }];
  return [{ name, kind: "number", min: 0, unit }];
}

function parse(option: SimpleOption, text: string): JsonValue {
  if (option.kind === "number") return Number(text) * (option.unit?.size ?? 1);
  return option.kind === "choice" ? JSON.parse(text) : text;
}

function pack(game: Game, values: Record<string, JsonValue>): Options {
  if (game.defaultOptions?.game.case !== "generic") return fromJson(OptionsSchema, { [game.id]: values });
  return fromJson(OptionsSchema, { generic: { game: game.id, json: JSON.stringify(values) } });
}

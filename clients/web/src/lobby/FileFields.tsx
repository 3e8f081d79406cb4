/** The form fields for a scenario and for each side's army. Each is built in, or comes from the user's file. */

import { useState } from "preact/hooks";
import type { Game } from "gnome-rules-client/api/v1/rules_service";
import { useAction } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { listed } from "../ui/words";
import { FROM_FILE, SIDES } from "./options";

const MAX_FILE_BYTES = 2 ** 20;
const ENCODINGS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export function FileFields({ game, seats }: { game: Game; seats: number }) {
  // A scenario called "balanced" comes before the default, so that it is the one selected.
  const scenarios = [
    ...new Set([...game.scenarios.filter((name) => name === "balanced"), "", ...game.scenarios]),
  ];
  const [scenario, setScenario] = useState(scenarios[0]!);
  const [armies, setArmies] = useState(["", ""]);
  // Either both sides bring an army, or the scenario supplies both.
  const chooseArmy = (side: number, army: string) => {
    const rival = game.armies.find((each) => each !== army) ?? army;
    setArmies(armies.map((held, each) => (each === side ? army : army && (held || rival))));
  };
  return (
    <div class="fields files">
      <Source
        label="Scenario"
        name="scenario"
        choices={scenarios.map((name) => [name, name || "default"])}
        value={scenario}
        about={game.descriptions[scenario]}
        onChoose={setScenario}
      />
      {game.armies.length > 0 &&
        SIDES.map((side) => (
          <Source
            label={`Army of ${seatsOf(side, seats)}`}
            name={`army.${side}`}
            choices={["", ...game.armies].map((name) => [name, name || "the scenario's"])}
            value={armies[side]!}
            about={game.descriptions[armies[side]!]}
            onChoose={(army) => chooseArmy(side, army)}
          />
        ))}
    </div>
  );
}

/** The seats take the sides in turn. */
function seatsOf(side: number, seats: number): string {
  const own = [...Array(seats).keys()].filter((seat) => seat % SIDES.length === side);
  return `${own.length > 1 ? "seats" : "seat"} ${listed(own.map(String))}`;
}

interface SourceProps {
  label: string;
  name: string;
  choices: [value: string, text: string][];
  value: string;
  about?: string;
  onChoose(value: string): void;
}

function Source({ label, name, choices, value, about, onChoose }: SourceProps) {
  return (
    <div class="stack">
      <label>
        {label}
        <select name={name} value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
          {choices.map(([each, text]) => (
            <option value={each}>{text}</option>
          ))}
          <option value={FROM_FILE}>from a file…</option>
        </select>
      </label>
      {value === FROM_FILE ? <FilePicker label={label} name={`${name}.text`} /> : <small>{about}</small>}
    </div>
  );
}

function FilePicker({ label, name }: { label: string; name: string }) {
  const [file, setFile] = useState<{ name: string; text: string } | undefined>(undefined);
  const { run, error } = useAction();
  const take = (input: HTMLInputElement) =>
    run(async () => {
      const [chosen] = input.files!;
      // The input is emptied so that the same file can be chosen again, once a mistake in it is corrected.
      input.value = "";
      setFile(undefined);
      if (chosen) setFile({ name: chosen.name, text: await textOf(chosen) });
    });
  return (
    <>
      <label class="button picker">
        <span class="name">{file?.name ?? "Choose a file"}</span>
        <input type="file" aria-label={`File: ${label}`} onChange={(event) => take(event.currentTarget)} />
      </label>
      <input type="hidden" name={name} value={file?.text ?? ""} />
      <Problem error={error} />
    </>
  );
}

async function textOf(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is larger than the limit of 1 MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let text;
  try {
    text = new TextDecoder(ENCODINGS[bytes.slice(0, 2).join()], { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16.`);
  }
  if (!text.includes("=")) throw new Error(`${file.name} is not a TOML file, since it has no "key = value".`);
  return text;
}

/** Puts the server's measurements of a draft into words. */

import { Cover } from "gnome-rules-client/api/wars/v1/scenario";
import type { Odds, Preview } from "gnome-rules-client/api/wars/v1/wars";
import { counted, percent, spoken } from "../../ui/words";
import { planOf } from "./draft";
import { inches } from "./plane";
import type { Planning } from "./planner";

const OUTCOMES: Record<string, string> = {
  free: "the bears obey",
  halted: "they will not move",
  honey: "they go for honey",
  rage: "they charge in a rage",
};

/** Canister has an outcome for every number of hits, and the unlikely ones would fill the bar. */
const NOTABLE_PER_MILLION = 50_000;

export function chance(odds: Odds | undefined): string {
  return odds ? percent(odds.perMillion / 1e6) : "";
}

export function measures(preview: Preview, { selected, orders }: Planning): string[] {
  const aimed = preview.figures
    .filter(({ figure }) => (selected ?? figure) === figure && planOf(orders, figure).target !== undefined)
    .flatMap(({ targets: [shot] }) => (shot?.odds ? [shot] : []));
  const shot = aimed.length === 1 ? aimed[0] : undefined;
  const { range, cover, needed } = shot ?? preview.gun ?? {};
  const left =
    selected === "gun" ? preview.gun?.left : preview.figures.find(({ figure }) => figure === selected)?.left;
  const chances = [
    ...new Set(
      aimed
        .map(({ odds }) => odds!)
        .sort((a, b) => a.perMillion - b.perMillion)
        .map(chance),
    ),
  ];
  const notable = preview.odds.filter(
    ({ outcome, perMillion }) => perMillion >= (outcome.startsWith("hits") ? NOTABLE_PER_MILLION : 1),
  );
  const movers = selected === undefined ? preview.figures.filter(({ path }) => path.length) : [];
  const inContact = movers.filter(({ contacts }) => contacts.length);
  return [
    movers.length > 1 && `${movers.length} figures move`,
    inContact.length > 0 && `${inContact.length} in contact`,
    left !== undefined && (left < 0 ? `${inches(-left)} too far` : `${inches(left)} left`),
    range !== undefined && `range ${inches(range)}`,
    cover && (cover === Cover.OPEN ? "in the open" : `${spoken(Cover[cover])} cover`),
    needed && `hits on ${needed}+`,
    shot && `${chance(shot.odds)} to fell it`,
    aimed.length > 1 &&
      `${counted(aimed.length, "shot")} at ${chances[0]}${chances[1] ? ` to ${chances.at(-1)}` : ""}`,
    ...notable
      .filter(({ exact }) => exact !== "1")
      .map((odds) => `${OUTCOMES[odds.outcome] ?? odds.outcome}: ${chance(odds)}`),
  ].filter((part) => typeof part === "string");
}

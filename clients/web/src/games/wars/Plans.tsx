/** Draws the draft's paths, lines of fire, ranges and odds, as the server's preview measured them. */

import type { FigurePreview, Odds, TargetPreview, View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { percent } from "../../ui/words";
import { arm } from "../game";
import { planOf } from "./draft";
import { inches, moveTo, through } from "./plane";
import type { Planning } from "./planner";
import { Sprite } from "./Sprite";

/** Labelling more targets than this with their odds would hide the figures. */
const MAX_LABELS = 14;

export function chance(odds: Odds | undefined): string {
  return odds ? percent(odds.perMillion / 1e6) : "";
}

export function Plans({ view, planning }: { view: View; planning: Planning }) {
  const { preview, orders, selected, draft } = planning;
  const at = (id: number) => view.figures[id]!.at!;
  const gun = view.units[arm(view.phase?.kind, "ordering")?.unit ?? -1]?.gun?.at;
  const shell = arm(draft.kind, "shell")?.at;
  const chosen = preview?.figures.find(({ figure }) => figure === selected);
  const marked = selected === "gun" ? gun : selected === undefined ? undefined : at(selected);
  return (
    <g class="plans">
      {marked && (
        <circle
          class="selected"
          transform={moveTo(marked)}
          r={(view.figures[selected as number]?.radius ?? 100) + 26}
        />
      )}
      {preview?.figures.map((measured) => (
        <FigurePlan key={measured.figure} view={view} measured={measured} planning={planning} />
      ))}
      {chosen && <Reach view={view} measured={chosen} planning={planning} />}
      {gun && orders?.gunPath[0] && (
        <>
          <path class="route" d={through([gun, ...orders.gunPath])} />
          <circle class="route" transform={moveTo(orders.gunPath.at(-1)!)} r="100" />
        </>
      )}
      {gun && shell && (
        <>
          <path class="aim" d={through([gun, shell])} />
          <path class="crosshair" d={`${through([shell])}m-130 0h260m-130-130v260`} />
        </>
      )}
      {preview?.gun?.threatened.map((id) => (
        <circle class="threatened" transform={moveTo(at(id))} r={view.figures[id]!.radius + 16} />
      ))}
      {preview?.bouts.map(({ bout, odds }) => (
        <>
          <path class="aim" d={bout!.foes.map((foe) => through([at(bout!.figure), at(foe)])).join("")} />
          <Note at={at(bout!.figure)} text={chance(odds[0])} />
        </>
      ))}
    </g>
  );
}

interface Props {
  view: View;
  measured: FigurePreview;
  planning: Planning;
}

/** The draft is ahead of its preview during a drag, so its own path is drawn where it has one. */
function stance({ view, measured, planning }: Props) {
  const figure = view.figures[measured.figure]!;
  const { path, target, late } = planning.orders
    ? planOf(planning.orders, figure.id)
    : { ...measured, target: undefined, late: false };
  const end = path.at(-1) ?? figure.at!;
  return { figure, path, target, end, firesFrom: late || target === undefined ? end : figure.at! };
}

function FigurePlan(props: Props) {
  const { view, measured, planning } = props;
  const { figure, path, target, end, firesFrom } = stance(props);
  const refused = planning.preview?.refusals.some((each) => each.figure === figure.id);
  return (
    <g class={refused ? "refused" : ""}>
      {target !== undefined && <path class="aim" d={through([firesFrom, view.figures[target]!.at!])} />}
      {target !== undefined && (
        <circle
          class="threatened"
          transform={moveTo(view.figures[target]!.at!)}
          r={view.figures[target]!.radius + 16}
        />
      )}
      {path.length > 0 && (
        <>
          <path class="route" d={through([figure.at!, ...path])} />
          <g class="ghost" data-ghost={figure.id} transform={moveTo(end)}>
            <Sprite view={view} figure={figure} />
          </g>
        </>
      )}
      {measured.contacts.map((id) => (
        <path class="melee" d={through([end, view.figures[id]!.at!])} />
      ))}
      {refused && <path class="crosshair" d={`${through([end])}m-50-50 100 100m0-100-100 100`} />}
    </g>
  );
}

/** Draws how far the selected figure may still walk in the open, its weapon's range bands, and its odds. */
function Reach(props: Props) {
  const { view, measured } = props;
  const { figure, path, end, firesFrom, target } = stance(props);
  const { profiles, weapons } = view.options!;
  const weapon = weapons.find(
    ({ name }) => name === profiles.find((each) => each.name === figure.profile)?.weapon,
  );
  const shots: TargetPreview[] = measured.targets
    .filter(({ odds }) => odds)
    .slice(0, target === undefined ? MAX_LABELS : 1);
  return (
    <>
      {measured.left > 0 && <circle class="stride" transform={moveTo(end)} r={measured.left} />}
      {weapon?.bands.map(({ to }) => (
        <g transform={moveTo(firesFrom)}>
          <circle class="band" r={to + figure.radius} />
          {[-1, 1].map((way) => (
            <text class="note" y={way * (to + figure.radius) + 20}>
              {inches(to)}
            </text>
          ))}
        </g>
      ))}
      {shots.map((shot) => (
        <Note at={view.figures[shot.figure]!.at!} text={chance(shot.odds)} small={shots.length > 1} />
      ))}
      {path.length > 0 && (
        <Note at={end} text={`${inches(measured.cost)} of ${inches(measured.allowance)}`} />
      )}
    </>
  );
}

function Note({ at, text, small }: { at: Point; text: string; small?: boolean }) {
  return (
    <text class={`note ${small ? "small" : ""}`} transform={moveTo(at)} y={small ? 60 : -90}>
      {text}
    </text>
  );
}

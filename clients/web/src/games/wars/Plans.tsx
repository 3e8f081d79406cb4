/** Draws the draft's paths, lines of fire, ranges and odds, as the server's preview measured them. */

import type { FigurePreview, TargetPreview, View } from "gnome-rules-client/api/wars/v1/wars";
import type { Point } from "../../ui/pieces";
import { arm } from "../game";
import { commandOf, planOf } from "./draft";
import { labelOf } from "./Inspector";
import { chance } from "./measures";
import { ghosts } from "./picking";
import { SPOT_RADIUS, spots } from "./placing";
import { GUN_RADIUS, inches, moveTo, through } from "./plane";
import type { Planning } from "./planner";
import { GunSprite, kitOf, Sprite } from "./Sprite";

/** Labelling more targets than this with their odds would hide the figures. */
const MAX_LABELS = 14;

export function Plans({ planning }: { planning: Planning }) {
  const { view, preview, orders, selected, draft, choices } = planning;
  const gun = view.units[arm(view.phase?.kind, "ordering")?.unit ?? -1]?.gun?.at;
  const shell = arm(draft.kind, "shell")?.at;
  const chosen = preview?.figures.find(({ figure }) => figure === selected);
  const patients = choices.flatMap((each) => arm(commandOf(each).kind, "treat")?.patient ?? []);
  const patient = arm(draft.kind, "treat")?.patient;
  return (
    <g class="plans">
      {spots(planning).map(({ at }) => (
        <circle class="spot" transform={moveTo(at)} r={SPOT_RADIUS / 2} />
      ))}
      <Rings view={view} kind="patient" figures={patients} />
      <Rings view={view} kind="selected" figures={patient === undefined ? [] : [patient]} />
      {typeof selected === "number" && !planning.placement && (
        <Rings view={view} kind="selected" figures={[selected]} />
      )}
      {selected === "gun" && gun && <circle class="selected" transform={moveTo(gun)} r={GUN_RADIUS + 16} />}
      {preview?.figures.map((measured) => (
        <FigurePlan key={measured.figure} view={view} measured={measured} planning={planning} />
      ))}
      {gun && orders?.gunPath[0] && <path class="route" d={through([gun, ...orders.gunPath])} />}
      <Ghosts planning={planning} />
      {chosen && <Reach view={view} measured={chosen} planning={planning} />}
      {gun && shell && (
        <>
          <path class="aim" d={through([gun, shell])} />
          <path class="crosshair" d={`${through([shell])}m-130 0h260m-130-130v260`} />
        </>
      )}
      <Rings view={view} kind="threatened" figures={preview?.gun?.threatened ?? []} />
    </g>
  );
}

function Rings({ view, kind, figures }: { view: View; kind: string; figures: number[] }) {
  return figures.map((id) => (
    <circle class={kind} transform={moveTo(view.figures[id]!.at!)} r={view.figures[id]!.radius + 16} />
  ));
}

/** A unit that is being deployed has nothing but ghosts, so these are what the keyboard reaches. */
function Ghosts({ planning }: { planning: Planning }) {
  const { view, preview, placement, selected } = planning;
  return ghosts(planning).map(({ point, figure, unit, mover }) => (
    <g
      key={mover}
      data-ghost={mover}
      transform={moveTo(point)}
      {...(placement && {
        role: "button",
        tabindex: 0,
        "aria-label": figure ? labelOf(view, figure) : "The gun",
      })}
    >
      {placement && mover === selected && <circle class="selected" r={(figure?.radius ?? GUN_RADIUS) + 16} />}
      <g class="ghost" opacity={placement ? 0.85 : 0.62}>
        {figure ? <Sprite view={view} figure={figure} /> : <GunSprite view={view} unit={unit!} />}
      </g>
      {figure && preview?.refusals.some((each) => each.figure === figure.id) && (
        <path class="crosshair" d="M-50-50 50 50M50-50-50 50" />
      )}
    </g>
  ));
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
  const alsoAtRisk = measured.targets.find((shot) => shot.figure === target)?.threatened ?? [];
  return (
    <g class={refused ? "refused" : ""}>
      {target !== undefined && <path class="aim" d={through([firesFrom, view.figures[target]!.at!])} />}
      {target !== undefined && <Rings view={view} kind="threatened" figures={[target, ...alsoAtRisk]} />}
      {path.length > 0 && <path class="route" d={through([figure.at!, ...path])} />}
      {measured.contacts.map((id) => (
        <path class="melee" d={through([end, view.figures[id]!.at!])} />
      ))}
      {refused && !path.length && (
        <path class="crosshair" d={`${through([end])}m-50-50 100 100m0-100-100 100`} />
      )}
    </g>
  );
}

/** Draws how far the selected figure may still walk in the open, its weapon's range bands, and its odds. */
function Reach(props: Props) {
  const { view, measured } = props;
  const { figure, path, end, firesFrom, target } = stance(props);
  const { weapon } = kitOf(view, figure);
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
    <text class={`note ${small ? "small" : ""}`} transform={moveTo(at)} y={small ? -40 : -90}>
      {text}
    </text>
  );
}

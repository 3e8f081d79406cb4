/** Plots the points of a ladder's leaders against the matches played. */

import type { RatingPoint, Tournament } from "gnome-rules-client/api/v1/tournament";
import { counted } from "../ui/words";

const COLOURS = ["#2f7fc1", "#e08214", "#2e9e5b", "#d1495b", "#8e6cc9", "#a6761d", "#e377c2", "#7f8c8d"];

/** More steps than this would crowd the axis. */
const MAX_STEPS = 8;

const pointsOf = ({ rating, ratingSigma }: RatingPoint) => rating - 3 * ratingSigma;

export function History({ tournament: { standings, versions, entrants } }: { tournament: Tournament }) {
  const names = standings.slice(0, COLOURS.length).map(({ name }) => name);
  const plotted = versions.filter(({ name, history }) => names.includes(name) && history.length);
  const samples = plotted.flatMap(({ history }) => history);
  if (!samples.length) return null;
  const least = Math.min(...samples.map(pointsOf));
  const greatest = Math.max(...samples.map(pointsOf));
  const step = 5 * Math.max(1, Math.ceil((greatest - least) / (5 * MAX_STEPS)));
  const low = step * Math.floor(least / step);
  const high = Math.max(low + step, step * Math.ceil(greatest / step));
  const matches = Math.max(...samples.map((each) => each.matches));
  const latest = new Map(versions.map(({ name, version }) => [name, version]));
  const y = (points: number) => (100 * (high - points)) / (high - low);
  const at = (point: RatingPoint) => `${(100 * point.matches) / matches},${y(pointsOf(point))}`;
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, index) => low + step * index);
  return (
    <section class="panel" aria-label="History">
      <h2>History</h2>
      <svg class="history" role="img" aria-label="Points against matches played">
        {ticks.map((tick) => (
          <>
            <line x2="100%" y1={`${y(tick)}%`} y2={`${y(tick)}%`} />
            <text x="-8" y={`${y(tick)}%`} dy="4">
              {tick}
            </text>
          </>
        ))}
        <text x="100%" y="100%" dy="18">
          {counted(matches, "match", "matches")}
        </text>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          {plotted.map(({ name, version, history }) => (
            // The first point is repeated, so that a version with one sample is drawn as a dot.
            <polyline
              points={[history[0]!, ...history].map(at).join(" ")}
              stroke={COLOURS[names.indexOf(name)]}
              stroke-dasharray={version === latest.get(name) ? undefined : "2 6"}
            />
          ))}
        </svg>
      </svg>
      <div class="row">
        {names.map((name, index) => (
          <span>
            <span style={{ color: COLOURS[index] }}>●</span> <bdi>{name}</bdi>
          </span>
        ))}
      </div>
      <small>
        Each line follows the points of one version. An earlier version is dotted.
        {entrants > names.length && ` The first ${names.length} entrants are shown.`}
      </small>
    </section>
  );
}

/** Draws the part of the board that never changes: the glade, its roads and the town. */

import { polyline } from "../../ui/pieces";
import { TownArt } from "./art";
import { SPOKES, spotName, type Layout } from "./layout";

const TREES = 44;

export function Ground({ layout }: { layout: Layout }) {
  const rings = Array.from({ length: layout.rings }, (_, index) => index + 1);
  const spokes = Array.from({ length: SPOKES }, (_, spoke) => spoke);
  const roads = (
    <>
      {rings.map((ring) => (
        <circle r={layout.radius(ring)} />
      ))}
      <path
        d={spokes
          .map((spoke) =>
            polyline(
              layout.trace([
                { ring: 0, spoke },
                { ring: layout.rings, spoke },
              ]),
            ),
          )
          .join("")}
      />
    </>
  );
  return (
    <g aria-hidden="true">
      {Array.from({ length: TREES }, (_, tree) => {
        const { x, y } = layout.point(
          { ring: layout.rings, spoke: (tree * SPOKES) / TREES },
          52 + (tree % 2) * 6,
        );
        return <circle cx={x} cy={y} r={30 + (tree % 3) * 4} fill={tree % 2 ? "#3f8a47" : "#33773f"} />;
      })}
      <circle r="452" fill="#8fc267" />
      {rings.toReversed().map((ring) => (
        <circle r={layout.radius(ring)} fill={(layout.rings - ring) % 2 ? "#a9d47c" : "#9ccb71"} />
      ))}
      <g fill="none" stroke="#b79c62" stroke-width={17 * layout.scale}>
        {roads}
      </g>
      <g fill="none" stroke="#f0dfae" stroke-width={12 * layout.scale}>
        {roads}
      </g>
      {rings.flatMap((ring) =>
        spokes.map((spoke) => {
          const { x, y } = layout.point({ ring, spoke });
          return (
            <g transform={`translate(${x} ${y}) scale(${layout.scale})`}>
              <circle r="19" fill="#f7ebc6" stroke="#b79c62" stroke-width="2.5" />
              <text y="6" font-size="18" text-anchor="middle" fill="#7a6436">
                {spotName({ ring, spoke })}
              </text>
            </g>
          );
        }),
      )}
      <circle r="72" fill="#f7ebc6" stroke="#b79c62" stroke-width="4" />
      <TownArt />
      <text y="48" font-size="20" text-anchor="middle" fill="#33261c">
        Gnomoha
      </text>
    </g>
  );
}

/** Draws a figure as one image. A hundred of these repaint several times faster than their shapes would. */

import { render } from "preact";
import type { Figure } from "gnome-rules-client/api/wars/v1/table";
import type { View } from "gnome-rules-client/api/wars/v1/wars";
import { Miniature } from "./art";

const pictures = new Map<string, string>();

/** Only the base can be pointed at, so that a hat never covers a neighbour. */
export function Sprite({
  view: { options },
  figure,
  fallen,
}: {
  view: View;
  figure: Figure;
  fallen?: boolean;
}) {
  const profile = options!.profiles.find(({ name }) => name === figure.profile)!;
  const weapon = options!.weapons.find(({ name }) => name === profile.weapon);
  const half = profile.bear ? 140 : 108;
  const key = [figure.side, profile.bear, profile.role, weapon?.thrown].join();
  if (!pictures.has(key)) {
    const holder = document.createElement("div");
    render(
      <svg viewBox={`${-half} ${-half} ${2 * half} ${2 * half}`}>
        <Miniature side={figure.side} profile={profile} weapon={weapon} />
      </svg>,
      holder,
    );
    const text = new XMLSerializer().serializeToString(holder.firstChild!);
    pictures.set(key, `data:image/svg+xml,${encodeURIComponent(text)}`);
  }
  return (
    <>
      <image
        href={pictures.get(key)}
        x={-half}
        y={-half}
        width={2 * half}
        height={2 * half}
        pointer-events="none"
        {...(fallen && { transform: "rotate(90)", opacity: 0.6 })}
      />
      <circle r={figure.radius + 15} fill="none" pointer-events="all" />
    </>
  );
}

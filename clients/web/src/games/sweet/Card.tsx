/** Draws the cards. Each element has its own sign as well as its colour. */

import { Card, Element } from "gnome-rules-client/api/sweet/v1/sweet";
import { GnomeShape } from "../../ui/Gnome";
import { spoken } from "../../ui/words";

/** Signs are 20 wide, and centred on the origin. */
const ELEMENTS: Record<string, { deep: string; pale: string; sign: string }> = {
  light: {
    deep: "#b97c00",
    pale: "#ffeaa0",
    sign: "M0-10 2.3-5.5 7-7 5.5-2.3 10 0 5.5 2.3 7 7 2.3 5.5 0 10-2.3 5.5-7 7-5.5 2.3-10 0-5.5-2.3-7-7-2.3-5.5Z",
  },
  fire: {
    deep: "#cf3b22",
    pale: "#ffcdb5",
    sign: "M1-10Q9-2 7.5 4 6 10 0 10T-7.5 4Q-8 0-4.5-4-4 0-2 0-3-6 1-10Z",
  },
  sea: { deep: "#2071c0", pale: "#bfe2fb", sign: "M-10 8Q-9-8 2-8 8-8 9-2 2-5 1 1 1 6 10 5V8Z" },
  forest: { deep: "#2b8040", pale: "#cbeab4", sign: "M0-10 6-2H3.5L9 6H2v4H-2V6H-9L-3.5-2H-6Z" },
};

/** Items are about 20 by 40, and centred on the origin. */
const ITEMS = {
  bow: (
    <>
      <path d="M-5-19V19M-9 0H12M8-3l4 3-4 3" fill="none" />
      <path d="M-5-20Q18 0-5 20 9 0-5-20Z" fill="#a96b32" />
    </>
  ),
  sword: (
    <>
      <path d="M0-23 4-17V9H-4V-17Z" fill="#e6edf2" />
      <path d="M-9 9H9v4H2v8H-2V13H-9Z" fill="#e0a526" />
    </>
  ),
  dagger: (
    <>
      <path d="M2-11Q6-2 4 7H-4Q-5-4 2-11Z" fill="#8d99a3" />
      <path d="M-6 7H6v3H2.5v9h-5V10H-6Z" fill="#5b3a20" />
    </>
  ),
  shield: (
    <>
      <path d="M-11-11 0-14 11-11Q12 8 0 16-12 8-11-11Z" fill="#a96b32" />
      <circle r="3.5" fill="#ffcf4d" />
    </>
  ),
};

export function cardName(card: Card): string {
  return spoken(Card[card]);
}

export function CardFace({ card }: { card: Card }) {
  const [element = "", ...items] = cardName(card).split(" ");
  const { deep, pale, sign } = ELEMENTS[element]!;
  return (
    <svg class="card" viewBox="0 0 100 140" role="img" aria-label={cardName(card)}>
      <rect x="1" y="1" width="98" height="138" rx="9" fill="#fffdf7" stroke="#33261c" stroke-opacity=".5" />
      <rect x="5" y="5" width="90" height="130" rx="6" fill={pale} />
      <path d="M5 30V11q0-6 6-6h78q6 0 6 6v19Z" fill={deep} />
      <path d={sign} transform="translate(18 17.5)" fill="#fff" />
      <text x="33" y="23.5" font-size="17" fill="#fff">
        {element}
      </text>
      <g transform="translate(50 68) scale(1.1)">
        <GnomeShape hat={deep} />
      </g>
      {items.map((item, hand) => (
        <g
          transform={`translate(${hand ? 80 : 20} 88)`}
          stroke="#33261c"
          stroke-width="1.3"
          stroke-linejoin="round"
        >
          {ITEMS[item as keyof typeof ITEMS]}
        </g>
      ))}
      <text x="50" y="127" font-size="13" text-anchor="middle" fill="#33261c">
        {items.join(" · ")}
      </text>
    </svg>
  );
}

export function CardBack() {
  return (
    <svg class="card" viewBox="0 0 100 140" aria-hidden="true">
      <rect x="1" y="1" width="98" height="138" rx="9" fill="#fffdf7" stroke="#33261c" stroke-opacity=".5" />
      <rect x="6" y="6" width="88" height="128" rx="6" fill="#a93223" />
      <rect
        x="13"
        y="13"
        width="74"
        height="114"
        rx="4"
        fill="none"
        stroke="#f0c987"
        stroke-width="2"
        stroke-dasharray="2 5"
      />
      <path d="M43 72h14l3 22H40Z" fill="#f0c987" />
      <path d="M24 74Q26 44 50 44T76 74Z" fill="#fffdf7" />
      <path d="M39 62h0M53 54h0M62 66h0" stroke="#a93223" stroke-width="8" stroke-linecap="round" />
    </svg>
  );
}

export function ElementBadge({ element }: { element: Element }) {
  const name = spoken(Element[element]);
  const { deep, sign } = ELEMENTS[name]!;
  return (
    <span class="element">
      <svg viewBox="-14 -14 28 28" aria-hidden="true">
        <circle r="14" fill={deep} />
        <path d={sign} fill="#fff" />
      </svg>
      {name}
    </span>
  );
}

export function isOf(card: Card, element: Element | undefined): boolean {
  return element !== undefined && Card[card].startsWith(`${Element[element]}_`);
}

/** Draws the gnome that serves as the logo, as each seat's badge and as the face of every card. */

export const SEAT_COLOURS = ["#d9432f", "#2f7fd1", "#e0a526", "#8e5bc9"];

/** The shape is 40 wide and 60 high, and is centred on the origin. */
export function GnomeShape({ hat }: { hat: string }) {
  return (
    <g stroke="#33261c" stroke-width="1.5" stroke-linejoin="round">
      <path d="M-15 2Q-19 20 0 30 19 20 15 2Z" fill="#fffdf7" />
      <path d="M-11 3h22q-2 9-11 8-9 1-11-8" fill="#f6c3a0" stroke="none" />
      <path d="M0 9q-6 7-12 3M0 9q6 7 12 3" fill="none" stroke="#b9ae9c" stroke-linecap="round" />
      <path d="M-19 5Q-12-14 4-29q1 13 15 34Q0-3-19 5Z" fill={hat} />
      <path
        d="M-11-3Q-7-12-1-19"
        fill="none"
        stroke="#fff"
        opacity=".35"
        stroke-width="2.5"
        stroke-linecap="round"
      />
      <ellipse cy="5" rx="5.5" ry="4.5" fill="#f2a184" />
    </g>
  );
}

/** Given a seat, the hat shows that seat's number as well as its colour. */
export function Gnome({ seat }: { seat?: number }) {
  return (
    <svg class="gnome" viewBox="-21 -31 42 62" aria-hidden="true">
      <GnomeShape hat={SEAT_COLOURS[(seat ?? 0) % SEAT_COLOURS.length]!} />
      <text x="1" y="-3" font-size="16" fill="#fff" text-anchor="middle">
        {seat}
      </text>
    </svg>
  );
}

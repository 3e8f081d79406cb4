/** Draws the miniatures at the table's scale, centred on the origin. */

import { Role } from "gnome-rules-client/api/wars/v1/scenario";
import { GnomeShape, SEAT_COLOURS } from "../../ui/Gnome";

const INK = {
  stroke: "#33261c",
  "stroke-width": 5,
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
} as const;

/** Each is drawn behind its bearer. */
const ARMS = {
  rifle: <path d="M22 44 48-34" {...INK} stroke="#5b3a20" stroke-width="9" />,
  egg: <ellipse cx="42" cy="22" rx="13" ry="17" fill="#ffcf4d" {...INK} />,
  machineGun: (
    <g {...INK}>
      <path d="m50 10-14 52m14-52 18 52" fill="none" stroke-width="8" />
      <path d="m26 20 34-72 22 10-34 72Z" fill="#5d6670" />
      <path d="m72-48 10-22" stroke-width="10" />
    </g>
  ),
  halberd: (
    <g {...INK}>
      <path d="M36 56 50-80" stroke="#5b3a20" stroke-width="8" />
      <path d="m48-58 26-12q10 22-2 42l-27-12Z" fill="#dfe5ea" />
    </g>
  ),
  lance: (
    <g {...INK}>
      <path d="M-30 60-62-90" stroke="#5b3a20" stroke-width="8" />
      <path d="m-62-88-46 20 53 12Z" fill="#fffdf7" />
    </g>
  ),
  horn: <path d="M14 14 62 52q16 6 16-24l24 12Q92 84 56 66L10 24Z" fill="#e8b04a" {...INK} />,
};

export interface Look {
  side: number;
  /** The commander, whose colour the hat has. */
  seat: number;
  role?: Role;
  mount?: "bear" | "rabbit";
  arm?: keyof typeof ARMS;
  hasCoat?: boolean;
}

/** Besides its colour, side 0 has pale bases, and side 1 has dark bases and a white hatband. */
export function Miniature({ side, seat, role, mount, arm, hasCoat }: Look) {
  return (
    <>
      <circle
        r={mount ? 95 : 46}
        fill={side ? "#1d2f4a" : "#ffe6c9"}
        stroke={SEAT_COLOURS[side]}
        stroke-width="9"
      />
      {mount && (mount === "bear" ? <Bear /> : <Rabbit />)}
      <g transform={mount ? "translate(-14 -52)" : "translate(0 -18)"}>
        {hasCoat && <path d="M-30 6h60l14 52h-88Z" fill="#6d6a55" {...INK} />}
        {arm && ARMS[arm]}
        <g transform="scale(1.9)">
          <GnomeShape hat={SEAT_COLOURS[seat]!} />
          {side > 0 && <path d="M-14-2Q0-8 14-2" fill="none" stroke="#fff" stroke-width="3.5" />}
        </g>
        {role === Role.OFFICER && (
          <path
            d="m8-84 7 15 16 2-12 11 3 16-14-8-14 8 3-16-12-11 16-2Z"
            fill="#ffcf4d"
            {...INK}
            stroke-width="4"
          />
        )}
        {role === Role.MEDIC && (
          <path d="M1-80h14v13h13v14H15v13H1v-13h-13v-14H1Z" fill="#fff" {...INK} stroke-width="4" />
        )}
      </g>
    </>
  );
}

function Bear() {
  return (
    <g fill="#8a5a2b" {...INK}>
      <path d="M-76 62V8q0-44 46-44h48q36 0 36 44v54H26V40h-72v22Z" />
      <circle cx="36" cy="-36" r="12" />
      <circle cx="78" cy="-36" r="12" />
      <circle cx="57" cy="-8" r="33" />
      <ellipse cx="60" cy="4" rx="15" ry="12" fill="#dcb582" stroke="none" />
      <path d="M46-16h0M70-16h0M60 1h0" stroke-width="9" />
    </g>
  );
}

function Rabbit() {
  return (
    <g fill="#ece6dc" {...INK}>
      <circle cx="-76" cy="22" r="15" fill="#fff" />
      <path d="M-68 62Q-84-30-10-30q62 0 66 70l14 22H30l-6-16-22 2 6 14Z" />
      <path d="M42-26Q20-92 42-96q18 8 16 66M60-30q6-66 26-62 12 14-12 68" />
      <ellipse cx="60" cy="-6" rx="31" ry="26" />
      <path d="M64-12h0" stroke-width="10" />
      <path d="M88-2h0" stroke="#e58a94" stroke-width="12" />
    </g>
  );
}

export function Howitzer({ side, facing }: { side: number; facing: number }) {
  return (
    <>
      <circle r="95" fill={side ? "#1d2f4a" : "#ffe6c9"} stroke={SEAT_COLOURS[side]} stroke-width="9" />
      <g transform={`rotate(${facing})`} {...INK}>
        <path d="M-62-30h22v84h-22ZM40-30h22v84H40ZM-40 4h80v18h-80Z" fill="#8a5a2b" />
        <path d="M-20-88h40l10 124a30 30 0 0 1-60 0Z" fill="#5d6670" />
        <ellipse cy="-88" rx="24" ry="11" fill="#b3184a" />
      </g>
    </>
  );
}

export function Honey() {
  return (
    <g {...INK}>
      <path d="M-26-30h52q28 40 0 68h-52q-28-28 0-68Z" fill="#f2a922" />
      <path d="M-32-44h64v16h-64Z" fill="#fff3d6" />
      <path d="m0-12 14 8v16l-14 8-14-8V-4Z" fill="#fff3d6" stroke-width="3" />
    </g>
  );
}

export function Flag({ holder }: { holder?: number }) {
  return (
    <g {...INK}>
      <path d="M0 0V-150" stroke-width="9" />
      <path d="M0-150h105l-22 36 22 36H0Z" fill={SEAT_COLOURS[holder ?? -1] ?? "#fffdf7"} />
      <text x="42" y="-94" font-size="58" text-anchor="middle" fill="#fff" stroke="none">
        {holder}
      </text>
    </g>
  );
}

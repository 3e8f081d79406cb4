import { Colour, Direction, type Card } from "gnome-rules-client/api/awakens/v1/awakens";
import { spoken } from "../../ui/words";
import { ArrowArt, COLOURS, PicnicArt, TrapArt, WallArt } from "./art";

const PLACES: Partial<Record<Colour, string>> = {
  [Colour.BLUE]: "trap",
  [Colour.GREEN]: "wall",
  [Colour.PINK]: "picnic",
};

/** Names what cards of this colour place, so that nobody has to tell blue from green. */
export function thingOf(colour: Colour): string {
  return PLACES[colour] ?? "animal";
}

/** The name is that of the notation, without the hyphen. Equal cards have equal names. */
export function cardName({ colour, direction, number }: Card): string {
  if (colour === Colour.PINK) return thingOf(colour);
  return `${direction ? spoken(Direction[direction]) : thingOf(colour)} ${number}`;
}

export function ThingArt({ colour }: { colour: Colour }) {
  return colour === Colour.BLUE ? (
    <TrapArt />
  ) : colour === Colour.GREEN ? (
    <WallArt />
  ) : (
    <PicnicArt cloth="#e0488f" />
  );
}

export function CardFace({ card }: { card: Card }) {
  const word = card.direction ? spoken(Direction[card.direction]) : thingOf(card.colour);
  return (
    <svg class="card" viewBox="0 0 100 140" role="img" aria-label={cardName(card)}>
      <rect x="1" y="1" width="98" height="138" rx="9" fill="#fffdf7" stroke="#33261c" stroke-opacity=".5" />
      <rect x="5" y="5" width="90" height="130" rx="6" fill={COLOURS[card.colour]} />
      <circle cx="50" cy="70" r="37" fill="#fffdf7" opacity=".8" />
      <text x="11" y="34" font-size="32" fill="#33261c">
        {card.number}
      </text>
      <g transform={`translate(50 70) scale(${card.direction ? 3 : 1})`}>
        {card.direction ? <ArrowArt direction={card.direction} /> : <ThingArt colour={card.colour} />}
      </g>
      <text x="50" y="127" font-size={Math.min(20, 175 / word.length)} text-anchor="middle" fill="#33261c">
        {word}
      </text>
    </svg>
  );
}

/** Draws the arrow die and the colour die, whose faces are pictures. */

import { Direction, type Colour, type Event } from "gnome-rules-client/api/awakens/v1/awakens";
import { Dice, Die } from "../../ui/Dice";
import { listed, spoken } from "../../ui/words";
import { ArrowArt, COLOURS } from "./art";
import { thingOf } from "./Card";

export function ColourDie({ colours }: { colours: Colour[] }) {
  const width = 18 / colours.length;
  return (
    <Die label={`The colour die allows ${listed(colours.map(thingOf)) || "nothing"}`}>
      {colours.map((colour, place) => (
        <>
          <rect x={place * width - 9} y="-9" width={width} height="18" rx="2" fill={COLOURS[colour]} />
          <text x={(place + 0.5) * width - 9} y="3.5" font-size="9" text-anchor="middle">
            {thingOf(colour)[0]!.toUpperCase()}
          </text>
        </>
      ))}
    </Die>
  );
}

/** Returns undefined for an event whose dice show plain numbers. */
export function diceOf({ kind }: Event) {
  switch (kind.case) {
    case "coloursRolled":
      return (
        <span class="dice">
          <ColourDie colours={kind.value.colours} />
        </span>
      );
    case "monsterMoved": {
      const { direction, rolls } = kind.value.move!;
      return (
        <span class="dice">
          <Die label={`The arrow die shows ${spoken(Direction[direction])}`}>
            <ArrowArt direction={direction} />
          </Die>
          <Dice roll={rolls.at(-1)!} />
        </span>
      );
    }
    case "picnicScattered":
    case "lotsPlaced":
      return false;
    default:
      return undefined;
  }
}

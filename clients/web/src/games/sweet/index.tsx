import { Card } from "gnome-rules-client/api/sweet/v1/sweet";
import { arm, type Drawing } from "../game";
import { CardFace } from "./Card";
import { Table } from "./Table";
import "./sweet.css";

const LINGER_MS: Record<string, number> = {
  turnEnded: 250,
  combinationAllowed: 450,
  combinationLaid: 1000,
  combinationBlocked: 1300,
  dealEnded: 2500,
};

const COVER = [Card.LIGHT_BOW_DAGGER, Card.SEA_SWORD_DAGGER, Card.FOREST_BOW_SHIELD, Card.FIRE_SWORD_SHIELD];

export const sweet: Drawing = {
  blurb: "Collect sets of three, and spend a card to spoil a rival's.",
  Table,
  lingerMs: (events) =>
    Math.max(...events.map(({ game }) => LINGER_MS[arm(game, "sweet")?.kind.case ?? ""] ?? 700)),
  Cover: () => (
    <svg viewBox="-190 -22 380 200" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      {COVER.map((card, place) => (
        <g transform={`rotate(${place * 12 - 18} 0 450)`}>
          <svg x="-50" width="100" height="140">
            <CardFace card={card} />
          </svg>
        </g>
      ))}
    </svg>
  ),
};

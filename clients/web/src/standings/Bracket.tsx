/** A knockout's rounds, with who went through from each table and why. */

import type { BracketRound } from "gnome-rules-client/api/v1/tournament";
import { brief } from "../ui/words";

export function Bracket({ rounds }: { rounds: BracketRound[] }) {
  if (!rounds.length) return null;
  return (
    <section class="panel" aria-label="Bracket">
      <h2>Bracket</h2>
      <div class="bracket">
        {rounds.map(({ round, tables, byes }) => (
          <div class="stack" key={round}>
            <b>Round {round}</b>
            {tables.map(({ places }) => (
              <ol>
                {places.map(({ seed, name, result, points, score }) => (
                  <li class={result === "out" ? "out" : ""}>
                    <small>{seed}</small>
                    <span class="grow">
                      <bdi>{name}</bdi> <small>{result}</small>
                    </span>
                    <b>{brief(points)}</b>
                    <small>{brief(score)}</small>
                  </li>
                ))}
              </ol>
            ))}
            {byes.map((name) => (
              <small>
                <bdi>{name}</bdi> had a bye.
              </small>
            ))}
          </div>
        ))}
      </div>
      <small>
        Each entrant has its seed, its points and its score. A table is ordered by points, then fewer
        forfeits, then score, then the better seed.
      </small>
    </section>
  );
}

/** The front page, where the user picks a game, starts a match, or opens one that is being played. */

import { useState } from "preact/hooks";
import { useServer } from "../app/server";
import { drawingFor } from "../games";
import { TournamentList } from "../standings/TournamentList";
import { MatchList } from "./MatchList";
import { MyMatches } from "./MyMatches";
import { NewMatch } from "./NewMatch";
import "./lobby.css";

export function Lobby() {
  const { games, isLocal } = useServer();
  const [chosen, setChosen] = useState(games[0]!);
  return (
    <div class="lobby">
      <h1>
        Pull up a toadstool.
        <small>
          Play friends or bots{isLocal && ", all in this browser"}. Every shuffle and roll can be checked
          afterwards.
        </small>
      </h1>
      {!isLocal && <MyMatches />}
      <div class="boxes" role="group" aria-label="Games">
        {games.map((game) => {
          const drawing = drawingFor(game.id);
          return (
            <button class="bare box" aria-pressed={game === chosen} onClick={() => setChosen(game)}>
              <drawing.Cover />
              <span>
                <b>{game.title}</b>
                {drawing.blurb}
              </span>
            </button>
          );
        })}
      </div>
      <NewMatch key={chosen.id} game={chosen} />
      <div class="stack">
        <MatchList />
        {!isLocal && <TournamentList />}
      </div>
    </div>
  );
}

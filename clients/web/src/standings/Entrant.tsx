/** What a person sees at their own link: where they stand, and the seat that awaits them. */

import { useState } from "preact/hooks";
import { CallFailed } from "gnome-rules-client";
import { TournamentStatus, type Assignment, type Tournament } from "gnome-rules-client/api/v1/tournament";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { saveMatch, savedMatch, storage } from "../app/storage";
import { justJoined } from "../match/MatchPage";
import { SeatWarning } from "../match/Notices";
import { useAction, useTask } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { brief, counted, ordinal } from "../ui/words";

const INVALID = "This link is not valid. Check that you have all of it, or ask the host for a new one.";

/** The stream stays open in a hidden tab too, so that its title can say when a match is ready. */
export function useEntrant(tournamentId: string, token: string) {
  const { client } = useServer();
  const [name, setName] = useState("");
  const [assignment, setAssignment] = useState<Assignment | undefined>(undefined);
  const error = useTask(async (signal) => {
    if (!token) return;
    const method = TournamentService.method.watchAssignments;
    for await (const { kind, entrant } of client.follow(method, () => ({ tournamentId }), {
      token,
      signal,
    })) {
      setName(entrant);
      if (kind.case === "assignment") setAssignment(kind.value);
    }
  }, []);
  return { name, assignment, error, isAwaited: Boolean(assignment?.invite) };
}

export function Entrant(props: ReturnType<typeof useEntrant> & { tournament: Tournament }) {
  const { tournament, name, assignment, error } = props;
  if (error)
    return <Problem error={error instanceof CallFailed && error.code === "WRONG_TOKEN" ? INVALID : error} />;
  const standing = tournament.standings.find((each) => each.name === name);
  if (!standing) return null;
  const hasEnded = tournament.matches.some(
    ({ number, status }) => number === assignment?.number && status !== "playing",
  );
  const isOver = tournament.status === TournamentStatus.FINISHED;
  const isTied = tournament.standings.some((each) => each !== standing && each.rank === standing.rank);
  const place = `${isTied ? "joint " : ""}${ordinal(standing.rank)}`;
  return (
    <section class="panel" aria-label="You">
      <h2>
        <bdi>{name}</bdi>, you {isOver ? "finished" : "stand"} {place} of {tournament.entrants}, with{" "}
        {counted(brief(standing.points), "point")}
      </h2>
      {standing.status !== "active" ? (
        <p>You have been {standing.status}, so you play no more matches.</p>
      ) : assignment && !hasEnded && !isOver ? (
        <Seat key={assignment.matchId} assignment={assignment} />
      ) : (
        !isOver && <p>Your next match will appear here when it is paired. Keep this link to yourself.</p>
      )}
    </section>
  );
}

function Seat({ assignment: { matchId, number, seat, entrant, invite } }: { assignment: Assignment }) {
  const { client } = useServer();
  const action = useAction();
  const place = link(["match", matchId], { seat });
  // A seat that was carried from another device does not know its tournament until this is called.
  const rememberLink = () => saveMatch(matchId, { tournamentLink: location.hash });
  if (savedMatch(matchId).tickets.some((ticket) => ticket.seat === seat)) {
    return (
      <a class="button primary" href={place} onClick={rememberLink}>
        Back to match {number}
      </a>
    );
  }
  if (!invite) {
    return (
      <p class="notice">
        You took your seat in match {number} on another device. To play here, choose “Carry my seat to another
        device” there, under “This match” once play has started.
      </p>
    );
  }
  const join = async () => {
    await client.join(matchId, invite, { name: entrant, storage });
    justJoined.add(matchId);
    rememberLink();
    location.assign(place);
  };
  return (
    <>
      <SeatWarning />
      <button class="primary" disabled={action.busy} onClick={() => action.run(join)}>
        Take my seat in match {number}
      </button>
      <Problem error={action.error} />
    </>
  );
}

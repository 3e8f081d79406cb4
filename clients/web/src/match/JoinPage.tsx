/** The page for an invite link. The invite is used only when the button is pressed, so a preview is harmless. */

import { useEffect, useState } from "preact/hooks";
import { CallFailed } from "gnome-rules-client";
import { Status, type Snapshot } from "gnome-rules-client/api/v1/match";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { saveMatch, savedMatch, setting, storage } from "../app/storage";
import { gameIdOf } from "../games";
import { useAction, useLoaded } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { Paragraphs, Terms } from "./Guide";
import { justJoined } from "./MatchPage";
import { SeatWarning } from "./Notices";
import { Players } from "./Players";
import { getWithTerms } from "./terms";

const INVALID =
  "This invite is not valid, or has been used. Check that you have the whole link, or ask for a new one.";

export function JoinPage({ matchId, invite }: { matchId: string; invite: string }) {
  const { client, games } = useServer();
  const [name, setName] = useState(setting("name").get);
  // The invite is sent as the token, so that the server says at once if it is not genuine.
  const { value, error } = useLoaded((signal) => getWithTerms(client, matchId, invite, signal), []);
  const action = useAction();
  const snapshot = value?.snapshot;
  const sit = (seat: number) => location.replace(link(["match", matchId], { seat }));
  // Someone who opens their invite link again is sent back to their seat.
  const held = savedMatch(matchId).seatOf?.[invite];
  useEffect(() => void (typeof held === "number" && sit(held)), []);
  const seat = Number(/^invite(\d+)-/.exec(invite)?.[1]);
  if (Number.isNaN(seat) || (error instanceof CallFailed && error.code === "WRONG_TOKEN"))
    return <Pending error={INVALID} />;
  if (!snapshot) return <Pending error={error} />;
  const join = async () => {
    const { ticket } = await client.join(matchId, invite, { name: name.trim(), storage });
    if (snapshot.status === Status.JOINING) justJoined.add(matchId);
    saveMatch(matchId, { seatOf: { ...savedMatch(matchId).seatOf, [invite]: ticket.seat } });
    sit(ticket.seat);
  };
  const game = games.find(({ id }) => id === gameIdOf(snapshot));
  // A join whose answer was lost has taken the seat, and sending it again gets the seat back.
  const dead = storage.getItem(`gnomes/join/${matchId}/${invite}`) ? "" : whyDead(snapshot, seat);
  const isSeated = savedMatch(matchId).tickets.length > 0;
  return (
    <form class="panel narrow" onSubmit={(event) => (event.preventDefault(), action.run(join))}>
      <h1>{dead ? game?.title : `You are invited to ${game?.title}`}</h1>
      <Players snapshot={snapshot} you={dead || isSeated ? undefined : seat} />
      {!dead && (
        <>
          {isSeated && (
            <p class="notice" role="status">
              You already have a seat in this match. This link is for whoever takes seat {seat}, and works
              only once, so send it to them.
            </p>
          )}
          <SeatWarning />
          <NameField name={name} onName={setName} />
        </>
      )}
      <Problem error={dead || action.error} />
      {isSeated && (
        <a class="button primary" href={link(["match", matchId])}>
          Back to my own seat
        </a>
      )}
      {!dead && (
        <button class={isSeated ? "" : "primary"} disabled={action.busy}>
          {isSeated ? "Take this seat as well" : "Take my seat"}
        </button>
      )}
      {!value.private && (
        <a class="button" href={link(["match", matchId], { watch: 1 })}>
          Just watch
        </a>
      )}
      {!dead && game && (
        <>
          <h2>The terms</h2>
          <Terms terms={value.terms} />
          <h2>How to play</h2>
          <Paragraphs game={game} />
        </>
      )}
    </form>
  );
}

function whyDead({ status, players }: Snapshot, seat: number): string {
  if (status === Status.ABORTED) return "This match was called off, so the invite is no longer valid.";
  if (status === Status.FINISHED) return "This match is over, so the invite is no longer valid.";
  if (!players[seat]?.joined) return "";
  const remedy = "If that was you, open “This match” on that device and carry your seat here.";
  return `This invite has been used by ${players[seat].name}. ${remedy}`;
}

export function NameField({ name, onName }: { name: string; onName: (name: string) => void }) {
  const change = (typed: string) => (setting("name").set(typed), onName(typed));
  return (
    <label>
      Your name
      <input maxLength={64} value={name} onInput={(event) => change(event.currentTarget.value)} />
    </label>
  );
}

/** The page for an invite link. The invite is used only when the button is pressed, so a preview is harmless. */

import { useEffect, useState } from "preact/hooks";
import { Status } from "gnome-rules-client/api/v1/match";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { saveMatch, savedMatch, setting, storage } from "../app/storage";
import { gameIdOf } from "../games";
import { useAction, useLoaded } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { justJoined } from "./MatchPage";
import { Players } from "./Players";

export function JoinPage({ matchId, invite }: { matchId: string; invite: string }) {
  const { client, games } = useServer();
  const [name, setName] = useState(setting("name").get);
  const { value, error } = useLoaded((signal) => client.getMatch(matchId, { signal }), []);
  const action = useAction();
  const snapshot = value?.snapshot;
  const sit = (seat: number) => location.replace(link(["match", matchId], { seat }));
  // Someone who opens their invite link again is sent back to their seat.
  const held = savedMatch(matchId).seatOf?.[invite];
  useEffect(() => void (typeof held === "number" && sit(held)), []);
  if (!snapshot) return <Pending error={error} />;
  const join = async () => {
    const { ticket } = await client.join(matchId, invite, { name: name.trim(), storage });
    if (snapshot.status === Status.JOINING) justJoined.add(matchId);
    saveMatch(matchId, { seatOf: { ...savedMatch(matchId).seatOf, [invite]: ticket.seat } });
    sit(ticket.seat);
  };
  return (
    <form class="panel narrow" onSubmit={(event) => (event.preventDefault(), action.run(join))}>
      <h1>You are invited to {games.find(({ id }) => id === gameIdOf(snapshot))?.title}</h1>
      <Players snapshot={snapshot} />
      <NameField name={name} onName={setName} />
      <Problem error={action.error} />
      <button class="primary" disabled={action.busy}>
        Take my seat
      </button>
      <a href={link(["match", matchId], { watch: 1 })}>Just watch</a>
    </form>
  );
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

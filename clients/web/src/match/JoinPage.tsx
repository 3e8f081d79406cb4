/** Where an invite link leads. Nothing is spent until the button is pressed, so a link preview is harmless. */

import { useEffect, useState } from "preact/hooks";
import { Status } from "gnome-rules-client/api/v1/match";
import { link } from "../app/route";
import { useServer } from "../app/server";
import { keep, kept, setting, storage } from "../app/storage";
import { gameOf } from "../games";
import { useAction, useLoaded } from "../ui/hooks";
import { Pending, Problem } from "../ui/Problem";
import { fresh } from "./MatchPage";
import { Players } from "./Players";

export function JoinPage({ matchId, invite }: { matchId: string; invite: string }) {
  const { client, games } = useServer();
  const [name, setName] = useState(setting("name").get);
  const { value, error } = useLoaded((signal) => client.getMatch(matchId, { signal }), []);
  const action = useAction();
  const snapshot = value?.snapshot;
  const sit = (seat: number) => location.replace(link(["match", matchId], { seat }));
  // People come back to a match by the link that they were sent.
  const held = kept(matchId).seatOf?.[invite];
  useEffect(() => void (typeof held === "number" && sit(held)), []);
  if (!snapshot) return <Pending error={error} />;
  const join = async () => {
    const { ticket } = await client.join(matchId, invite, { name: name.trim(), storage });
    if (snapshot.status === Status.JOINING) fresh.add(matchId);
    keep(matchId, { seatOf: { ...kept(matchId).seatOf, [invite]: ticket.seat } });
    sit(ticket.seat);
  };
  return (
    <form class="panel narrow" onSubmit={(event) => (event.preventDefault(), action.run(join))}>
      <h1>You are invited to {games.find(({ id }) => id === gameOf(snapshot))?.title}</h1>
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

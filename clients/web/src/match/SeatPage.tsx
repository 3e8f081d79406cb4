/** Carries a seat to another browser. The link holds the seat's token and signing key in its fragment. */

import { CallFailed, type Client, type Ticket } from "gnome-rules-client";
import { absolute, link } from "../app/route";
import { useServer } from "../app/server";
import { saveTicket } from "../app/storage";
import { CopyField } from "../ui/export";
import { useTask } from "../ui/hooks";
import { Pending } from "../ui/Problem";

const SECRETS = /^(seat(\d+)-[0-9a-f]+)\.([0-9a-f]{64}|none)$/;
const BROKEN = "This link to a seat is incomplete or no longer valid. Copy it again from “This match”.";

export function SeatLink({
  ticket: { matchId, token, privateKey, headerHash, hostKey },
}: {
  ticket: Ticket;
}) {
  const path = ["seat", matchId, headerHash, hostKey, `${token}.${privateKey || "none"}`];
  return (
    <details>
      <summary>Carry my seat to another device</summary>
      <small>Open this link there. Whoever has it can see your hand and play for you.</small>
      <CopyField label="Link to my seat" text={absolute(link(path))} />
    </details>
  );
}

export function SeatPage({ path }: { path: string[] }) {
  const { client } = useServer();
  const error = useTask(async (signal) => {
    const ticket = await checkedTicket(client, path, signal);
    saveTicket(ticket);
    // Replacing the address takes the secrets out of the address bar and of the Back button's reach.
    location.replace(link(["match", ticket.matchId], { seat: ticket.seat }));
  }, []);
  return <Pending error={error} />;
}

async function checkedTicket(client: Client, path: string[], signal: AbortSignal): Promise<Ticket> {
  const [, matchId = "", headerHash = "", hostKey = "", secrets = ""] = path;
  const [, token, seat, key] = SECRETS.exec(secrets) ?? [];
  if (!token || !key) throw new Error(BROKEN);
  await client.getMatch(matchId, { token, signal }).catch((error: unknown) => {
    throw error instanceof CallFailed && error.code === "WRONG_TOKEN" ? new Error(BROKEN) : error;
  });
  return { matchId, seat: Number(seat), headerHash, hostKey, token, privateKey: key === "none" ? "" : key };
}

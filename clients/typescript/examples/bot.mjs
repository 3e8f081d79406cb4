// Takes a seat, plays it at random, and checks the log against its receipts.
//
//   node bot.mjs SERVER MATCH_ID INVITE
//
// SERVER is HOST:PORT for gRPC, or the URL of the server's web port.

import { Client } from "gnome-rules-client";
import { checkLog } from "gnome-rules-client/log";
import { grpc } from "gnome-rules-client/node";

const [server, matchId, invite] = process.argv.slice(2);
const client = new Client(server.includes("://") ? server : grpc(server), { onConnection: console.error });

const seat = await client.join(matchId, invite, { name: "TypeScript" });
await seat.play(({ choices }) => choices[Math.floor(Math.random() * choices.length)]);

const { receipts, ticket } = seat;
const report = await checkLog(await client.exportLog(matchId), { receipts, hostKey: ticket.hostKey });
console.log(JSON.stringify(report));

// One program for a server and for the local runtime: `node either.mjs URL-OR-FOLDER LOGS`. It prints what it
// saw, less the hashes, keys and times that differ from match to match, and saves each log in LOGS.

import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { CallFailed, Client } from "gnome-rules-client";
import { Status } from "gnome-rules-client/api/v1/match";
import { MatchService } from "gnome-rules-client/api/v1/match_service";
import { ReplayService } from "gnome-rules-client/api/v1/replay_service";
import { RulesService } from "gnome-rules-client/api/v1/rules_service";
import { local } from "gnome-rules-client/local";

const [, , where, logs] = process.argv;
const client = new Client(where.startsWith("http") ? where : await local(where));

const { method } = MatchService;
const seen = {};

async function note(name, work) {
  seen[name] = await work().catch((error) => {
    if (!(error instanceof CallFailed)) throw error;
    return {
      status: error.status,
      code: error.code,
      rule: error.rule,
      ruleText: error.rule && error.message,
    };
  });
}

async function all(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

async function prompted(seat) {
  for await (const { snapshot } of seat.watch()) if (snapshot.prompt?.choices.length) return snapshot.prompt;
}

await note("games", () => client.call(RulesService.method.listGames, {}));

const MATCHES = {
  sweet: { bots: ["", "greedy", "random"], options: { game: { case: "sweet", value: { deals: 1 } } } },
  awakens: { bots: ["", "search:20"], base: { case: "scenarioText", value: "rounds = 3" } },
  wars: { bots: ["", "greedy"], options: { game: { case: "wars", value: { turns: 1 } } } },
};

for (const [game, terms] of Object.entries(MATCHES)) {
  const { matchId, invites } = await client.createMatch({ game, seed: "either", ...terms });
  await note(`${game}: before the start`, async () => (await client.getMatch(matchId)).snapshot);
  const seat = await client.join(matchId, invites[0], { name: "Åda \ud83d" });
  const first = await prompted(seat);
  await note(`${game}: snapshot`, () => seat.snapshot());
  await note(`${game}: legal`, () => seat.validate(first.default.command));
  await note(`${game}: nonsense`, () => seat.validate("frobnicate"));
  await note(`${game}: preview`, () => seat.preview(first.default));
  await note(`${game}: early export`, () => client.exportLog(matchId));
  // The last choice is sent as a typed command.
  await note(`${game}: end`, () => seat.play((prompt) => prompt.choices.at(-1).command));
  await note(`${game}: late move`, () => seat.submit(first, first.default));
  await note(`${game}: late resignation`, () => seat.resign());
  await note(`${game}: watched`, () => all(client.watch(matchId, { includeText: true })));
  await note(`${game}: resumed`, async () => all(seat.watch({ afterSeq: (await seat.snapshot()).seq })));
  const log = await client.exportLog(matchId);
  writeFileSync(`${logs}/${game}.jsonl`, log);
  const replay = (request) => all(client.stream(ReplayService.method.replayMatch, request));
  await note(`${game}: replay`, () => replay({ source: { case: "matchId", value: matchId }, viewer: 1 }));
  await note(`${game}: range`, () =>
    replay({ source: { case: "log", value: log }, afterSeq: 2, untilSeq: 5 }),
  );
  await note(`${game}: no such viewer`, () => replay({ source: { case: "log", value: log }, viewer: 9 }));
  await note(`${game}: receipts`, async () =>
    seat.evidence.map((each) => ({ ...each, command: each.command.replace(/(?<=late\/\d+\/)\d+/, "TIME") })),
  );
  await note(`${game}: twice`, () =>
    client.call(ReplayService.method.verifyLog, { log, receiptFiles: [log] }),
  );
  await note(`${game}: report`, () => {
    const { evidence: receipts, ticket } = seat;
    return client.call(ReplayService.method.verifyLog, { log, receipts, hostKey: ticket.hostKey });
  });
}

const request = { game: "sweet", seed: "hot seat", bots: ["", "", "passive"], requestId: randomUUID() };
const { matchId, invites, ownerToken } = await client.createMatch(request);
await note("retry", async () => (await client.createMatch(request)).matchId === matchId);
await note("reused id", () => client.createMatch({ ...request, seed: "another" }));
await note("long name", () => client.join(matchId, invites[0], { name: "x".repeat(65) }));
const weak = { matchId, invite: invites[0], publicKey: "00".repeat(32) };
await note("weak key", () => client.call(method.joinMatch, weak));
const seats = [
  await client.join(matchId, invites[0]),
  await client.join(matchId, invites[1], { sign: false }),
];
await note("used invite", () => client.join(matchId, invites[0]));
await note("no invite", () => client.join(matchId, ""));
await note("token for invite", () => client.join(matchId, seats[0].ticket.token));
const prompt = await prompted(seats[0]);
const [mover, other] = seats;
const move = { matchId, promptId: prompt.id, move: { case: "text", value: prompt.default.text } };
await note("out of turn", () => other.submit(prompt, prompt.default));
await note("illegal", () => mover.submit(prompt, "draw"));
await note("long move", () => mover.submit(prompt, "x".repeat(100_000)));
await note("another game's move", () => mover.submit(prompt, { game: { case: "wars", value: {} } }));
await note("no token", () => client.call(method.submitCommand, move));
await note("forged token", () => client.call(method.submitCommand, move, { token: "seat0-00" }));
await note("owner's move", () => client.call(method.submitCommand, move, { token: ownerToken }));
await note("unsigned", () => client.call(method.resignMatch, { matchId }, seats[0].ticket));
await note("late abort", () => client.call(method.abortMatch, { matchId }, { token: ownerToken }));
await note("watch ahead", () => all(client.watch(matchId, { afterSeq: 99 })));
await note("resigned", async () => (await other.resign(), other.snapshot()));

const unplayed = await client.createMatch({ game: "awakens" });
await client.call(method.abortMatch, { matchId: unplayed.matchId }, { token: unplayed.ownerToken });
await note("aborted", () => all(client.watch(unplayed.matchId)));
await note("pages", async () => {
  const { matches, nextPageToken: pageToken } = await client.call(method.listMatches, { pageSize: 2 });
  return [matches, (await client.call(method.listMatches, { pageSize: 3, pageToken })).matches];
});
await note("filter", async () => {
  const filter = { game: "wars", status: Status.FINISHED, pageSize: 1 };
  return (await client.call(method.listMatches, filter)).matches;
});

for (const [name, bad] of Object.entries({
  "no such game": { game: "chess" },
  "no such revision": { game: "sweet", rules: 99 },
  "too many seats": { game: "sweet", seats: 99 },
  "no such bot": { game: "sweet", bots: ["clever"] },
  "too many bots": { game: "wars", bots: ["random", "random", "random"] },
  "empty seed": { game: "sweet", seed: "" },
  "bad option": { game: "sweet", base: { case: "scenarioText", value: "deals = 0" } },
  "another game's options": { game: "sweet", options: MATCHES.wars.options },
})) {
  await note(name, () => client.createMatch(bad));
}
await note("no such match", () => client.getMatch("absent"));
await note("no match id", () => client.getMatch(""));
await note("bad page", () => client.call(method.listMatches, { pageToken: "x" }));
await note("not a log", () => client.call(ReplayService.method.verifyLog, { log: new Uint8Array([255]) }));
await note("not a key", () => client.call(ReplayService.method.verifyLog, { hostKey: "x" }));

const stable = (key, value) =>
  key === "createTime" ? undefined : typeof value === "bigint" ? `${value}` : value;
console.log(JSON.stringify(seen, stable).replace(/[0-9a-f]{32,}/g, "HEX"));

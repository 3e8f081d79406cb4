// What the local client does that a server does not. RUNTIME is the runtime's folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, Code } from "gnome-rules-client";
import { MatchService } from "gnome-rules-client/api/v1/match_service";
import { TournamentService } from "gnome-rules-client/api/v1/tournament_service";
import { local } from "gnome-rules-client/local";

const progress = [];
const client = new Client(await local(process.env.RUNTIME, { onProgress: (done) => progress.push(done) }));

test("progress rises to 1", () => {
  assert.deepEqual(
    progress,
    progress.toSorted((a, b) => a - b),
  );
  assert.ok(progress[0] < 0.9 && progress.at(-1) === 1);
});

test("what needs a server is refused by name", async () => {
  const refusal = (message) => ({ status: Code.Unimplemented, code: "UNIMPLEMENTED", message });
  const timed = { game: "sweet", clock: { bankMs: 1000n } };
  await assert.rejects(client.createMatch(timed), refusal(/`clock` needs a server/));
  await assert.rejects(client.call(MatchService.method.pauseMatch, {}), refusal(/PauseMatch needs a server/));
  await assert.rejects(client.call(TournamentService.method.listTournaments, {}), refusal(/needs a server/));
});

test("a runtime that cannot start says why", async () => {
  await assert.rejects(local("nowhere"), /could not be loaded from nowhere/);
  await assert.rejects(local(process.env.RUNTIME, { database: "gnomes" }), /needs IndexedDB/);
});

test("of two answers to one prompt, one is played", async () => {
  const { matchId, invites } = await client.createMatch({ game: "wars" });
  const seats = await Promise.all(invites.map((invite) => client.join(matchId, invite)));
  const seat = seats[(await seats[0].snapshot()).prompt.seat];
  const { prompt } = await seat.snapshot();
  const results = await Promise.allSettled([1, 2].map(() => seat.submit(prompt, prompt.default)));
  assert.deepEqual(
    results.map(({ reason }) => reason?.code),
    [undefined, "PROMPT_CLOSED"],
  );
});

test("an idle stream ends when it is aborted", async () => {
  const { matchId } = await client.createMatch({ game: "sweet" });
  const stop = new AbortController();
  const updates = client.watch(matchId, { signal: stop.signal });
  await updates.next();
  setTimeout(() => stop.abort());
  await assert.rejects(updates.next(), { name: "AbortError" });
});

test("bots play to the end with nobody watching", async () => {
  const { matchId } = await client.createMatch({ game: "awakens", bots: ["random", "random"] });
  while (
    !(await client.call(MatchService.method.listMatches, {})).matches.find((each) => each.matchId === matchId)
      .outcome
  ) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
});

// Tests the installed package against a real server, over both protocols. test_typescript.py runs it.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import { connect, createServer } from "node:net";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import { createConnectTransport } from "@connectrpc/connect-web";
import { CallFailed, Client, Code } from "gnome-rules-client";
import { Element } from "gnome-rules-client/api/sweet/v1/sweet";
import { Status } from "gnome-rules-client/api/v1/match";
import { MatchService } from "gnome-rules-client/api/v1/match_service";
import { ReplayService } from "gnome-rules-client/api/v1/replay_service";
import { RulesService } from "gnome-rules-client/api/v1/rules_service";
import { checkLog, readReceipts, receiptFile } from "gnome-rules-client/log";
import { grpc } from "gnome-rules-client/node";

// Removes what a page served over plain http lacks.
for (const name of ["subtle", "randomUUID"]) Object.defineProperty(crypto, name, { value: undefined });

const { GRPC_PORT, WEB_PORT, OPERATOR } = process.env;
const SOLO = {
  game: "sweet",
  bots: ["", "passive", "passive"],
  base: { case: "scenarioText", value: "deals = 1" },
};
const PICK_FIRE = {
  game: { case: "sweet", value: { kind: { case: "pick", value: { element: Element.FIRE } } } },
};

const isMove = ({ command }) => command.startsWith("0/move/");

/** A TCP proxy. After a request that contains `muteAfter`, it drops the answers until `cut` is called. */
async function relay(t, port) {
  const sockets = new Set();
  const line = { muteAfter: null, cut: () => sockets.forEach((each) => each.destroy()) };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const socket of [near, far]) {
      sockets.add(socket.on("error", () => {}).on("close", () => (near.destroy(), far.destroy())));
    }
    near.on("data", (data) => {
      if (!line.muteAfter || !data.includes(line.muteAfter)) return;
      line.muteAfter = null;
      far.unpipe(near);
    });
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  line.port = server.address().port;
  line.close = () => (server.close(), line.cut());
  t.after(line.close);
  return line;
}

async function seated(client, request = SOLO, options = {}) {
  const { matchId, invites } = await client.createMatch(request);
  return client.join(matchId, invites[0], options);
}

for (const [protocol, port, reach, proxy] of [
  ["Connect", WEB_PORT, (port) => `http://127.0.0.1:${port}`, http],
  ["gRPC", GRPC_PORT, (port) => grpc(`127.0.0.1:${port}`), http2],
]) {
  describe(protocol, { timeout: 100_000 }, () => {
    const client = new Client(reach(port));

    test("a seat plays on through disconnections, sees each entry once, and is told that it is reconnecting", async (t) => {
      const [line, states, seqs, saved] = [await relay(t, port), [], [], []];
      const onReceipt = (receipt) => saved.push(receipt);
      const seat = await seated(
        new Client(reach(line.port), { onConnection: (s) => states.push(s), onReceipt }),
      );
      const onUpdate = ({ seq, events }) => {
        if (events.length) seqs.push(seq);
        if (events.length && seq % 25 === 4) line.cut();
      };
      const last = await seat.play((prompt) => prompt.default, { onUpdate });
      assert.equal(last.status, Status.FINISHED);
      assert.deepEqual(
        seqs,
        Array.from({ length: last.seq }, (_, index) => index + 1),
      );
      assert.match(states.join(" "), /^(reconnecting connected ?)+$/);
      assert.deepEqual(saved, seat.evidence);
      const log = await client.exportLog(seat.ticket.matchId);
      const report = await checkLog(log, { receipts: saved });
      assert.deepEqual([report.verdict, report.signedMoves], ["intact", saved.filter(isMove).length]);
      assert.equal(saved.filter((each) => each.endSignature).length, 1);
      const lines = new TextDecoder().decode(log).split("\n");
      const file = receiptFile(saved);
      const [noted, next] = file.split("\n", 2).map((each) => JSON.parse(each));
      const { entropy, public_key } = JSON.parse(lines[noted.seq]).command;
      assert.match(entropy + public_key, /^[0-9a-f]{128}$/);
      assert.deepEqual([noted.entropy, noted.public_key, "entropy" in next], [entropy, public_key, false]);
      assert.equal(receiptFile(await readReceipts(file)), file);
    });

    test("a join and a move whose answers were lost happen once, and still get their receipts", async (t) => {
      const line = await relay(t, port);
      const { matchId, invites } = await client.createMatch({ game: "sweet" });
      await Promise.all(invites.slice(1).map((invite) => client.join(matchId, invite)));
      const states = [];
      const unheard = async (marker, seq, call) => {
        line.muteAfter = marker;
        const answer = call();
        while ((await client.getMatch(matchId)).snapshot.seq < seq);
        line.cut();
        return answer;
      };
      const far = new Client(reach(line.port), { onConnection: (state) => states.push(state) });
      const seat = await unheard("Unheard", 3, () => far.join(matchId, invites[0], { name: "Unheard" }));
      const { prompt } = await seat.snapshot();
      await unheard("pick fire", 4, () => seat.submit(prompt, "pick fire"));
      assert.deepEqual(
        [...seat.receipts, await seat.snapshot()].map(({ seq }) => seq),
        [3, 4, 4],
      );
      assert.deepEqual(states, ["reconnecting", "connected", "reconnecting", "connected"]);
    });

    test("a server that stays unavailable fails a call and a stream, and never looks like an ending", async (t) => {
      const line = await relay(t, port);
      line.close();
      const states = [];
      const away = new Client(reach(line.port), { patienceMs: 50, onConnection: (s) => states.push(s) });
      await assert.rejects(away.getMatch("any"), { status: Code.Unavailable, code: "" });
      await assert.rejects(away.watch("any").next(), { status: Code.Unavailable });
      assert.deepEqual(states, ["reconnecting"]);
    });

    test("a proxy's refusal is retried only if it may pass", async (t) => {
      let [answer, requests] = [0, 0];
      const server = proxy.createServer((_, response) => (requests++, response.writeHead(answer).end()));
      server.on("connection", (socket) => t.after(() => socket.destroy()));
      await once(server.listen(0, "127.0.0.1"), "listening");
      t.after(() => server.close());
      const behind = new Client(reach(server.address().port), { patienceMs: 30 });
      const statuses = {
        400: Code.Internal,
        405: Code.Unimplemented,
        413: Code.ResourceExhausted,
        415: Code.Unknown,
        429: Code.Unavailable,
        501: Code.Unimplemented,
        502: Code.Unavailable,
      };
      for (const [given, status] of Object.entries(statuses)) {
        for (const call of [() => behind.getMatch("any"), () => behind.watch("any").next()]) {
          [answer, requests] = [Number(given), 0];
          await assert.rejects(call(), { status });
          assert.equal(requests > 1, status === Code.Unavailable, given);
        }
      }
    });

    test("a call that the server lacks is unimplemented", async () => {
      const { getMatch, watchMatch } = MatchService.method;
      const status = Code.Unimplemented;
      await assert.rejects(client.call({ ...getMatch, name: "Nothing" }, {}), { status });
      await assert.rejects(client.stream({ ...watchMatch, name: "Nothing" }, {}).next(), { status });
    });

    test("a refusal comes at once, with its code and rule", async () => {
      const seat = await seated(client);
      const { prompt } = await seat.snapshot();
      const wrongPhase = {
        name: "CallFailed",
        status: Code.FailedPrecondition,
        code: "WRONG_PHASE",
        rule: "S4",
      };
      await assert.rejects(seat.submit(prompt, "draw"), wrongPhase);
      await assert.rejects(
        seat.play(() => "draw"),
        wrongPhase,
      );
      await assert.rejects(
        seat.submit(prompt, { game: { case: "sweet", value: { kind: { case: "draw", value: {} } } } }),
        wrongPhase,
      );
      await assert.rejects(client.watch("nowhere").next(), { status: Code.NotFound, code: "NO_SUCH_MATCH" });
      await seat.submit(prompt, PICK_FIRE);
      const late = await seat.submit(prompt, "pick sea").catch((error) => error);
      assert.deepEqual([late.overtaken, late.details.why], [true, "answered"]);
    });

    test("any call of any service can be made, and aborted", async () => {
      assert.equal((await client.call(RulesService.method.listGames, {})).games[0].id, "sweet");
      const { matchId, ownerToken } = await client.createMatch({ game: "sweet" });
      const signal = AbortSignal.timeout(100);
      await assert.rejects(
        async () => {
          for await (const _ of client.watch(matchId, { signal }));
        },
        { name: "TimeoutError" },
      );
      await client.call(MatchService.method.abortMatch, { matchId, reason: "Rain" }, { token: ownerToken });
      const replay = client.stream(ReplayService.method.replayMatch, {
        source: { case: "matchId", value: matchId },
      });
      assert.equal((await replay.next()).value.update.events[0].text, "The match is aborted: Rain.");
      await replay.return();
    });
  });
}

describe("a seat", { timeout: 100_000 }, () => {
  const url = `http://127.0.0.1:${WEB_PORT}`;
  const client = new Client(url);

  test("is taken again from its ticket, and prints no secret", async () => {
    const seat = await seated(client);
    const again = new Client(url).rejoin(JSON.parse(JSON.stringify(seat.ticket)));
    assert.equal((await again.resign()).seq, 4);
    assert.ok(!(inspect(seat) + JSON.stringify(seat.receipts)).includes(seat.ticket.token));
  });

  test("is taken again from its invite, but only with the same storage", async () => {
    const kept = new Map();
    const storage = {
      getItem: (key) => kept.get(key) ?? null,
      setItem: kept.set.bind(kept),
      removeItem: kept.delete.bind(kept),
    };
    const {
      matchId,
      invites: [invite],
    } = await client.createMatch(SOLO);
    await assert.rejects(client.join(matchId, invite, { storage, name: "x".repeat(65) }), /limit is 64/);
    const first = await client.join(matchId, invite, { storage, name: "Ada" });
    assert.deepEqual((await new Client(url).join(matchId, invite, { storage })).ticket, first.ticket);
    await assert.rejects(client.join(matchId, invite), { status: Code.PermissionDenied });
  });

  test("answers again after a pause superseded its move, and sends no entropy for a chosen seed", async () => {
    const seat = await seated(client, { ...SOLO, seed: "chosen" }, { sign: false });
    const [{ matchId }, asked, stop] = [seat.ticket, [], new AbortController()];
    const operate = (name) => client.call(MatchService.method[name], { matchId }, { token: OPERATOR });
    const decide = async (prompt) => {
      if (asked.push(prompt.id) === 1) await operate("pauseMatch");
      if (asked.length === 3) stop.abort();
      return prompt.default.command;
    };
    const onUpdate = ({ snapshot }) => snapshot.status === Status.PAUSED && operate("resumeMatch");
    await assert.rejects(seat.play(decide, { onUpdate, signal: stop.signal }), { name: "AbortError" });
    assert.deepEqual([asked.slice(0, 2), seat.receipts.length], [[3, 3], 2]);
  });

  test("refuses a receipt that the header's host did not sign", async () => {
    const { ticket } = await seated(client);
    const deceived = client.rejoin({ ...ticket, hostKey: ticket.headerHash });
    await assert.rejects(deceived.resign(), { status: Code.DataLoss });
    assert.deepEqual(deceived.receipts, []);
  });

  /** Returns a client whose requests and responses pass through the given functions. */
  function meddled(onRequest, onResponse = () => {}) {
    const meddle = (next) => async (request) => {
      onRequest(request.message);
      const response = await next(request);
      onResponse(response.message);
      return response;
    };
    return new Client(createConnectTransport({ baseUrl: url, interceptors: [meddle] }));
  }

  test("stops if the host received another name, key or move, or did not sign what it received", async () => {
    const another = { status: Code.DataLoss, message: /another command/ };
    for (const swap of [{ name: "Eve" }, { publicKey: "" }]) {
      const host = meddled((request) => "invite" in request && Object.assign(request, swap));
      await assert.rejects(seated(host), another);
    }
    const seat = await seated(
      meddled((request) => request.move && (request.move = { case: "text", value: "pick sea" })),
      SOLO,
      { sign: false },
    );
    await assert.rejects(seat.submit((await seat.snapshot()).prompt, "pick fire"), another);
    const unsigned = meddled(
      () => {},
      ({ receipt }) => receipt && (receipt.commandSignature = receipt.signature),
    );
    await assert.rejects(seated(unsigned), { status: Code.DataLoss, message: /did not sign/ });
  });

  test("plays on with a server that makes only the first signature", async () => {
    const older = ({ receipt }) => receipt && Object.assign(receipt, { command: "", commandSignature: "" });
    const seat = await seated(meddled(() => {}, older));
    assert.equal((await seat.submit((await seat.snapshot()).prompt, "pick fire")).seq, 4);
  });

  test("keeps the host's note of a late move", async () => {
    const seat = await seated(client, { ...SOLO, clock: { bankMs: 1n } });
    for await (const { seq } of seat.watch()) if (seq > 3) break;
    const stale = { id: 3, hash: "00".repeat(32) };
    await assert.rejects(seat.submit(stale, "pick fire"), { overtaken: true });
    assert.match(seat.evidence.at(-1).command, /^0\/late\/3\/\d+\/[0-9a-f]{64}$/);
    assert.equal(seat.receipts.length, 1);
  });

  test("is not lost when storage is full", async (t) => {
    const warn = t.mock.method(console, "warn", () => {});
    const full = () => assert.fail("The quota is exceeded");
    const storage = { getItem: () => null, setItem: full, removeItem: full };
    const seat = await seated(new Client(url, { onReceipt: full }), SOLO, { storage });
    await seat.resign();
    assert.deepEqual([seat.receipts.length, warn.mock.callCount()], [2, 3]);
  });

  test("does not take a caller's mistake for a broken connection", async () => {
    await assert.rejects(client.createMatch({ seats: -1 }), (error) => !(error instanceof CallFailed));
    assert.throws(() => new Client("127.0.0.1:50051"), /pass grpc\(/);
    assert.throws(() => new Client(Promise.resolve()), /await it first/);
    await assert.rejects(readReceipts('{"format":"gnome-log"}'), /a log, not receipts/);
  });
});

test("a receipt that is cut in the middle of a character spoils no other", async () => {
  const receipt = { matchId: "m", seq: 1, hash: "00".repeat(32), signature: "00".repeat(64), hostKey: "" };
  const line = Buffer.from(receiptFile([{ ...receipt, command: "0/join////Zoë" }]));
  const cut = line.subarray(0, line.indexOf("ë") + 1);
  for (const parts of [
    [line, cut],
    [cut, line],
    [cut, Buffer.from("\n"), line],
  ]) {
    const read = await readReceipts(Buffer.concat(parts));
    assert.deepEqual(
      read.map(({ command }) => command),
      ["0/join////Zoë"],
    );
  }
});

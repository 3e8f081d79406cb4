// Prints the local client's report on each log: `node verdicts.mjs RUNTIME`, with the requests as JSON on stdin.

import { json } from "node:stream/consumers";
import { fromJson, toJson } from "@bufbuild/protobuf";
import { Client } from "gnome-rules-client";
import { ReplayService } from "gnome-rules-client/api/v1/replay_service";
import { local } from "gnome-rules-client/local";

const client = new Client(await local(process.argv[2]));
const { verifyLog } = ReplayService.method;
const reports = [];
for (const request of await json(process.stdin)) {
  const report = await client.call(verifyLog, fromJson(verifyLog.input, request));
  reports.push(toJson(verifyLog.output, report, { alwaysEmitImplicit: true }));
}
console.log(JSON.stringify(reports));

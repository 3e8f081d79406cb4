// Prints the checker's report for each case in a JSON file.
import { readFileSync } from "node:fs";
import { checkLog, readReceipts } from "gnome-rules-client/log";

const reports = [];
for (const { log, receipts, hostKey, others } of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  reports.push(
    await checkLog(Buffer.from(log, "base64"), {
      receipts: await readReceipts(receipts),
      hostKey,
      otherLogs: others,
    }),
  );
}
console.log(JSON.stringify(reports));

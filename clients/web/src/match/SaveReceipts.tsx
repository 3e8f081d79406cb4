/** Saves the file for `gnomes verify --receipts`. It works during play, since a host may withhold the log. */

import { receiptFile } from "gnome-rules-client";
import { savedMatch } from "../app/storage";
import { download } from "../ui/export";

export function SaveReceipts({ matchId }: { matchId: string }) {
  const save = () => download(`${matchId}.receipts.jsonl`, receiptFile(savedMatch(matchId).receipts));
  return (
    <button class="small" onClick={save}>
      Save my receipts
    </button>
  );
}

/** The file for `gnomes verify --receipts`. It can be had during play, since a host may never give the log. */

import { receiptFile } from "gnome-rules-client";
import { kept } from "../app/storage";
import { download } from "../ui/sharing";

export function SaveReceipts({ matchId }: { matchId: string }) {
  const save = () => download(`${matchId}.receipts.jsonl`, receiptFile(kept(matchId).receipts));
  return (
    <button class="small" onClick={save}>
      Save my receipts
    </button>
  );
}

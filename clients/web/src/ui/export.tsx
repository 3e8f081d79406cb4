/** Lets the user copy a link or download a file. */

import { useRef, useState } from "preact/hooks";

export function CopyField({ label, text }: { label: string; text: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState("");
  const copy = async () => {
    field.current!.select();
    // A page served over plain http has no navigator.clipboard.
    await (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(() =>
      document.execCommand("copy"),
    );
    setCopied(text);
  };
  return (
    <span class="row joined">
      <input ref={field} readOnly aria-label={label} value={text} />
      <button type="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </span>
  );
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

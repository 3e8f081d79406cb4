/** The replay's slider and buttons. The arrow keys, Home and End work on it as on any slider. */

import type { ComponentChildren } from "preact";

interface Props {
  seq: number;
  last: number;
  playing: boolean;
  onSeq: (seq: number) => void;
  onPlaying: (playing: boolean) => void;
  children: ComponentChildren;
}

export function Timeline({ seq, last, playing, onSeq, onPlaying, children }: Props) {
  return (
    <section class="panel actions timeline" aria-label="Replay">
      <div class="row">
        <Key
          label="Back one entry"
          shape="M3 3h2v10H3ZM13 3v10L6 8Z"
          onPress={() => onSeq(Math.max(1, seq - 1))}
        />
        <Key
          label={playing ? "Pause" : "Play"}
          shape={playing ? "M3 2h4v12H3ZM9 2h4v12H9Z" : "M4 2v12l10-6Z"}
          onPress={() => onPlaying(!playing)}
        />
        <Key
          label="Forward one entry"
          shape="M11 3h2v10h-2ZM3 3v10l7-5Z"
          onPress={() => onSeq(Math.min(last, seq + 1))}
        />
        <input
          type="range"
          aria-label="Timeline"
          min={1}
          max={last}
          value={seq}
          onInput={(event) => onSeq(event.currentTarget.valueAsNumber)}
        />
        <b class="position">
          {seq} / {last}
        </b>
        {children}
      </div>
    </section>
  );
}

function Key({ label, shape, onPress }: { label: string; shape: string; onPress: () => void }) {
  return (
    <button aria-label={label} title={label} onClick={onPress}>
      <svg width="16" height="16" fill="currentColor">
        <path d={shape} />
      </svg>
    </button>
  );
}

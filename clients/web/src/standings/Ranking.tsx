/** The table of a tournament's standings. */

import type { Standing, Tournament } from "gnome-rules-client/api/v1/tournament";
import { brief, counted, percent } from "../ui/words";

export function Ranking({ tournament, you }: { tournament: Tournament; you: string }) {
  const { standings, tiebreaks, explanation, versions } = tournament;
  const means = explanation?.pointsPerMatch ?? [];
  const points = means.length ? ["Points per match", "Points"] : ["Points"];
  const latest = new Map(versions.map(({ name, version }) => [name, version]));
  return (
    <div class="sideways" tabindex={0}>
      <table>
        <thead>
          <tr>
            {["Rank", "Entrant", ...points, "Won", "Win rate", "Rating", ...tiebreaks].map((heading) => (
              <th scope="col" class={heading === "Win rate" ? "bars" : undefined}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {standings.map((standing, index) => (
            <Row
              key={standing.name}
              standing={standing}
              mean={means[index]}
              version={latest.get(standing.name) ?? 1}
              isYou={standing.name === you}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowProps {
  standing: Standing;
  /** The points per match, if the ranking goes by them. */
  mean: number | undefined;
  version: number;
  isYou: boolean;
}

function Row({ standing, mean, version, isYou }: RowProps) {
  const { rank, name, status, points, wins, played, winRate, winRateLow: low, winRateHigh: high } = standing;
  const remarks = [
    standing.byes && counted(standing.byes, "bye"),
    standing.forfeits && counted(standing.forfeits, "forfeit"),
    version > 1 && `version ${version}`,
  ];
  return (
    <tr aria-current={isYou || undefined}>
      <td>
        <b class="medal" data-rank={played ? rank : undefined}>
          {rank}
        </b>
      </td>
      <th scope="row" class="name">
        <bdi>{name}</bdi> {status !== "active" && <span class="tag">{status}</span>}
        <small>{remarks.filter(Boolean).join(", ")}</small>
      </th>
      {mean !== undefined && (
        <td>
          <b>{brief(mean)}</b>
        </td>
      )}
      <td>
        <b>{brief(points)}</b>
      </td>
      <td>
        {brief(wins)} <small>of {played}</small>
      </td>
      <td class="bars" title={`${percent(low)} to ${percent(high)}`}>
        {percent(winRate)}
        <svg
          class="interval"
          viewBox="-5 -6 110 12"
          role="img"
          aria-label={`from ${percent(low)} to ${percent(high)}`}
        >
          <path d="M0 0h100" stroke="#eee2c4" />
          <path d={`M${low * 100} 0H${high * 100}`} stroke="#8fc267" />
          <circle cx={winRate * 100} r="4.5" fill="#1f5a2c" />
        </svg>
      </td>
      <td>
        {standing.rating.toFixed(1)} <small>± {standing.ratingSigma.toFixed(1)}</small>
      </td>
      {standing.tiebreaks.map((figure) => (
        <td>{brief(figure)}</td>
      ))}
    </tr>
  );
}

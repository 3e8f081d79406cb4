export function StandingsPage(_: { tournamentId: string }) {
  return null;
}

export function TournamentList() {
  return null;
}

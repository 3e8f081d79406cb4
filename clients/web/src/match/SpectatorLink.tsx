import { absolute, link } from "../app/route";
import { savedMatch } from "../app/storage";
import { CopyField } from "../ui/export";

/** The link to a private match carries its spectators' token. */
export function SpectatorLink({ matchId }: { matchId: string }) {
  const token = savedMatch(matchId).spectatorToken || undefined;
  return (
    <div>
      <small>
        {token ? "This match is private. Whoever has this link can watch it." : "A link for spectators"}
      </small>
      <CopyField label="Link for spectators" text={absolute(link(["match", matchId], { watch: 1, token }))} />
    </div>
  );
}

"""What a preview tells a frontend."""

from gnome_core.games.wars.commands import Bout, Orders
from gnome_core.games.wars.rules.howitzer import GUN_MOVE
from gnome_core.games.wars.table.geometry import Length, Path
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.values import Value


class Odds(Value):
    outcome: str
    exact: str
    """A fraction in its lowest terms, such as "2/3", "0" or "1"."""
    per_million: int
    """Rounded."""


class Objection(Value):
    """A refusal that the command would meet."""

    code: str
    rule: str
    message: str
    figure: int | None


class TargetPreview(Value):
    figure: int
    range: Length
    """Edge to edge, rounded up."""
    cover: Cover | None = None
    """Absent if the shot would be refused, like `needed` and `odds`."""
    needed: int | None = None
    """The lowest face that hits, after all modifiers."""
    odds: Odds | None = None
    """Of "down": that the target falls, thick skin included."""
    refusal: Objection | None = None


class FigurePreview(Value):
    figure: int
    path: Path
    cost: Length
    allowance: Length
    left: Length
    """Negative if the path is too long."""
    contacts: tuple[int, ...]
    """The enemies that it would end in contact with."""
    targets: tuple[TargetPreview, ...] = ()
    """Its own target first, if it has one, then up to 50 standing enemies in range, nearest first. They are
    measured from the path's end, unless the figure fires before moving."""


class GunPreview(Value):
    crew: tuple[int, ...]
    """Those who serve it."""
    cost: Length = 0
    left: Length = GUN_MOVE
    """What remains of its move."""
    range: Length | None = None
    """Of its canister or shell."""
    cover: Cover | None = None
    needed: int | None = None
    """The lowest face that hits with canister."""
    threatened: tuple[int, ...] = ()
    """Whom canister would hit, in order, or who is under a shell that does not drift."""


class BoutPreview(Value):
    bout: Bout
    odds: tuple[Odds, ...]
    """Of "win", "tie" and "lose" for the bout's `figure`, before any thick skin."""


class Preview(Value):
    """A unit whose card it is not is measured as if it were free to move, or had rolled 1 for a charge."""

    on_turn: bool
    """Whether the viewer is being asked for this kind of command, for this unit."""
    refusals: tuple[Objection, ...] = ()
    """Every fault but whose turn it is: at most one for each path, and one for each shot."""
    unit: int | None = None
    orders: Orders | None = None
    """The exact orders, which is what a unit order expands into."""
    figures: tuple[FigurePreview, ...] = ()
    """All the unit's standing figures, or the medic."""
    gun: GunPreview | None = None
    bouts: tuple[BoutPreview, ...] = ()
    odds: tuple[Odds, ...] = ()
    """Canister: "explosion", then "hits 0" upward. A shell: "dud", "direct", "miss". A declaration: "free",
    "halted", "honey", "rage". A treatment: "revived"."""

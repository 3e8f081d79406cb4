"""The values that a preview returns."""

from gnome_core.games.wars.commands import Bout, Orders, Place
from gnome_core.games.wars.rules.howitzer import GUN_MOVE
from gnome_core.games.wars.table.geometry import Length, Path
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.values import Value


class Odds(Value):
    outcome: str
    exact: str
    """This is a fraction in its lowest terms, such as "2/3", "0" or "1"."""
    per_million: int
    """This is rounded to the nearest whole number."""


class Objection(Value):
    """A refusal that the command would meet."""

    code: str
    rule: str
    message: str
    figure: int | None


class TargetPreview(Value):
    figure: int
    range: Length
    """The range is measured from edge to edge, and rounded up."""
    cover: Cover | None = None
    """If the shot would be refused, this is None, and so are `needed` and `odds`."""
    needed: int | None = None
    """This is the lowest face that hits, after all modifiers."""
    odds: Odds | None = None
    """These are the odds of "down": that the target falls, allowing for thick skin and any saving throw."""
    refusal: Objection | None = None
    threatened: tuple[int, ...] = ()
    """These other figures would share the hits (W62), or be caught in the blast (W63)."""


class FigurePreview(Value):
    figure: int
    path: Path
    cost: Length
    allowance: Length
    left: Length
    """This is negative if the path is too long."""
    contacts: tuple[int, ...]
    """The figure would end in contact with these enemies."""
    targets: tuple[TargetPreview, ...] = ()
    """The figure's own target comes first, if it has one.

    Up to 50 standing enemies in range follow, nearest first. They are measured from the path's end, unless
    the figure fires before moving.
    """


class GunPreview(Value):
    crew: tuple[int, ...]
    """These figures serve the gun."""
    cost: Length = 0
    left: Length = GUN_MOVE
    """This much of the gun's move remains."""
    range: Length | None = None
    """This is the range of its canister or shell."""
    cover: Cover | None = None
    needed: int | None = None
    """This is the lowest face that hits with canister."""
    threatened: tuple[int, ...] = ()
    """Canister would hit these figures in order.

    For a shell, they are under the blast if it does not drift.
    """


class BoutPreview(Value):
    bout: Bout
    odds: tuple[Odds, ...]
    """These are the odds of "win", "tie" and "lose" for the bout's `figure`, before any thick skin."""


class Preview(Value):
    """A unit whose card it is not is measured as if it were free to move, or had rolled 1 for a charge."""

    on_turn: bool
    """This is true if the viewer is being asked for this kind of command, for this unit."""
    refusals: tuple[Objection, ...] = ()
    """These are all the faults except being out of turn: at most one for each path and each shot."""
    unit: int | None = None
    orders: Orders | None = None
    """These are the exact orders, into which a unit order expands."""
    figures: tuple[FigurePreview, ...] = ()
    """These are all the unit's standing figures, or the medic."""
    gun: GunPreview | None = None
    bouts: tuple[BoutPreview, ...] = ()
    odds: tuple[Odds, ...] = ()
    """The outcomes depend on the command.

    Canister has "explosion", and then "hits 0" upward. A shell has "dud", "direct" and "miss". A declaration
    has "free", "halted", "honey" and "rage". A treatment has "revived".
    """
    placement: Place | None = None
    """A deployment would put the figures here, even if that is illegal. It is None if there is no room."""

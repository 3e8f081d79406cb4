"""Weapons, profiles and those that are built in (W12, W15, W20, W38)."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from gnome_core.games.wars.table.geometry import INCH
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.kit import since
from gnome_core.values import Value, Word

Name = Annotated[str, Meta(min_length=1, max_length=32)]
Needs = Annotated[int, Meta(ge=2, le=6)]
DiceCount = Annotated[int, Meta(ge=1, le=10)]
MeleeDie = Annotated[int, Meta(ge=2, le=20)]
MeleeBonus = Annotated[int, Meta(ge=-10, le=10)]
Limit = Annotated[int, Meta(ge=1, le=100)]
Cost = Annotated[int, Meta(ge=0, le=1000)]
DieFace = Annotated[int, Meta(ge=1, le=20)]
MAX_SPREAD = 12 * INCH

GNOME_RADIUS = INCH // 2
BEAR_RADIUS = GUN_RADIUS = INCH
REVIVAL_DIE, REVIVED = 8, 5


class Band(Value):
    """From the end of the band before it up to `to`, a die hits on `needs` or more (W12)."""

    to: Annotated[int, Meta(ge=1, le=200 * INCH)]
    needs: Needs


class Weapon(Value):
    name: Name
    bands: Annotated[tuple[Band, ...], Meta(min_length=1, max_length=8)]
    """The shortest band comes first."""
    dice: DiceCount = 1
    thrown: bool = False
    """A thrown weapon works like a Fabergé egg (W15). Of its bands, only the last one's range counts."""
    spread: Annotated[int, Meta(ge=1, le=MAX_SPREAD), since(2)] | UnsetType = UNSET
    """The hits are shared between the target and those of its unit within this distance of it (W62)."""
    blast: Annotated[int, Meta(ge=1, le=MAX_SPREAD), since(2)] | UnsetType = UNSET
    """A thrown weapon that hits makes a blast of this diameter (W63)."""

    @property
    def reach(self) -> int:
        return self.bands[-1].to


class Role(Word):
    """An officer steadies morale and leads (W8, W11). A medic makes the priest's rounds (W24)."""

    TROOPER = "trooper"
    OFFICER = "officer"
    MEDIC = "medic"


class Profile(Value):
    """A kind of figure."""

    name: Name
    weapon: Name | None = None
    melee_die: MeleeDie = 6
    """This is the die's number of sides."""
    melee_bonus: MeleeBonus = 0
    role: Role = Role.TROOPER
    move: Annotated[int, Meta(ge=0, le=36 * INCH)] = 12 * INCH
    bear: bool = False
    """A bear has a 2in base, and follows W31 to W37."""
    needs_officer: bool = False
    """If this is true, the figure may not approach the enemy unless its unit has an officer (W11)."""
    close_order: bool = False
    """If this is true, the figure can stand in close order (W22, W23)."""
    limit: Limit | None = None
    """One unit may have at most this many figures of the profile."""
    cost: Annotated[Cost, since(2)] | UnsetType = UNSET
    """Each figure counts this much against a budget (W52)."""
    cover: Annotated[Cover, since(2)] | UnsetType = UNSET
    """The figure has at least this cover wherever it stands (W57)."""
    save: Annotated[Needs, since(2)] | UnsetType = UNSET
    """A d6 that shows this or more cancels a hit, a lost bout or a blast (W58)."""
    morale: Annotated[Needs, since(2)] | UnsetType = UNSET
    """A morale check needs this in place of 4 (W59)."""
    needs_in_play: Annotated[Name, since(2)] | UnsetType = UNSET
    """The figure neither advances nor attacks unless its side has a figure of this profile standing (W60)."""
    mounted: Annotated[bool, since(2)] | UnsetType = UNSET
    """Cavalry has a 2in base and can charge, with none of a bear's tempers or thick skin (W61)."""
    charge_die: Annotated[MeleeDie, since(2)] | UnsetType = UNSET
    """A charge adds a die with this many sides in place of the d8 (W61)."""
    heal_die: Annotated[MeleeDie, since(2)] | UnsetType = UNSET
    """A medic rolls a die with this many sides in place of the d8 (W64)."""
    heal_needs: Annotated[DieFace, since(2)] | UnsetType = UNSET
    """A medic's roll needs this in place of 5 (W64)."""

    @property
    def rides(self) -> bool:
        """This is true of bears and of other cavalry."""
        return self.bear or self.mounted is True

    @property
    def radius(self) -> int:
        return BEAR_RADIUS if self.rides else GNOME_RADIUS


def revival(profile: Profile) -> tuple[int, int]:
    """Returns the sides of a medic's die, and the lowest face that revives (W25, W64)."""
    return profile.heal_die or REVIVAL_DIE, profile.heal_needs or REVIVED


class Roster(Value):
    """A kind of unit, which exists only in scenario files."""

    name: str
    figures: tuple[str, ...]
    gun: bool = False


def _bands(*rows: tuple[int, int]) -> tuple[Band, ...]:
    return tuple(Band(reach * INCH, needs) for reach, needs in rows)


def _russian(
    name: str, weapon: str | None, die: int, role: Role = Role.TROOPER, limit: int | None = None
) -> Profile:
    return Profile(name, weapon, die, role=role, needs_officer=True, close_order=True, limit=limit)


CANISTER = Weapon("canister", _bands((12, 3), (24, 4)), dice=4)
"""Canister rolls these dice for each crewman (W27)."""

WEAPONS = (
    Weapon("rifle", _bands((12, 3), (24, 4), (36, 5))),
    Weapon("pistol", _bands((6, 3), (12, 4)), dice=2),
    Weapon("carbine", _bands((6, 3), (12, 4), (24, 5))),
    Weapon("egg", _bands((8, 3)), thrown=True),
)

PROFILES = (
    _russian("officer", "pistol", 8, Role.OFFICER),
    _russian("priest", None, 6, Role.MEDIC),
    _russian("rifleman", "rifle", 6),
    _russian("sickle-and-hammer", None, 8),
    _russian("grenadier", "egg", 6, limit=2),
    Profile("artilleryman"),
    Profile("bear-officer", "carbine", 10, 3, Role.OFFICER, bear=True),
    Profile("bear-musician", "carbine", 10, 2, bear=True),
    Profile("bear-rider", "carbine", 10, 2, bear=True, limit=4),
    Profile("regular-officer", "pistol", 8, role=Role.OFFICER),
    Profile("medic", role=Role.MEDIC),
    Profile("regular", "rifle"),
)

_COSTS = {
    "officer": 20,
    "priest": 15,
    "rifleman": 10,
    "sickle-and-hammer": 5,
    "grenadier": 10,
    "artilleryman": 5,
    "bear-officer": 25,
    "bear-musician": 20,
    "bear-rider": 20,
    "regular-officer": 20,
    "medic": 15,
    "regular": 10,
}
PRICED_PROFILES = tuple(replace(each, cost=_COSTS[each.name]) for each in PROFILES)
"""From revision 2, the built-in profiles have costs, which are ours (W52)."""
GUN_COST = 45

ROSTERS = (
    Roster(
        "russian-infantry",
        (*["rifleman"] * 6, "officer", *["sickle-and-hammer"] * 2, *["grenadier"] * 2, "priest"),
    ),
    Roster("bear-cavalry", ("bear-officer", "bear-musician", *["bear-rider"] * 4)),
    Roster("howitzer", ("artilleryman",) * 3, gun=True),
    Roster("regulars", (*["regular"] * 10, "regular-officer", "medic")),
)

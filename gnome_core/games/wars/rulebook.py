"""The rulebook: the source of the rule texts that clients show, and of docs/rules/wars.md."""

RULEBOOK = """\
# Gnome Wars with the Russian variant (`wars`)

A miniatures skirmish for two seats, fought figure by figure on a table with no grid. The Russian army list is
Mike Lung's, published in 2020 on the blog The World of Georic for Gnome Wars, whose figures are made by
Brigade Games. That list is all we had: we have not seen the core book, so the game around the list is rebuilt,
and much of it is our own. This version is unofficial, and will not play exactly like the published game.

Each rule is marked **P** (printed in the army list), **C** (a publicly known fact about the core game), **R**
(our ruling on an unclear passage) or **H** (a house rule of ours, where we had nothing to go on). Tables and
armies are set by a [scenario](../scenarios.md).

## The table

- **W1 H** Every length is a whole number of hundredths of an inch, though people read and write inches. A
  computed point is rounded to the nearest hundredth, halves upward, and sines come from a fixed table in
  ten-thousandths. "Within" includes the limit. "Nearest" is by centres, and the lowest id settles a tie. A
  table is from 24in by 24in to 144in by 72in.
- **W2 H** A gnome's base is a circle 1in across, and a bear's 2in. Guns stand on 2in bases too, without counting
  as figures. Distance between bases runs from edge to edge and is compared exactly. A path is at most 8 straight
  legs, traced by the centre, each measured to the next hundredth up.
- **W3 H** All terrain is made of straight barriers, and a building is a loop of walls, doors and windows. A
  path, or a line of fire from centre to centre, crosses any barrier that it so much as touches. Figures never
  block a line of fire. That bears cross light cover for nothing is printed.

  | barrier | sight | cover | on foot | bear | gun |
  |---|---|---|---|---|---|
  | fence, shrub, ditch | clear | light | costs 2in | free | no |
  | stone wall | clear | hard | costs 4in | no | no |
  | building wall | blocked | | no | no | no |
  | window | clear | hard | no | no | no |
  | door | clear | hard | free | no | no |
- **W4 H** A shooter whose base is within 1in of a barrier ignores its cover, unless the target's base is within
  1in of it too. Of several kinds of cover, only the best applies.
- **W5 H** A base never leaves the table. It can pass through friends and the fallen but nobody else, and cannot
  stop overlapping a standing figure or a gun. A leg cannot end on a barrier. Where several barriers are
  crossed at the same point, only the dearest is paid for.
- **W6 C/H** Figures are standing, down or dead. Hits put them down, and blasts kill them. Any that are still
  down when the medic phase ends are dead.

## A turn

- **W7 C/R** Every unit has a card, and each turn the cards come up in random order. A unit with nobody standing
  is passed over. On its card a unit checks morale, then moves and fires, then fights. The medic phase follows
  the last card.
- **W8 H** A unit checks morale when at most half of its starting figures stand and none is locked in melee. It
  needs 4 on a d6, or 3 if its officer stands. On a failure it spends its card on a forced move (W41) of its whole
  allowance toward its own edge, avoiding contact. Those who finish 1in or less from the edge leave the table, and
  are scored as dead without any save. A gun's crew never checks.
- **W9 P/R** A gnome on foot has 12in of movement, or 6in if it fires, taken wholly before or wholly after the
  shot. The choice is made figure by figure.
- **W10 R** Once morale, W34 and any charge roll are done, the owner gives all the unit's paths and targets at
  once. Early shots are resolved, then all moves, then late shots, and melees are worked out after each of the
  three. A late shot is lost if its shooter or target is by then locked or not standing. All of a figure's
  dice go at one target, and spare hits are wasted.
- **W11 P/R** While its unit has no standing officer, a Russian infantry figure cannot finish a move with its
  nearest standing enemy closer than before. It can still hold, fire and withdraw. This does not apply to W8
  or W24.

## Fire

- **W12 P/R** Each die is its own d6, and hits on the number below or more. There are no gaps between bands:
  the printed "13 to 24" is anything over 12in, up to 24in.

  | weapon | dice | to 6in | to 12in | to 24in | to 36in |
  |---|---|---|---|---|---|
  | rifle | 1 | 3 | 3 | 4 | 5 |
  | pistol | 2 | 3 | 4 | | |
  | carbine | 1 | 3 | 4 | 5 | |
- **W13 P/R** Light cover takes 1 off the roll, and hard cover 2. If not even a 6 would hit, the shot cannot be
  ordered.
- **W14 H** A figure that is locked in melee cannot move, fire or be aimed at.
- **W15 P/R** Throwing a Fabergé egg counts as firing. It puts down one target within 8in and has no blast. In
  the open it cannot miss; over a fence, shrub, ditch or stone wall it needs 3; through a door or window it
  needs 4. W4 decides which barriers count, and cover takes nothing off. The list gives no rules for genuine
  eggs, so there are none here.

## Melee

- **W16 P/R** Two standing opponents are in contact when they are within 2in with no building wall between. A
  path that would be in contact with an enemy at any leg's closest point to it must end in contact with it.
- **W17 P/R** A figure in contact draws in whoever stands within 3in of it, from any unit, unless a building wall
  parts them. They do not move, and draw in nobody further. Contacts that have a figure in common, even one only
  drawn in, make one melee, and everyone in a melee is locked. A melee lasts as long as its last contact, which is
  checked at W10's three stages and whenever an exchange is over.
- **W18 C/H** After a unit's orders, every melee with one of its figures in it has an exchange between those who
  have not yet fought this turn, provided that each side has some.
- **W19 P/R** The side whose move made a melee's oldest contact is its starter, and pairs the figures, however
  far apart. Everyone in the smaller party has one foe before anyone has two, nobody has more than two, and
  as many fight as possible.
- **W20 P** In melee an officer or a sickle-and-hammer rolls a d8; a rifleman, grenadier, priest or artilleryman
  a d6; a bear rider or musician d10 + 2; and a bear officer d10 + 3. Charging gives no bonus.
- **W21 H** Both roll, the lower total goes down, and a tie does nothing. A pair uses its better total. If the
  pair loses, the one who rolled lower goes down, or the higher id if they rolled alike.
- **W22 P/R** For the Motherland: Russian infantry in close order add 1 in a melee that the other side started.
  Close order takes two standing comrades from the figure's unit, each within 1in of it and 45° to 135° apart as
  seen from its centre, with none of the three having moved this turn. So two ranks qualify, square or staggered,
  and one rank does not.
- **W23 P/R** A unit skips its morale check if every standing figure but the priest is in close order and it did
  not move on its previous card. A priest who is left alone checks. On its first card there is no earlier move to
  count against it.

## The priest

- **W24 P/R** In the medic phase the priests who begin it standing and unlocked act in the order of the turn's
  cards. Each has 18in to spend on walking and on treatments, which cost 3in each. He walks only to reach a
  patient, keeping out of contact, and must get to half an inch or less from it, on the same side of any building
  wall. The patient can be any fallen gnome on foot of his side.
- **W25 P/R** A treatment rolls a d8. On 5 or more the patient stands where it fell, and otherwise it dies. By a
  house rule, a patient needs room to rise: clear of other bases, and out of contact.

## The borscht howitzer

- **W26 P/H** Of a gun's one to three crew, those count as serving who begin their card on their feet, free of
  melee and no more than 1in away. One is enough to haul it 6in or else to fire it. Sight and range to the target
  are taken from the gun. The crew move like any gnomes on foot, unless the gun fires. A gun cannot be aimed at,
  and does not fight.
- **W27 P/R** Canister is fired at one unit within 24in, and the owner picks how many crew take part, at four d6
  apiece. A die hits on 3 up to 12in and on 4 beyond, taking range and cover from the unit's nearest figure that
  can be aimed at. The hits go one to a figure among those that can be aimed at, from the nearest out to 24in.
- **W28 P/R** The natural 1s of a canister shot are rolled once more and added up. If they make 12 or more, the
  soup explodes: the gun is destroyed, the shot scores nothing, and a blast is centred on the gun. Walls give
  no save from it, and the serving crew are always caught.
- **W29 P/R** A shell is fired at a point more than 24in away, on one d6. A 1 or 2 is a dud. A direct hit needs 5
  up to 48in and 6 beyond, and drifts d6 − 1 inches. Anything else drifts 2d6 inches. The direction is one of
  360 whole degrees, and the shell can land off the table. The printed table has nothing for over 24in and
  under 36in: we treat that like 36in, unless `howitzer_dead_zone` forbids firing there.
- **W30 P/C/R** Any figure whose centre lies under a blast's 3in circle dies, whichever its side and even if it
  was down already. One that is screened from the middle of the blast by hard cover or a building wall survives on
  a 4 or more.

## Bear cavalry

- **W31 P/R** Bears have 12in of movement whether or not they fire, which they do before or after it. A bear
  that moves at all that turn fires at a further −1.
- **W32 P/R** The owner picks the enemy unit to charge before rolling one d8, which is added in inches to every
  bear's 12in. Nobody fires. A bear that moves must end closer to the target's nearest standing figure. A charge
  is the only way for bears to make contact on purpose.
- **W33 P/R** Where a bear crosses a fence or shrub it leaves a gap for the rest of the battle: a crossing within
  half an inch of that point does not count. The list says the same of ditches, and we do not follow it there.
- **W34 P/R** After morale, a bear unit with nobody locked goes down this list until something takes hold, with
  one d6 for the whole unit at each step. Before any of these dice, the owner of unbound bears says whether they
  mean to hold, move or charge.
  1. If honey or rage still binds it from an earlier turn, it carries on.
  2. If there is honey on the table, a 1 binds it by honey.
  3. If it was aimed at, or under a shell's blast, since its last card, a 1 stops it moving and a 6 binds it by
     rage. On anything else it is free, and skips step 4. The list rolls both tables, and we let them share their 1.
  4. If a move or charge was declared, the bears may be grumpy: a 1 stops them moving.

  Bears that cannot move can still fire, and bound bears never do. A unit with someone locked makes none of
  these rolls, and its other bears hold or fire.
- **W35 P/R** Enraged bears hunt the unit that last shot at them before the roll. Card after card, each is driven
  18in (W41) at whichever of its standing figures is nearest. The rage is over when a bear is locked, when that
  unit has nobody standing, or when no bear can move.
- **W36 P/R** Card after card, each bear that is bound by honey is driven 12in (W41) at the nearest pot, meeting
  enemies as in W16. A bear stops short of overlapping a standing friend from another unit, and they fight one W21
  exchange on the spot, to which W16 to W19 do not apply. By a house rule, a pot is eaten when such a move leaves
  a bear 1in or less from it. The unit is freed by eating, by the last honey going, or when no bear can move or
  fight.
- **W37 P/R** Thick skin cancels a hit, lost exchange or blast on a bear on 1 to 3 of a d6, with a die for each.
  The list calls it a d3, but gives six results.

## Armies and victory

- **W38 H** Weapons, profiles, units and scenarios are data, which anyone can write. The built-in units are
  Russian infantry (an officer with a pistol, a priest, and ten who are riflemen, sickle-and-hammers without
  guns, or at most two grenadiers), bear cavalry (an officer, a musician and up to four riders, all with
  carbines), the howitzer, and regulars. Regulars are a plain opponent of our own, with an officer, a medic who
  acts like the priest, and none of W11, W22 and W23. They stand for no published nation.
- **W39 C/H** A scenario gives the table, its barriers, honey and objectives, each side's edge, the turn limit,
  and the units, placed legally (W5) and out of contact. When a turn's treatments are over, a side that has no
  figure on its feet is beaten, or it is a draw if neither has. Failing that, the higher score at the turn limit
  wins, and equal scores draw. A dead enemy gnome scores 1, and a bear or gun 3. An objective scores 5 for a side
  that has a standing figure within 3in of it while the enemy has none.
- **W40 H** The defaults for a seat that does not answer are to hold without firing, to pair in id order and then
  double up in id order, and to treat nobody. Resigning or forfeiting loses at once.
- **W41 H** Forced moves are made by the engine, one figure at a time, starting with the one nearest its goal.
  Each goes straight at its goal, never beyond it, by the longest multiple of a quarter inch that is legal.
  Staying put always is.

## Finer points

- **W42 R** The deck is never laid out in order: each card is picked by lot from those left, which gives the same
  chances as a shuffle. So nothing in this game is secret but the dice to come.
- **W43 R** Only a standing enemy can be aimed at. Shots are resolved in the order given, and one whose target has
  already fallen is lost, be it early or late. A lost shot does not count as aiming at bears.
- **W44 R** Orders are judged against the table as it stands when they are given, with the unit's own figures at
  the ends of their paths. A leg must go somewhere, and a path touches at most 40 barriers. A base can pass
  through a gun of its own side, but not an enemy's. W11 and W32 compare distances between centres.
- **W45 R** Nobody is asked about a unit whose figures are all locked, an exchange of two or three figures, or a
  priest with no fallen friend within a straight walk.
- **W46 R** Close order is judged as an exchange begins, before anyone falls. The lower roller of a pair is the one
  with the lower total. A brawl over honey gives no bonus, and is not a figure's fight for the turn.
- **W47 R** A shell is aimed at a point on the table. When a gun fires, its crew do nothing else. A canister hit
  that thick skin cancels leaves that bear the nearest for the next hit. A blast harms no gun, and a destroyed
  gun is taken away.
- **W48 H** A unit order stands for exact orders, which the engine works out and logs. Each figure goes round what
  it cannot cross, and as far as the rules allow, which may be nowhere. Only an assault or a charge makes contact,
  and medics stay out of it. Shots are spread over the target unit, each before or after the move, whichever is
  easier. In a large target, a shooter tries only the 12 figures nearest to it and the 12 least fired at. Cover is
  sought within 12in of the unit's centre.
- **W49 R** Bears choose their honey before any of them moves, and eat when all have. Bears that honey does not
  bind leave it alone. No brawl is fought through a building wall. A rage against a unit with nobody standing ends
  at once, and the card is spent. A friendly shell provokes bears like any other. Bears that are bound by honey
  and locked do nothing but fight.
- **W50 R** In W25, only standing figures and guns are in the way. Those whom a priest revives are drawn into a
  melee, if at all, when the medic phase ends.

## Notation

Points are `X,Y` in inches from the south-west corner. Figures, units and objectives count from 0. Letter case,
commas and extra spaces do not matter, and `at`, `and`, `with` and `crew` can be left out.

| prompt | command | meaning |
|---|---|---|
| `orders` | `hold` | nobody moves or fires |
| | `orders 3 to 12,8 14.5,9; 4 fire 20 to 9,6; 5 to 11,6 then fire 21` | exact paths and targets: 4 fires early, 5 late, and the rest hold |
| | `orders gun to 8,9; 15 to 8,7` | a gun's path |
| | `fire at unit 3` | stand and fire |
| | `advance to 18,12`, `advance to objective 1`, `advance to unit 3` | go there in ranks, short of contact |
| | `take cover`, `withdraw`, `form up` | line the nearest cover, fall back, or form two ranks |
| | `advance … and fire at unit 3` | move and fire; also with `take cover` and `withdraw` |
| | `assault unit 3`, `charge unit 3` | make contact, on foot or in the charge that was declared |
| | `canister at unit 3 with 2 crew`, `shell 40,22` | fire the gun |
| `declare` | `declare hold`, `declare move`, `declare charge unit 3` | W34 |
| `pair` | `pair 3 v 20; 21 v 4 5` | each bout is one figure against one or two |
| `treat` | `treat 7`, `treat 7 via 10,4 12,6`, `done` | without a path, one is found |

`choices` is a menu of unit orders against the nearest few units and objectives, and any other legal command is
accepted too. A preview measures a whole or partial command on anyone's turn: put `unit 2:` in front for a unit
whose card it is not. An outcome's reason is `turn limit`, `wiped out` or `conceded`.

## Chance

Every label begins `turn/T/`, with turns counted from 1. Dice are drawn in the order in which events show them.

| label | draws | roll purposes |
|---|---|---|
| `card/K` | For the turn's Kth card, from 1: `below(n)` picks among the n undrawn units with someone standing, in rising order | |
| `unit/U/morale` | One d6 | `morale` |
| `unit/U/temper` | A d6 for each step of W34, then the d8 of a charge | `honey`, `shot_at`, `grumpy`, `charge` |
| `unit/U/fire` | Each shot's dice and then its saves. A blast's saves go by figure id, wall before hide | `shot`, `egg`, `canister`, `soup`, `shell`, `drift`, `spinner`, `shelter`, `thick_skin` |
| `unit/U/brawl` | The bear's die, the friend's, and any save | `melee`, `thick_skin` |
| `melee/F` | One exchange, where F is the lowest id that fights: each bout's dice and then its save | `melee`, `thick_skin` |
| `treat/F` | One d8 for patient F | `treatment` |

The spinner is a d360, less 1, in degrees anticlockwise from east. A `thick_skin` roll's `needed` is what the hit
needs to get through.
"""

"""The rulebook: the source of the rule texts that clients show, and of docs/rules/awakens.md."""

RULEBOOK = """\
# The Gnome Awakens (`awakens`)

Two to four players join forces. Monsters come out of the parking lots in search of a picnic, and
the seats use animals, traps and illusions to keep them from stumbling on Gnomoha, the gnomes' hidden town.
The game is by shooti, on itch.io. Its published text describes neither the components nor how the game ends.
This version is unofficial. If you own the printed game, [enter its components](#your-own-components).

Each rule is marked **P** (printed in that text), **R** (our ruling on an unclear passage) or **H** (a house
rule of ours, where the text gives nothing). A name in `code` is an [option](#options).

## The components

- **A1 R/H** Gnomoha lies at the centre of `rings` circles, counted outwards from ring 1. Ten spokes, 0 to 9,
  cross them, and every crossing is a spot. A road runs from each spot to its neighbours on the ring (0 and 9
  are neighbours) and on the spoke, and from each spot of ring 1 to Gnomoha.
- **A2 P/H** A move is rolled with two dice. The step die is a d4. The faces of the other, `arrow_die`, are
  ours: in twice, out twice, clockwise (to the next higher spoke) and anticlockwise. Any replacement must
  have a face that goes round the ring.
- **A3 H** `colour_die` has one face each for blue, green and pink, and one for each pair of them.
- **A4 H** `deck` holds 60 cards:

  | colour | cards | copies |
  |---|---|---|
  | yellow | `out-1`, `out-2`, `out-3` | 4 of each |
  | yellow | `clockwise-1`, `-2`, `-3`, `anticlockwise-1`, `-2`, `-3` | 3 of each |
  | blue | `trap-2`, `trap-3`, `trap-4` | 4, 4, 2 |
  | green | `wall-1`, `wall-2`, `wall-3` | 4, 5, 3 |
  | pink | `picnic` | 8 |

- **A5 H** Nothing is secret except the order of the deck: hands lie face up. A seat that must draw from an
  empty deck first shuffles the discards to make a new one. With no discards either, it goes without.

## Set-up

- **A6 P/R** It is round 1. There are two parking lots for each seat, numbered from 1. For each in turn, a
  d10 marked 0 to 9 gives its spoke on the outermost ring. Several may land on one spot.
- **A7 P/R** Lots 1 to 4 each give a picnic. It starts on ring 1, on the spoke opposite its lot, and makes
  three rolled moves. It ignores other pieces on the way, and halts at the outer edge or on ring 1 if it
  would go further. While it then stands on a lot or another picnic, it makes one more move. If 100 extra
  moves do not free it, it goes to the free spot with the lowest ring and, of those, the lowest spoke.
- **A8 P/R** One monster spawns for each seat, and one more. The spawn die, a d4, d6 or d8 for 2, 3 or 4
  seats, gives each one's lot. They are numbered in order of arrival, and never get in each other's way.
- **A9 P** Every seat is dealt three cards.

## The player phase

- **A10 P/R** Every seat has one turn, going up from the starter, who is the seat holding the most different
  colours. Among equals, it is the first that you reach going up from the seat after the previous starter,
  or from seat 0 in round 1.
- **A11 P** On your turn you may first swap one card for the top of the deck. Then you roll the colour die,
  play any number of cards, and refill your hand to three.
- **A12 P/R** You can play a blue, green or pink card only if the die shows its colour. Yellow needs no roll,
  but it too has to wait for your turn. Played cards go to the discards.
- **A13 P/R** A yellow card is an animal. It chases one monster that is not trapped in the direction shown,
  for as many steps as you choose from 1 to the card's number. The move follows A18, picnics and traps
  included. You may not choose a monster whose first step is barred, or a move that would end in Gnomoha.
- **A14 P/R** A blue card arms a trap on an empty spot, with the card's number as its counter. A spot is
  empty when it has no monster, lot, picnic or trap. Gnomoha never is.
- **A15 P/R** A green card raises an illusion wall across any road that lacks one, with the card's number as
  its counter. Nothing passes in either direction.
- **A16 P** A pink card lays a temporary picnic, whose counter is 1, on an empty spot. Monsters treat it as
  they do the others.

## The monster phase

- **A17 P/R** The order is settled before anyone moves: by spoke from 0 to 9, on a spoke from the outside
  inwards, and on a spot by number. In that order, every monster that is not trapped rolls a move and makes it.
- **A18 P/R** A monster goes step by step until its steps are spent or one of these happens:
  - The road ahead has a wall (P), or it is at the outer edge and heading out (R). It stays where it is.
  - It steps onto a picnic (R). It is content and leaves the game, and the picnic remains. With
    `exact_picnics`, only a picnic on the spot where the move ends counts.
  - It steps onto an armed trap (P/R). The trap springs, and holds it there for as long as the trap lasts.
    Other monsters ignore a sprung trap.
  - It steps into Gnomoha (R). That is a breach, and the monster leaves the board.
- **A19 P** After the moves, monsters spawn as in A8, the next round is counted, and the counters go down.
- **A20 P/R** Each wall, temporary picnic and sprung trap loses 1 from its counter, even if it is new this
  round, and is removed at 0. An armed trap keeps its counter.

## The end

- **A21 H** The moment there have been `breaches` breaches, everyone loses. If the monsters finish moving in
  round `rounds` before that, everyone wins.
- **A22 H** All seats get one score: 10 for every round in which the monsters finished moving without the
  game being lost, and 1 for every monster made content, up to the very end.
- **A23 H** `difficulty` sets three options, each unless you set it yourself:

  | | `breaches` | `rounds` | `arrow_die` |
  |---|---|---|---|
  | easy | 2 | 2 × seats + 4 | as in A2 |
  | normal | 1 | 2 × seats + 4 | as in A2 |
  | hard | 1 | 2 × seats + 6 | in four times, clockwise, anticlockwise |

## When a seat does not answer

- **A24 H** The defaults are to keep the hand and to end the turn. Whoever resigns or forfeits has
  them played for the rest of the match.
- **A25 H** Such a seat still counts for A10, and wins, loses and scores with the others. Every seat has
  rank 1, and the winners are all of them or none.

## Options

| option | default | allowed |
|---|---|---|
| `difficulty` | normal | easy, normal, hard |
| `rounds` | see A23 | 1 to 50 |
| `breaches` | see A23 | 1 to 100 |
| `exact_picnics` | false | |
| `rings` | 4 | 2 to 12 |
| `arrow_die` | see A23 | 1 to 20 faces: in, out, clockwise, anticlockwise |
| `colour_die` | see A3 | 1 to 20 faces, such as "blue", "blue + green" or "blank" |
| `deck` | see A4 | 1 to 500 cards, in lines of `colour`, `number` (1 to 9), `direction` (yellow only) and `count` |

### Your own components

The built-in scenario `standard` is a commented TOML file that spells out the defaults. Print it with
`gnomes scenario show standard`, edit a copy, and pass that with `--scenario FILE`. A file needs only what
differs:

```toml
rings = 5
arrow_die = ["in", "in", "in", "out", "clockwise", "anticlockwise"]
colour_die = ["blue", "green", "pink", "blue + green + pink", "blank"]
deck = [
    { colour = "yellow", direction = "out", number = 2, count = 20 },
    { colour = "blue", number = 3, count = 10 },
    { colour = "green", number = 2, count = 10 },
    { colour = "pink", count = 5 },
]
```

## Notation

A spot is its ring's letter, `a` for ring 1, and its spoke: `b7`. The centre is `gnomoha`. Monster 5 is `m5`.

| prompt | command | meaning |
|---|---|---|
| `discard` | `keep` | Keep the hand, and roll the colour die |
| | `discard trap-3` | Swap that card, and roll the colour die |
| `play` | `play out-3 m5 2` | Chase monster 5 two steps outwards |
| | `play trap-3 b7` | Arm a trap |
| | `play wall-2 a7 gnomoha` | Wall the road between two spots, named in either order |
| | `play picnic b7` | Lay a temporary picnic |
| | `end` | End the turn |

The word `play` may be left out, and a hyphen may be a space. Letter case, commas and extra spaces do not
matter. The outcome's reason is `survived` or `breached`.

## Chance

| label | draws | purpose of the roll |
|---|---|---|
| `lots` | `die(10)` for each lot. Its spoke is the face minus 1 | `lots` |
| `picnic/L` | For each move of lot L's picnic: the arrow die, then `die(4)` | `arrow`, `steps` |
| `round/R/spawn` | The spawn die for each monster. R is 0 in the set-up, and otherwise the round that is ending | `spawn` |
| `deck/1` | One shuffle of the cards in the order of `deck`. The result is top first: seat 0 gets three, then seat 1, and so on | |
| `deck/N` | The Nth shuffle, of the discards, starting from the order in which they were discarded | |
| `round/R/seat/S/colours` | The colour die | `colours` |
| `round/R/monster/M` | The arrow die, then `die(4)` | `arrow`, `steps` |

The arrow die and the colour die are `die(n)` for their n faces, counted from 1 in the order of the option.
In two matches on one seed, the set-up, the first deck and the spawns are the same however the seats play,
and so are each seat's colours and each monster's rolls in any round.
"""

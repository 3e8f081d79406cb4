"""The rulebook: the source of the rule texts that clients show, and of docs/rules/sweet.md."""

RULEBOOK = """\
# Gnome sweet Gnome (`sweet`)

Three or four players lay combinations from hidden hands, and may spend a card to block a rival's.
It is a print-and-play game whose published text names no author. This version is unofficial.

Each rule is marked **P** (printed in that text), **R** (our ruling on an unclear passage) or **H** (a house
rule of ours, where the text gives nothing). A name in `code` is an [option](#options).

## Cards and set-up

- **S1 P** There are 80 cards: five copies of every pairing of an element (light, fire, sea, forest) with a
  kind (bow-dagger, bow-shield, sword-shield, sword-dagger). Copies cannot be told apart. Cards sort by
  element and then by kind, in the order just given.
- **S2 P/R** Two kinds are opposite when they have no item in common: bow-dagger and sword-shield, or
  bow-shield and sword-dagger.
- **S3 P** A deal begins with a shuffle of all the cards. Every seat gets five, and one more is turned up as
  the first discard.
- **S4 P/R** From the deal's starter onwards, each seat looks at its hand and claims an element that is still
  free. For this deal, cards of that element are its jokers.
- **S5 P/R** `first_seat` starts the first deal, standing in for the youngest player. After that, whoever
  scored least in the previous deal starts, and lots settle a tie. Turns pass to the next higher seat.
- **S6 R** Only the hands and the order of the draw pile are secret. Everyone may see all the discards in
  order, the size of each hand and of the draw pile, the picks, the laid combinations and the scores.

## A turn

- **S7 P/R** A turn opens with one, and only one, of S8, S9 and S10.
- **S8 P/R** Draw two cards, or the last card if there is only one.
- **S9 P/R** Take the top discard, and pay with two cards that you already held, discarded in the order you
  choose.
- **S10 P/R** Take the top four discards, and pay with two of your jokers that you already held, discarded in
  the order you choose. The pile must hold at least four.
- **S11 H** Once `stall_turns` turns running have gone by without a draw, the next seat has to draw. A draw
  or a new deal resets the count. This is what makes every deal end.
- **S12 P/R** If you hold more than seven cards after opening, the surplus is picked from your hand at random.
  All of it goes to the other seat with the smallest hand, even a partner, and only the two of you see it.
  If several seats tie for smallest, it is discarded in the order picked. The receiver is not held to seven
  until its own turn.
- **S13 P/R** You may then lay combinations one after another, and you end the turn when you wish. Nothing is
  drawn or discarded at its end.

## Combinations

A combination is three cards and a declared type. Where the cards fit two types, their owner chooses.

- **S14 P/R** `joker`: three of your own element. They can be declared as nothing else.
- **S15 P/R** `double`: three equal cards that are not your jokers. They can be declared as nothing else.
- **S16 P/R** `element`: any other three of one element.
- **S17 P/R** `gnome`: any other three of one kind. A joker among them counts as a plain card, so S24 does not
  apply.
- **S18 P/R** `wild-element`: two of an element other than yours, with a joker as the wild card.
- **S19 P/R** `wild-gnome`: two of one kind, not both jokers, with a joker of a different kind as the wild card.
- **S20 H** The published score table has been lost, so `points` is ours: double 5, joker 3, element 2,
  gnome 2, either wild type 1, and 3 for closing. Cards in hand score nothing.

## Blocks

- **S21 P/R** When a combination is laid, the other seats, partners too, are asked in turn order whether they
  block it. A seat is asked even if it cannot block, so that the wait gives nothing away. The asking stops
  at the first block, and a block is final.
- **S22 P/R** A card of the opposite kind blocks a gnome, wild-gnome or double. What is printed on the wild
  card plays no part, although the text could be read to include it.
- **S23 R** A card of the same element blocks an element, wild-element or double. The text repeats "gnome
  combination" at this point, which we take for a slip, since such a combination has no one element.
- **S24 P/R** One of the blocker's own jokers blocks either wild type or a joker combination. Nothing else
  blocks a joker combination.
- **S25 P/R** The blocked seat may keep one of its three cards. The others are discarded in the order of S1,
  and the blocking card goes on top. The blocker gets no replacement, and the turn continues.
- **S26 R** A combination that nobody blocks lies face up in front of its owner for the rest of the deal.

## The end

- **S27 P/R** A seat closes, and the deal stops there, the moment it has four or more standing combinations
  that include one counting as gnome (gnome, wild-gnome, double) and another counting as element (element,
  wild-element, double). It has no say in this.
- **S28 P/H** If nobody closes, the turn that draws the last card is the last, and is played out in full. The
  text stops at the draw itself: `last_draw_ends_at_once` does that, leaving out S12 and S13.
- **S29 P/R** After `deals` deals, the highest total wins. Seats that tie for it all win.
- **S30 P/R** With `teams`, which needs four seats, seats 0 and 2 add their totals together against those of
  seats 1 and 3. All other rules stay as they are.

## When a seat does not answer

- **S31 H** The defaults are to pick the first free element, draw, end the turn, not block, and keep nothing.
  Whoever resigns or forfeits has them played for the rest of the match and comes last, and their team loses.
  If several do, they share last place.
- **S32 H** Partners always share a rank. If every seat or team has resigned or forfeited, all share one rank
  and nobody wins.

## Options

| option | default | allowed |
|---|---|---|
| `deals` | 3 | 1 to 100 |
| `first_seat` | 0 | any seat |
| `teams` | false | true needs four seats |
| `stall_turns` | twice the seats | 0 to 100 |
| `last_draw_ends_at_once` | false | |
| `points.joker`, `.double`, `.element`, `.gnome`, `.wild_element`, `.wild_gnome`, `.closing` | see S20 | 0 to 1,000 |

## Notation

| prompt | commands |
|---|---|
| `pick` | `pick fire` |
| `open` | `draw`, `take one CARD CARD`, `take four JOKER JOKER` (the second card named ends on top) |
| `lay` | `lay TYPE CARD CARD CARD`, `end` |
| `block` | `block CARD`, `pass` |
| `keep` | `keep CARD`, `keep nothing` |

A card is written `fire-bow-dagger`. Each part may be shortened while it stays unambiguous: `fi-b-d`. Letter
case, commas and extra spaces do not matter.

## Chance

| label | draws |
|---|---|
| `deal/D` | One shuffle of the 80 cards, starting from the order of S1. Seat 0 gets the first five, seat 1 the next five, and so on. The next card is turned up, and the rest are the draw pile, top first |
| `deal/D/starter` | Only on a tie in S5: `below(n)` picks among the n tied seats, in rising order |
| `deal/D/turn/T/excess` | For each surplus card in S12: `below(n)` picks among the n cards still held, in the order of S1 |

Deals count from 1, and turns from 1 in each deal.
"""

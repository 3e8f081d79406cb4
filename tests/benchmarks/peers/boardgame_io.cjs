// boardgame.io has no games of its own, so it plays this one: sweet's deck, seats and hidden hands, with only
// drawing and discarding for rules. Undo is off, which spares it a copy of the state for each move.
const { CreateGameReducer, InitializeGame } = require("boardgame.io/internal");

const SEATS = 3;
const MOVES = 400;
const deck = Array.from({ length: 80 }, (_, n) => `element${n % 4}-kind${(n >> 2) % 4}`);
const game = {
  name: "cards",
  disableUndo: true,
  setup: ({ random }) => {
    const pile = random.Shuffle(deck);
    return { hands: Array.from({ length: SEATS }, () => pile.splice(0, 5)), pile, discards: [] };
  },
  moves: {
    swap: ({ G, ctx, random }, place) => {
      if (!G.pile.length) [G.pile, G.discards] = [random.Shuffle(G.discards), []];
      const hand = G.hands[ctx.currentPlayer];
      G.discards.push(hand[place]);
      hand[place] = G.pile.pop();
    },
  },
  turn: { maxMoves: 2 },
  endIf: ({ ctx }) => ctx.turn > MOVES / 2,
  playerView: ({ G, playerID }) => ({ hand: G.hands[playerID], pile: G.pile.length, discards: G.discards }),
};

const move = (playerID) => ({
  type: "MAKE_MOVE",
  payload: { type: "swap", args: [Math.floor(Math.random() * 5)], playerID },
});

/** Prints moves for each second of CPU time, once the JIT is warm. */
function reducer() {
  const reduce = CreateGameReducer({ game });
  const play = (matches) => {
    let moves = 0;
    for (let n = 0; n < matches; n++) {
      let state = InitializeGame({ game, numPlayers: SEATS });
      for (; !state.ctx.gameover; moves++) state = reduce(state, move(state.ctx.currentPlayer));
    }
    return moves;
  };
  play(25);
  const start = process.cpuUsage();
  const moves = play(25);
  const { user, system } = process.cpuUsage(start);
  console.log((moves * 1e6) / (user + system));
}

/** Prints its port. Nothing is saved. */
async function serve() {
  const { Server } = require("boardgame.io/server");
  const { app, db } = Server({ games: [game], origins: [] });
  await db.connect();
  app.server.listen(0, "127.0.0.1", () => console.log(app.server.address().port));
}

/** Prints moves a second. Bare sockets are used, since the full client runs every move again itself. */
function load(port, tables, seconds) {
  const { io } = require("socket.io-client");
  let moves = 0;
  let started = 0;
  const open = () => {
    const id = `match-${process.pid}-${started++}`;
    const sit = (seat) => {
      const socket = io(`http://127.0.0.1:${port}/cards`, { transports: ["websocket"], forceNew: true });
      const answer = ({ ctx, _stateID }) => {
        if (ctx.gameover) return socket.close(), seat === 0 && open();
        if (ctx.currentPlayer === `${seat}`) socket.emit("update", move(`${seat}`), _stateID, id, `${seat}`);
      };
      socket.on("update", (_, state) => ((moves += seat === 0), answer(state)));
      socket.once("sync", (_, { state }) => (seat > 0 && sit(seat - 1), answer(state)));
      socket.emit("sync", id, `${seat}`, undefined, SEATS);
    };
    sit(SEATS - 1);
  };
  for (let n = 0; n < tables; n++) open();
  setTimeout(() => {
    const before = moves;
    setTimeout(() => (console.log((moves - before) / seconds), process.exit()), seconds * 1000);
  }, 2000);
}

({ reducer, serve, load })[process.argv[2]](...process.argv.slice(3));

// Plays one deal against two bots, with no server. docs/embedding.md says how to build this page.

import { Client } from "gnome-rules-client";
import { local } from "gnome-rules-client/local";

const [status, table, choices, story] = document.querySelectorAll("#status, #table, #choices, #story");
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function show({ events, snapshot }) {
  table.textContent = snapshot.text;
  for (const { text } of events) story.prepend(element("li", text));
}

function ask(prompt) {
  status.textContent = "Your move";
  return new Promise((answer) => {
    for (const choice of prompt.choices) {
      choices.appendChild(element("button", choice.text)).onclick = () => {
        choices.replaceChildren();
        answer(choice);
      };
    }
  });
}

try {
  // To play on a server instead, this line becomes: new Client("http://127.0.0.1:8080")
  const client = new Client(await local("runtime/"));
  const { matchId, invites } = await client.createMatch({
    game: "sweet",
    bots: ["", "greedy", "greedy"],
    options: { game: { case: "sweet", value: { deals: 1 } } },
  });
  const seat = await client.join(matchId, invites[0], { name: "Ada" });
  const { outcome } = await seat.play(ask, { onUpdate: show, includeText: true });
  status.textContent = `Final scores: ${outcome.scores.join(", ")}`;
} catch (error) {
  status.textContent = error.message;
}

// A bot for every game, in JavaScript: it plays any of its choices.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { choices } = JSON.parse(line).snapshot.prompt;
  console.log(choices[Math.floor(Math.random() * choices.length)].text);
}

// This bot plays every game, by picking one of its choices at random.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { choices } = JSON.parse(line).snapshot.prompt;
  console.log(choices[Math.floor(Math.random() * choices.length)].text);
}

/** Formats the API's names and numbers for people to read. */

/** "WILD_GNOME" and "wildGnome" both give "wild gnome". */
export function spoken(name = ""): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
}

export function titled(name = ""): string {
  return capitalised(spoken(name));
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function ordinal(place: number): string {
  const endings: Record<string, string> = { one: "st", two: "nd", few: "rd" };
  return `${place}${endings[new Intl.PluralRules("en-GB", { type: "ordinal" }).select(place)] ?? "th"}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** Rounds to at most two decimals. */
export function brief(figure: number): number {
  return Number(figure.toFixed(2));
}

/** Keeps matches, in memory or in IndexedDB. As on a server, a write that was decided on a stale copy fails. */

/** `gnome_local/matches.py` writes this. Only the fields that the store needs are named here. */
export interface Saved {
  id: string;
  /** The number of entries. */
  seq: number;
  summary: object;
}

export interface Store {
  get(id: string): Promise<Saved | undefined>;
  summaries(): Promise<object[]>;
  /** Saves nothing, and returns false, if the stored match is no longer `previous`. */
  replace(previous: Saved | undefined, next: Saved): Promise<boolean>;
}

export class MemoryStore implements Store {
  readonly #matches = new Map<string, Saved>();

  async get(id: string) {
    return this.#matches.get(id);
  }

  async summaries() {
    return Array.from(this.#matches.values(), ({ summary }) => summary);
  }

  async replace(previous: Saved | undefined, next: Saved) {
    if (this.#matches.get(next.id) !== previous) return false;
    this.#matches.set(next.id, next);
    return true;
  }
}

/** Summaries have a table of their own, so that listing matches reads no log. */
const TABLES = ["matches", "summaries"] as const;

export class BrowserStore implements Store {
  #database: Promise<IDBDatabase> | undefined;

  constructor(private readonly name: string) {}

  async get(id: string) {
    return (await this.#transaction("readonly", (matches) => matches.get(id))).result;
  }

  async summaries() {
    return (await this.#transaction("readonly", (_, summaries) => summaries.getAll())).result;
  }

  async replace(previous: Saved | undefined, next: Saved) {
    let isCurrent = false;
    await this.#transaction("readwrite", (matches, summaries) => {
      const stored = matches.get(next.id);
      stored.onsuccess = () => {
        isCurrent = stored.result?.seq === previous?.seq;
        if (!isCurrent) return;
        matches.put(next, next.id);
        summaries.put(next.summary, next.id);
      };
    });
    return isCurrent;
  }

  /** Returns what `work` did once the transaction has been committed. */
  async #transaction<T>(
    mode: IDBTransactionMode,
    work: (matches: IDBObjectStore, summaries: IDBObjectStore) => T,
  ): Promise<T> {
    try {
      // The database is opened on first use, so that a browser that forbids storage can still check a log.
      const transaction = (await (this.#database ??= this.#open())).transaction([...TABLES], mode);
      const result = work(transaction.objectStore(TABLES[0]), transaction.objectStore(TABLES[1]));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return result;
    } catch (error) {
      this.#database = undefined;
      throw new Error(`The browser's storage is full or turned off, so nothing was changed. ${error}`);
    }
  }

  #open(): Promise<IDBDatabase> {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.name, 1);
      opening.onupgradeneeded = () => TABLES.forEach((table) => opening.result.createObjectStore(table));
      opening.onsuccess = () => {
        // An open connection would block anyone who deletes the database.
        opening.result.onversionchange = () => (opening.result.close(), (this.#database = undefined));
        resolve(opening.result);
      };
      opening.onerror = () => reject(opening.error);
    });
  }
}

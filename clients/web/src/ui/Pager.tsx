/** The heading of a list that comes in pages, with buttons to go through them. */

interface Props<Cursor> {
  title: string;
  /** The cursor of each page from the first to the one that is shown. */
  pages: Cursor[];
  /** The cursor of the next page. It is falsy on the last. */
  next: Cursor | undefined;
  onPages: (pages: Cursor[]) => void;
}

export function Pager<Cursor>({ title, pages, next, onPages }: Props<Cursor>) {
  return (
    <div class="row">
      <h2 class="grow">{title}</h2>
      {pages.length > 1 && (
        <button class="small" onClick={() => onPages(pages.slice(0, -1))}>
          Newer
        </button>
      )}
      {next ? (
        <button class="small" disabled={next === pages.at(-1)} onClick={() => onPages([...pages, next])}>
          Older
        </button>
      ) : null}
    </div>
  );
}

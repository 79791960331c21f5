/** Browsers lay out nothing much taller than this, so a longer list scrolls faster than its rows are high. */
const MAX_PIXELS = 10_000_000;
const SPARE_ROWS = 8;

/** Which rows of a long list, all of one height, are near enough to the view to be drawn. */
export class Viewport {
  top = $state(0);
  height = $state(0);

  constructor(
    readonly rowHeight: number,
    private readonly count: () => number,
  ) {}

  /** `before` and `after` are the heights that stand in for the other rows. */
  get window(): { first: number; end: number; before: number; after: number } {
    const { rowHeight, height } = this;
    const scrolled = Math.min(this.top, Math.max(0, this.laidOut - height));
    const top = scrolled * this.speed;
    const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
    const end = Math.min(this.count(), Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
    const before = Math.max(0, scrolled - (top - first * rowHeight));
    return { first, end, before, after: Math.max(0, this.laidOut - before - (end - first) * rowHeight) };
  }

  /** The least scroll that shows the row. */
  topShowing(index: number): number {
    const [start, top] = [index * this.rowHeight, this.top * this.speed];
    return Math.min(start, Math.max(top, start + this.rowHeight - this.height)) / this.speed;
  }

  private get laidOut(): number {
    return Math.min(MAX_PIXELS, this.count() * this.rowHeight);
  }

  private get speed(): number {
    const full = this.count() * this.rowHeight;
    return full > MAX_PIXELS ? (full - this.height) / (MAX_PIXELS - this.height) : 1;
  }
}

import type { Adapter } from '../lora.ts';

/** One token's keys and values, [layers, 2, keyValueHeads, headSize], and then its last hidden state. */
export type Entry = Float32Array;

interface Node {
  entry: Entry;
  /** Never earlier than a child's. */
  usedAt: number;
  children: Children;
}
type Children = Map<number, Node>;

/** A prefix tree of computed tokens for each adapter, which forgets the least recently used. */
export class PrefixCache {
  private readonly trees = new Map<Adapter, Children>();
  private size = 0;
  private clock = 0;

  constructor(readonly maxEntries: number) {}

  /** The entries of the longest known prefix of `tokens`. */
  lookUp(adapter: Adapter, tokens: readonly number[]): Entry[] {
    return this.path(adapter, tokens).map(({ entry }) => entry);
  }

  /** Up to `count` tokens that have followed the known `tokens`, by the branch that was used last. */
  continuation(adapter: Adapter, tokens: readonly number[], count: number): { token: number; entry: Entry }[] {
    const following: { token: number; entry: Entry }[] = [];
    for (let node = this.path(adapter, tokens).at(-1); node?.children.size && following.length < count;) {
      const [token, child] = [...node.children].reduce((a, b) => (b[1].usedAt > a[1].usedAt ? b : a));
      following.push({ token, entry: child.entry });
      node = child;
    }
    return following;
  }

  store(adapter: Adapter, tokens: readonly number[], entries: readonly Entry[]): void {
    let children = this.trees.get(adapter) ?? new Map<number, Node>();
    this.trees.set(adapter, children);
    this.clock++;
    entries.forEach((entry, position) => {
      if (!children.has(tokens[position])) this.size++;
      const node = children.get(tokens[position]) ?? { entry, usedAt: 0, children: new Map<number, Node>() };
      node.usedAt = this.clock;
      children.set(tokens[position], node);
      children = node.children;
    });
  }

  /** Once past its limit, drops the oldest fifth of it too, so that this walk is rare. */
  trim(): void {
    if (this.size <= this.maxEntries) return;
    const levels = [...this.trees.values()];
    const times: number[] = [];
    for (const children of levels) {
      for (const node of children.values()) {
        times.push(node.usedAt);
        levels.push(node.children);
      }
    }
    const cutoff = times.sort((a, b) => b - a)[Math.floor(this.maxEntries * 0.8)];
    for (const children of levels) {
      for (const [token, node] of children) if (node.usedAt <= cutoff) children.delete(token);
    }
    for (const [adapter, children] of this.trees) if (children.size === 0) this.trees.delete(adapter);
    this.size = times.indexOf(cutoff);
  }

  clear(): void {
    this.trees.clear();
    this.size = 0;
  }

  private path(adapter: Adapter, tokens: readonly number[]): Node[] {
    const path: Node[] = [];
    this.clock++;
    for (let node = this.trees.get(adapter)?.get(tokens[0]); node; node = node.children.get(tokens[path.length])) {
      node.usedAt = this.clock;
      path.push(node);
    }
    return path;
  }
}

import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export type SeedPart = string | number;

/** Hashes its parts to 32 bits: FNV-1a, then a finaliser so that near keys give far seeds. */
export function seedOf(...parts: SeedPart[]): number {
  const key = parts.join('\0');
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** A stream named by its purpose, as in `new Random(seed, 'warmup', step)`, so a checkpoint needs no random state. */
export class Random {
  private readonly generator;

  constructor(...parts: SeedPart[]) {
    this.generator = xoroshiro128plus(seedOf(...parts));
    // The first draws from a 32-bit seed are poorly mixed.
    for (let draw = 0; draw < 8; draw++) this.generator.next();
  }

  /** Uniform in [0, 1). */
  float(): number {
    return uniformFloat64(this.generator);
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.float() * bound);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}

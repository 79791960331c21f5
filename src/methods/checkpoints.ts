import { deserialize, serialize } from 'node:v8';
import { InputError } from '../contract/errors.ts';
import { Stopped, type Journal } from '../contract/journal.ts';

const CHECKPOINT_VERSION = 1;
const CHECKPOINT_SECONDS = 60;

interface Saved {
  version: number;
  /** How many turns each named loop has finished. */
  counts: Map<string, number>;
  /** Plain data and typed arrays, changed in place by those who keep them. */
  kept: Map<string, unknown>;
}

function checkpointSeconds(): number {
  const text = process.env.MULTI2_CHECKPOINT_SECONDS?.trim();
  if (!text) return CHECKPOINT_SECONDS;
  if (Number(text) >= 0) return Number(text);
  throw new InputError(`MULTI2_CHECKPOINT_SECONDS must be a number of seconds, and it is ${JSON.stringify(text)}.`);
}

function decode(bytes: Uint8Array): Saved {
  const saved = deserialize(bytes) as Saved;
  if (saved.version === CHECKPOINT_VERSION) return saved;
  throw new InputError('This checkpoint was written by a newer Multi² Lab. Update the lab to resume it.');
}

/**
 * Lets a method read as plain loops and still resume: a loop skips the turns that it has finished, and `keep` hands
 * back what they left. Randomness derives from names and counts, so it needs no saving.
 */
export class Checkpoints {
  private readonly state: Saved = { version: CHECKPOINT_VERSION, counts: new Map(), kept: new Map() };
  private readonly milliseconds = 1000 * checkpointSeconds();
  private savedAt = Date.now();

  /** Work that is not `resumable` can be stopped, but neither reads nor writes a checkpoint. */
  constructor(
    private readonly journal: Journal,
    readonly resumable: boolean,
  ) {
    const bytes = resumable ? journal.restoreCheckpoint(decode) : undefined;
    if (bytes) this.state = decode(bytes);
  }

  /** State that lasts until the loop `scope` ends. */
  keep<Value extends object>(scope: string, name: string, create: () => Value): Value {
    const key = `${scope}/${name}`;
    if (!this.state.kept.has(key)) this.state.kept.set(key, create());
    return this.state.kept.get(key) as Value;
  }

  /** The named things that last the whole run, as bytes for `unpack` in another run. */
  pack(names: readonly string[]): Uint8Array {
    return serialize(names.map((name) => [`run/${name}`, this.state.kept.get(`run/${name}`)]));
  }

  unpack(bytes: Uint8Array): void {
    for (const [key, value] of deserialize(bytes) as [string, unknown][]) this.state.kept.set(key, value);
  }

  /** A turn may pause, so it must change kept state and write metrics only after its last use of the decoder. */
  async repeat(name: string, times: number, turn: (index: number) => Promise<void>): Promise<void> {
    const { counts, kept } = this.state;
    for (let index = counts.get(name) ?? 0; index < times; index++) {
      await turn(index);
      counts.set(name, index + 1);
      if (index + 1 === times) for (const key of kept.keys()) if (key.startsWith(`${name}/`)) kept.delete(key);
      this.pause();
    }
  }

  once(name: string, work: () => Promise<void>): Promise<void> {
    return this.repeat(name, 1, work);
  }

  /** A moment at which the state is whole: saves it if that is due, and throws `Stopped` if that was asked for. */
  pause(): void {
    const stopping = this.journal.stopRequested();
    if (stopping || Date.now() - this.savedAt >= this.milliseconds) this.save();
    if (stopping) throw new Stopped('Stopped at a checkpoint');
  }

  /** Only where `pause` could be. */
  save(): void {
    if (this.resumable) this.journal.saveCheckpoint(serialize(this.state));
    this.savedAt = Date.now();
  }
}

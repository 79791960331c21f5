import { InputError } from '../../contract/errors.ts';
import { readChatTemplate, type Message } from '../../engine/chat-template.ts';
import { sampleReply } from '../agent.ts';
import { TokenCounter } from '../play.ts';
import type { Seat } from '../rollouts.ts';
import type { Workbench } from '../workbench.ts';

export interface Answer {
  text: string;
  /** Prompt plus output, and the part of that which prefix reuse did not save. */
  tokens: number;
  computed: number;
}

/** The next message of a conversation. Undefined when the conversation does not fit the model's window. */
export type Complete = (
  seat: Seat,
  messages: readonly Message[],
  maxTokens: number,
  seed: number,
) => Promise<Answer | undefined>;

export const user = (content: string): Message => ({ role: 'user', content });
export const assistant = (content: string): Message => ({ role: 'assistant', content });

/** The bare backbone, through its chat template and the lab's decoder. */
export function localModel(bench: Workbench): Complete {
  const render = readChatTemplate(bench.modelFolder);
  const adapter = new Float32Array(bench.backbone.layout.size);
  return async (seat, messages, maxTokens, seed) => {
    const prompt = bench.tokenizer.encode(render(messages));
    if (prompt.length + maxTokens > bench.backbone.config.window) return undefined;
    const { text, tokens, computed } = await sampleReply(bench, seat, { adapter, prompt, maxTokens, seed });
    return { text, tokens: prompt.length + tokens.length, computed };
  };
}

/** All the calls of one task, counted together. */
export class Chat {
  readonly counter = new TokenCounter();

  constructor(
    private readonly complete: Complete,
    private readonly seat: Seat,
  ) {}

  /** `head` always stays. `history` holds pairs of an answer and its reply, and loses its oldest if it must. */
  async ask(head: readonly Message[], history: readonly Message[], maxTokens: number): Promise<string> {
    const seed = this.seat.nextSeed('chat');
    // Dropping a power of two leaves the same prefix for many turns, so that it stays cached.
    for (let dropped = 0; ; dropped = Math.min(history.length, 2 * dropped || 2)) {
      const answer = await this.complete(this.seat, [...head, ...history.slice(dropped)], maxTokens, seed);
      if (answer) {
        this.counter.add(answer.tokens, answer.computed, dropped > 0);
        return answer.text.trim();
      }
      if (dropped < history.length) continue;
      throw new InputError(
        "The worked examples and the task overflow the model's window. Lower prompting.demonstrations.",
      );
    }
  }
}

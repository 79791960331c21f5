import { z } from 'zod';
import type { Step } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { Recording } from './recording.ts';
import { isRecord, parseRow } from './rows.ts';

const SPEAKERS = {
  system: 'system',
  developer: 'system',
  human: 'environment',
  user: 'environment',
  gpt: 'agent',
  assistant: 'agent',
} as const;

// Parquet gives absent fields as null, and whole numbers as bigint.
const speaker = z.enum(Object.keys(SPEAKERS) as (keyof typeof SPEAKERS)[]).nullish();
const textParts = z.array(z.object({ text: z.string() })).transform((parts) => parts.map(({ text }) => text).join(''));
const turnsSchema = z.array(
  z.object({
    from: speaker,
    role: speaker,
    value: z.string().nullish(),
    content: z.union([z.string(), textParts], 'expected text').nullish(),
    loss: z.boolean().nullish(),
  }),
);
const id = z.union([z.string(), z.number(), z.bigint()], 'expected a string or a number').nullish();
const score = z.union([z.number(), z.bigint(), z.boolean()], 'expected a number, true or false').nullish();
const chatSchema = z.object({
  conversations: turnsSchema.nullish(),
  messages: turnsSchema.nullish(),
  game: id,
  item_id: id,
  task_id: id,
  id,
  score,
  reward: score,
  success: score,
});

const ACTION = /^[^]*\b(?:Action|ACTION|Act):/;
const THOUGHT = /^(?:thought|think):/i;
const OBSERVATION_LABEL = /^(?:Instruction:\n|Observation: ?)/;

interface Turn {
  speaker: (typeof SPEAKERS)[keyof typeof SPEAKERS];
  text: string;
  /** The recording excludes this turn from the loss. */
  masked: boolean;
}

export function isChat(value: unknown): boolean {
  return Array.isArray(value) || (isRecord(value) && ('conversations' in value || 'messages' in value));
}

/** Reads AgentGym's `from` and `value` turns and `role` and `content` turns alike. */
export function readChat(value: unknown): Recording {
  const row = parseRow(chatSchema, Array.isArray(value) ? { messages: value } : value);
  const notes: string[] = [];
  const turns = (row.conversations ?? row.messages ?? []).map((turn, index): Turn => {
    const [name, text] = [turn.from ?? turn.role, turn.value ?? turn.content];
    if (name == null || text == null)
      throw new InputError(`turn ${index + 1} needs from and value, or role and content.`);
    return { speaker: SPEAKERS[name], text: text.replaceAll('\r\n', '\n'), masked: turn.loss === false };
  });

  let start = 0;
  for (; turns[start]?.speaker === 'system'; start++) notes.push('instructions to the agent left out');
  for (let index = start; index < turns.length; index++) {
    const expected = (index - start) % 2 === 0 ? 'environment' : 'agent';
    if (turns[index].speaker !== expected) throw new InputError(`turn ${index + 1} should be the ${expected}'s.`);
  }
  for (; start + 2 < turns.length && isAcknowledgement(turns[start + 1]); start += 2) {
    notes.push('instructions to the agent left out');
  }

  const steps: Step[] = [];
  for (let index = start + 1; index < turns.length; index += 2) {
    const { text, masked } = turns[index];
    const command = text.replace(ACTION, '').trim();
    if (THOUGHT.test(command)) {
      notes.push('turns with a thought and no command left out');
      continue;
    }
    const reply = turns.at(index + 1);
    if (!reply) notes.push('last observations not recorded, and left empty');
    const observation = reply?.text.replace(OBSERVATION_LABEL, '') ?? '';
    steps.push({
      command: command.replace(/\s+/g, ' '),
      observation,
      score: 0,
      valid: true,
      ...(masked && { mistake: true }),
    });
  }
  if (steps.length === 0) throw new InputError('the conversation has no command.');

  const recorded = row.score ?? row.reward ?? row.success;
  return {
    id: (row.game ?? row.item_id ?? row.task_id ?? row.id)?.toString(),
    opening: turns[start].text.replace(OBSERVATION_LABEL, ''),
    steps,
    score: recorded == null ? undefined : Number(recorded),
    notes,
  };
}

function isAcknowledgement({ text, masked }: Turn): boolean {
  return (masked || /^ok(ay)?\b/i.test(text)) && !ACTION.test(text);
}

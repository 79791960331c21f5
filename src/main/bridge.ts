import { createBirpc } from 'birpc';
import { z } from 'zod';
import type { Channel } from '../contract/channel.ts';
import { InputError } from '../contract/errors.ts';
import { type Lab, type LabApi, labArguments, type LabEvents } from '../contract/lab.ts';

/** A page sends ids, settings and parts of files, which stay under this. */
export const MAX_MESSAGE_BYTES = 1 << 20;

/** birpc's call: type, id, method, arguments. A page sends nothing else. */
const callSchema = z.object({ t: z.literal('q'), i: z.string(), m: z.string(), a: z.array(z.unknown()) });

function callChecked(lab: LabApi, method: string, args: unknown[]): unknown {
  if (!Object.hasOwn(labArguments, method)) throw new InputError(`The lab has no method "${method}".`);
  const name = method as keyof LabApi;
  const parsed = labArguments[name].safeParse(args);
  if (!parsed.success) throw new InputError(`Bad arguments for ${name}: ${z.prettifyError(parsed.error)}`);
  return Reflect.apply(lab[name], lab, parsed.data);
}

/** A page gets an error's message, and never its stack. */
function serialize(message: { e?: unknown }): string {
  const { e: error } = message;
  return JSON.stringify(error instanceof Error ? { ...message, e: error.message || error.name } : message);
}

function deserialize(message: string): unknown {
  if (message.length > MAX_MESSAGE_BYTES) throw new InputError('The message is too long.');
  return callSchema.parse(JSON.parse(message));
}

/** Answers a page's calls and tells it of changes. Returns the function that ends this. */
export function bridgeLab(lab: Lab, channel: Channel, onMalformed: (error: Error) => void): () => void {
  const page = createBirpc<LabEvents>(
    {},
    {
      post: channel.post,
      on: channel.listen,
      serialize,
      deserialize,
      eventNames: ['changed'],
      resolver:
        (method) =>
        (...args) =>
          callChecked(lab, method, args),
      onGeneralError: (error) => {
        onMalformed(error);
        return true;
      },
    },
  );
  return lab.onChange((change) => void page.changed(change));
}

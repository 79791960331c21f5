/** Reads what an agent reads: task sentences, replies and commands. Nothing here knows the world's state. */

export const REFUSAL = 'Nothing happens.';

export const APPLIANCES = { clean: 'sinkbasin', heat: 'microwave', cool: 'fridge' } as const;
export type Treatment = keyof typeof APPLIANCES;

/** The command that puts an object down: `put O in/on R` up to data version 2.1.1, and `move O to R` since. */
export type Dialect = 'put' | 'move';

export function placeCommand(dialect: Dialect, object: string, receptacle: string): string {
  return dialect === 'put' ? `put ${object} in/on ${receptacle}` : `move ${object} to ${receptacle}`;
}

/** `apple` for `apple 2`. */
export function kindOf(name: string): string {
  return name.split(' ')[0];
}

/** The names after "you see", in the reply's order. */
export function thingsSeen(observation: string): string[] {
  return observation.split('you see ')[1]?.match(/(?<=\ba )[a-z]+ \d+/g) ?? [];
}

/** A task sentence, in kinds. */
export interface Chore {
  object: string;
  /** A receptacle, or with `lamp` the lamp. */
  target: string;
  lamp: boolean;
  count: 1 | 2;
  treatment?: Treatment;
}

const LAMP_TASK = /^(?:look at|examine the) (\w+) (?:under|with) the (\w+)\.?$/;
const PLACE_TASK = /^(\w+) (a|some|two) (?:(clean|hot|cool) )?(\w+) (?:and put (?:it|them) )?(?:in|on) (\w+)\.?$/;

/** Understands the twelve official templates. */
export function parseChore(task: string): Chore | undefined {
  const lamp = LAMP_TASK.exec(task);
  if (lamp) return { object: lamp[1], target: lamp[2], lamp: true, count: 1 };
  const place = PLACE_TASK.exec(task);
  if (!place) return undefined;
  const [, verb, amount, adjective, object, target] = place;
  const word = adjective === 'hot' ? 'heat' : (adjective ?? verb);
  const treatment = Object.hasOwn(APPLIANCES, word) ? (word as Treatment) : undefined;
  return { object, target, lamp: false, count: amount === 'two' ? 2 : 1, treatment };
}

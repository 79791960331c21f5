// A small environment to copy: collect parcels and deliver each to its room. See docs/environments.md.
import { createHash } from 'node:crypto';

const ROOMS = ['attic', 'cellar', 'garage', 'kitchen', 'library', 'office', 'porch', 'studio'];
const PARCELS = ['book', 'clock', 'drum', 'kettle', 'lamp', 'map', 'radio', 'vase'];
const UNSEEN_PARCELS = ['anvil', 'flute', 'helmet', 'quilt'];
const SPLIT_SIZES = { train: 400, validation: 40, id: 100, ood: 100 };

/** Numbers in [0, 1) that depend on `key` alone, so that a task is the same in every process. */
function randomFrom(key) {
  let draws = 0;
  return () => createHash('sha256').update(`${key}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

function ordersOf(taskId, count) {
  if (!/^(train|validation|id|ood)-\d+$/.test(taskId)) throw new Error('a task is named like train-0');
  const random = randomFrom(taskId);
  const draw = (items) => items.splice(Math.floor(random() * items.length), 1)[0];
  const parcels = [...(taskId.startsWith('ood') ? UNSEEN_PARCELS : PARCELS)];
  return Array.from({ length: count }, () => {
    const rooms = [...ROOMS];
    return { parcel: draw(parcels), from: draw(rooms), to: draw(rooms) };
  });
}

class House {
  room = 'hall';
  held = undefined;

  constructor(orders) {
    this.orders = orders;
    this.places = new Map(orders.map(({ parcel, from }) => [parcel, from]));
    this.task = orders.map(({ parcel, to }) => `Deliver the ${parcel} to the ${to}.`).join(' ');
    this.observation = orders.map(({ parcel, from }) => `The ${parcel} is in the ${from}.`).join(' ');
  }

  /** The reply to a command, or undefined if it is refused. */
  act(command) {
    const [, verb, name] = /^(go to|take|drop) (\w+)$/.exec(command) ?? [];
    if (verb === 'go to' && ROOMS.includes(name)) {
      this.room = name;
      return `You are in the ${name}.`;
    }
    if (verb === 'take' && !this.held && this.places.get(name) === this.room) {
      this.held = name;
      this.places.delete(name);
      return `You take the ${name}.`;
    }
    if (verb === 'drop' && this.held === name) {
      this.held = undefined;
      this.places.set(name, this.room);
      return `You drop the ${name}.`;
    }
  }

  step(command) {
    const reply = this.act(command);
    const delivered = this.orders.filter(({ parcel, to }) => this.places.get(parcel) === to);
    const score = delivered.length / this.orders.length;
    return { observation: reply ?? 'You cannot do that.', score, done: score === 1, valid: reply !== undefined };
  }

  judge(subgoal) {
    const [, verb, parcel, room] = /^(fetch|bring) (\w+) (?:from|to) (\w+)$/.exec(subgoal) ?? [];
    const holds = () =>
      verb === 'fetch' ? this.held === parcel : verb === 'bring' && this.places.get(parcel) === room;
    const heldAtStart = holds();
    return () => !heldAtStart && holds();
  }

  state() {
    return JSON.stringify([this.room, [...this.places].sort()]);
  }
}

function demonstrate(orders, random, mistakeRate) {
  const house = new House(orders);
  const plan = orders.flatMap(({ parcel, from, to }) => [
    { subgoal: `fetch ${parcel} from ${from}`, commands: [`go to ${from}`, `take ${parcel}`] },
    { subgoal: `bring ${parcel} to ${to}`, commands: [`go to ${to}`, `drop ${parcel}`] },
  ]);
  const segments = [];
  for (const { subgoal, commands } of plan) {
    const observation = segments.at(-1)?.steps.at(-1).observation ?? house.observation;
    const met = house.judge(subgoal);
    const steps = [];
    for (const command of commands) {
      // The critic learns from mistakes, such as giving the sub-goal itself as a command.
      if (random() < mistakeRate) steps.push({ command: subgoal, ...house.step(subgoal), mistake: true });
      steps.push({ command, ...house.step(command) });
    }
    segments.push({ subgoal, observation, steps, met: met() });
  }
  return { task: house.task, segments };
}

export default function courier({ parcels = 2 }) {
  if (![1, 2, 3, 4].includes(parcels)) throw new Error('options.parcels is a number from 1 to 4');
  return {
    tasks: (split) => Array.from({ length: SPLIT_SIZES[split] }, (_, index) => ({ id: `${split}-${index}` })),
    open: (task) => new House(ordersOf(task.id, parcels)),
    demonstrate: (task, { seed, mistakeRate }) =>
      demonstrate(ordersOf(task.id, parcels), randomFrom(`${task.id}/${seed}`), mistakeRate),
  };
}

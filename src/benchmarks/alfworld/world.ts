import type { Environment, Outcome } from '../../contract/benchmark.ts';
import { Facts } from './facts.ts';
import type { Game } from './game.ts';
import { parseSubgoal, writeSubgoal } from './subgoals.ts';
import { APPLIANCES, kindOf, placeCommand, REFUSAL, type Dialect, type Treatment } from './text.ts';

/** Command → what carries it out and gives the reply. */
type Actions = Map<string, () => string>;

const TREATMENTS: Record<Treatment, { gives: string; undoes?: string }> = {
  clean: { gives: 'isclean' },
  heat: { gives: 'ishot', undoes: 'iscool' },
  cool: { gives: 'iscool', undoes: 'ishot' },
};

/** `examine` gives the first of these whose predicates all hold. */
const DESCRIPTIONS: [adjectives: string, ...predicates: string[]][] = [
  ['hot and clean sliced', 'isclean', 'ishot', 'issliced'],
  ['cool and clean sliced', 'isclean', 'iscool', 'issliced'],
  ['clean sliced', 'isclean', 'issliced'],
  ['hot sliced', 'ishot', 'issliced'],
  ['cool sliced', 'iscool', 'issliced'],
  ['hot and clean', 'isclean', 'ishot'],
  ['cool and clean', 'isclean', 'iscool'],
  ['hot', 'ishot'],
  ['clean', 'isclean'],
  ['cold', 'iscool'],
  ['sliced', 'issliced'],
];

const ROOM = 'You are in the middle of a room. Looking quickly around you, you see';

/** One episode under ALFWorld's rules. A command works only if it is, letter for letter, an admissible one. */
export class World implements Environment {
  readonly task: string;
  readonly dialect: Dialect;
  readonly observation: string;
  /** The original's first message: a banner, the room and the task. */
  readonly intro: string;
  private readonly facts: Facts;
  private readonly agent: string;
  private readonly receptacles: string[];
  /** Every command that worked. */
  private readonly carriedOut: string[] = [];
  private available?: Actions;
  private won = false;

  constructor(private readonly game: Game) {
    this.facts = new Facts(game.facts);
    this.agent = this.facts.firsts('atlocation')[0];
    this.receptacles = this.facts.firsts('receptacleatlocation');
    this.task = game.task;
    this.dialect = game.dialect;
    this.observation = `${ROOM} ${this.list(this.receptacles)}.`;
    this.intro = `-= Welcome to TextWorld, ALFRED! =-\n\n${this.observation}\n\nYour task is to: ${this.task}`;
  }

  step(command: string): Outcome {
    const action = this.actions().get(command.trim());
    const observation = action?.() ?? REFUSAL;
    if (action) {
      this.carriedOut.push(command.trim());
      this.available = undefined;
      this.won = this.facts.satisfy(this.game.goal);
    }
    return { observation, score: Number(this.won), done: this.won, valid: action !== undefined };
  }

  admissibleCommands(): string[] {
    return [...this.actions().keys()].sort();
  }

  state(): string {
    return this.facts.key();
  }

  /** A sub-goal is met when its deed was done during the segment and still stands at the end. */
  judge(text: string): () => boolean {
    const subgoal = parseSubgoal(text.trim());
    if (!subgoal) return () => false;
    const start = this.carriedOut.length;
    const did = (prefix: string): boolean => this.carriedOut.slice(start).some((done) => `${done} `.startsWith(prefix));
    if ('kind' in subgoal) {
      const { verb, kind } = subgoal;
      return () => did(`${verb} ${kind} `) && (verb === 'use' || kindOf(this.held() ?? '') === kind);
    }
    const { verb, object, receptacle } = subgoal;
    if (verb === 'put' || verb === 'move') {
      const command = placeCommand(this.dialect, object, receptacle);
      return () => did(`${command} `) && this.facts.has('inreceptacle', object, receptacle);
    }
    return () => did(`${writeSubgoal(subgoal)} `) && this.facts.has(TREATMENTS[verb].gives, object);
  }

  fits(object: string, receptacle: string): boolean {
    const [objectType] = this.facts.seconds('objecttype', object);
    const [receptacleType] = this.facts.seconds('receptacletype', receptacle);
    return this.facts.has('cancontain', receptacleType, objectType);
  }

  private held(): string | undefined {
    return this.facts.seconds('holds', this.agent)[0];
  }

  private actions(): Actions {
    if (this.available) return this.available;
    const { facts, game } = this;
    const [location] = facts.seconds('atlocation', this.agent);
    const here = facts.firsts('receptacleatlocation', location);
    const held = this.held();
    const actions: Actions = new Map();

    actions.set('look', () => this.look(location, here));
    actions.set('inventory', () => (held ? `You are carrying: a ${held}.` : 'You are not carrying anything.'));
    if (game.help !== undefined) actions.set('help', () => game.help!);
    for (const receptacle of this.receptacles) {
      if (here.includes(receptacle)) this.offerAt(actions, receptacle, location);
      else actions.set(`go to ${receptacle}`, () => this.go(receptacle, location));
    }
    if (held) {
      // The domain also allows this for an object in view, but the original's planner never offers that.
      actions.set(`examine ${held}`, () => this.describe(held));
      for (const receptacle of here) this.offerHeld(actions, held, receptacle, location);
      this.offerSlices(actions, held, location);
    }
    return (this.available = actions);
  }

  private offerAt(actions: Actions, receptacle: string, location: string): void {
    const { facts } = this;
    const closed = this.isClosed(receptacle);
    actions.set(`examine ${receptacle}`, () => this.view(receptacle));
    if (facts.has('openable', receptacle)) {
      actions.set(`${closed ? 'open' : 'close'} ${receptacle}`, () => {
        facts.set(closed, 'opened', receptacle);
        return closed ? `You open the ${receptacle}. ${this.view(receptacle)}` : `You close the ${receptacle}.`;
      });
    }
    for (const object of facts.firsts('inreceptacle', receptacle)) {
      if (facts.has('toggleable', object)) {
        actions.set(`use ${object}`, () => {
          facts.set(true, 'istoggled', object);
          return `You turn on the ${object}.`;
        });
      }
      if (!closed && facts.has('pickupable', object) && !this.held()) {
        actions.set(`take ${object} from ${receptacle}`, () => {
          this.stow(false, object, receptacle, location);
          return `You pick up the ${object} from the ${receptacle}.`;
        });
      }
    }
  }

  private offerHeld(actions: Actions, object: string, receptacle: string, location: string): void {
    const { facts, dialect } = this;
    if (!this.isClosed(receptacle) && this.fits(object, receptacle)) {
      actions.set(placeCommand(dialect, object, receptacle), () => {
        this.stow(true, object, receptacle, location);
        return `You ${placeCommand(dialect, `the ${object}`, `the ${receptacle}`)}.`;
      });
    }
    for (const [verb, { gives, undoes }] of Object.entries(TREATMENTS)) {
      if (!facts.has('receptacletype', receptacle, `${APPLIANCES[verb as Treatment]}type`)) continue;
      if (!facts.has(`${verb}able`, object)) continue;
      actions.set(`${verb} ${object} with ${receptacle}`, () => {
        facts.set(true, gives, object);
        if (undoes) facts.set(false, undoes, object);
        return `You ${verb} the ${object} using the ${receptacle}.`;
      });
    }
  }

  private offerSlices(actions: Actions, held: string, location: string): void {
    const { facts } = this;
    if (!facts.has('objecttype', held, 'knifetype') && !facts.has('objecttype', held, 'butterknifetype')) return;
    for (const object of facts.firsts('objectatlocation', location)) {
      if (!facts.has('sliceable', object)) continue;
      actions.set(`slice ${object} with ${held}`, () => {
        facts.set(true, 'issliced', object);
        return `You sliced the ${object} with the ${held}.`;
      });
    }
  }

  private go(receptacle: string, from: string): string {
    const [to] = this.facts.seconds('receptacleatlocation', receptacle);
    this.facts.set(false, 'atlocation', this.agent, from);
    this.facts.set(true, 'atlocation', this.agent, to);
    return `You arrive at ${this.dialect === 'put' ? to : receptacle}. ${this.view(receptacle)}`;
  }

  /** Moves an object between the hand and one receptacle. Any others that it lies in keep it, as in the original. */
  private stow(inside: boolean, object: string, receptacle: string, location: string): void {
    this.facts.set(inside, 'inreceptacle', object, receptacle);
    this.facts.set(inside, 'objectatlocation', object, location);
    this.facts.set(!inside, 'not_inreceptacle', object, receptacle);
    this.facts.set(!inside, 'holds', this.agent, object);
  }

  private isClosed(receptacle: string): boolean {
    return this.facts.has('openable', receptacle) && !this.facts.has('opened', receptacle);
  }

  private view(receptacle: string): string {
    if (this.isClosed(receptacle)) return `The ${receptacle} is closed.`;
    const contents = this.list(this.facts.firsts('inreceptacle', receptacle));
    return this.facts.has('openable', receptacle)
      ? `The ${receptacle} is open. In it, you see ${contents}.`
      : `On the ${receptacle}, you see ${contents}.`;
  }

  /** The original knows that an object is not in a receptacle only once it has been taken from there. */
  private look(location: string, here: string[]): string {
    if (here.length === 0) return `${ROOM} nothing.`;
    const strays = here
      .flatMap((receptacle) => this.facts.firsts('not_inreceptacle', receptacle))
      .filter((object) => this.facts.has('objectatlocation', object, location));
    return `You are facing the ${this.list(here, '')}. Next to it, you see ${this.list(strays)}.`;
  }

  private describe(object: string): string {
    const { facts } = this;
    if (facts.has('isreceptacleobject', object)) {
      return `This is a normal ${object}. In it, you see ${this.list(facts.firsts('inreceptacleobject', object))}.`;
    }
    const description = DESCRIPTIONS.find(([, ...predicates]) => predicates.every((is) => facts.has(is, object)));
    if (description) return `This is a ${description[0]} ${object}.`;
    return facts.has('istoggled', object) ? `This ${object} is on.` : `There's nothing special about ${object}.`;
  }

  private list(names: string[], article = 'a '): string {
    const { ranks } = this.game;
    const items = names.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!).map((name) => article + name);
    return items.length > 1 ? `${items.slice(0, -1).join(', ')}, and ${items.at(-1)}` : (items[0] ?? 'nothing');
  }
}

// What each benchmark's recordings look like, and how they become episodes as its environment would give them.
import { abridge as abridgeAlfworld } from '../benchmarks/alfworld/abridge.ts';
import { isRefusal as isAlfworldRefusal, segmentAlfworld } from '../benchmarks/alfworld/subgoals.ts';
import { abridge as abridgeScienceworld } from '../benchmarks/scienceworld/abridge.ts';
import { isRefusal as isScienceworldRefusal, segmentScienceworld } from '../benchmarks/scienceworld/subgoals.ts';
import { abridge as abridgeTextcraft } from '../benchmarks/textcraft/abridge.ts';
import { parseCommand } from '../benchmarks/textcraft/commands.ts';
import { parsePaperSubgoal } from '../benchmarks/textcraft/paper.ts';
import { goalOf, isRefusal as isTextcraftRefusal, segmentTextcraft } from '../benchmarks/textcraft/subgoals.ts';
import type { Task } from '../contract/benchmark.ts';
import type { Rule } from '../contract/dataset.ts';
import type { Episode, Segment, Trajectory } from '../contract/episode.ts';
import { InputError } from '../contract/errors.ts';
import type { BenchmarkName } from '../contract/experiment.ts';
import type { Recording } from './recording.ts';

const MAX_STEPS = 10_000;
const ROOM_VIEW = /This (?:room|outside location) is called /;

interface Conventions {
  recognises?(recording: Recording): boolean;
  /** Splits the text that sets the task into the task and the first observation. */
  open: (opening: string) => { task: string; observation: string };
  isRefusal?: (observation: string) => boolean;
  /** A task or an observation in fewer words. It sees that one text alone. */
  abridge?: (text: string) => string;
  /** The first is the default. */
  rules: Partial<Record<Rule, (trajectory: Trajectory) => Segment[]>>;
  /** What two tasks share if they overlap. Undefined when the task's id does not tell. */
  keyOf(task: Task): string | undefined;
}

const OWN_ENVIRONMENT: Conventions = {
  open: (opening) => ({ task: opening, observation: '' }),
  rules: {
    whole: ({ task, observation, steps }) => [
      {
        // A sub-goal is one line.
        subgoal: task.replace(/\s+/g, ' ').trim(),
        observation,
        steps: steps.map((step, index) => ({ ...step, finished: index === steps.length - 1 })),
        met: steps.at(-1)!.score >= 1,
      },
    ],
  },
  keyOf: ({ id }) => id,
};

export const CONVENTIONS: Record<BenchmarkName, Conventions> = {
  textcraft: {
    recognises: ({ opening }) => opening.includes('Crafting commands:\n'),
    open(opening) {
      // The paper's files put the goal first.
      const goalFirst = /^(craft .+)\n\n(Crafting commands:[^]*)$/.exec(opening);
      const task = goalFirst ? `${goalFirst[2]}\n\nGoal: ${goalFirst[1]}.` : opening;
      return { task: task.slice(Math.max(0, task.indexOf('Crafting commands:\n'))), observation: '' };
    },
    isRefusal: isTextcraftRefusal,
    abridge: abridgeTextcraft,
    rules: {
      paper: (trajectory) => segmentTextcraft(trajectory, 'paper'),
      recursive: (trajectory) => segmentTextcraft(trajectory, 'recursive'),
    },
    keyOf: ({ id, source }) => (source === undefined ? id.split(':')[0].replaceAll('_', ' ') : goalOf(source)),
  },
  alfworld: {
    recognises: ({ opening, observation }) => `${opening}${observation}`.includes('You are in the middle of a room.'),
    open(opening) {
      const [task, observation = ''] = [/Your task is to: (.+)/g, /(You are in the middle of a room\..*)/g].map(
        // Worked examples may come before the task.
        (pattern) => [...opening.matchAll(pattern)].at(-1)?.[1].trim(),
      );
      if (task === undefined && opening.includes('\n'))
        throw new InputError('its task has no "Your task is to: " line.');
      return { task: task ?? opening, observation };
    },
    isRefusal: isAlfworldRefusal,
    abridge: abridgeAlfworld,
    rules: { benchmark: segmentAlfworld },
    // Paths and AgentGym's ids join the parts in different ways, and a trial's name is unique.
    keyOf: ({ id }) => /trial_T[\d_]+/.exec(id)?.[0],
  },
  scienceworld: {
    recognises: ({ id = '', opening, observation, steps }) =>
      /^sci(ence)?world/.test(id) || ROOM_VIEW.test(`${opening}${observation}${steps[0].observation}`),
    open(opening) {
      const view = opening.search(ROOM_VIEW);
      const [task, observation] = view === -1 ? [opening, ''] : [opening.slice(0, view), opening.slice(view)];
      return { task: task.replace(/^Task Description:/, '').trim(), observation };
    },
    isRefusal: isScienceworldRefusal,
    abridge: abridgeScienceworld,
    rules: { benchmark: segmentScienceworld },
    keyOf: ({ id }) => (/^[a-z][\w-]*:\d+$/.test(id) ? id : undefined),
  },
  agentgym: OWN_ENVIRONMENT,
  module: OWN_ENVIRONMENT,
};

export function recognise(recording: Recording): BenchmarkName | undefined {
  const names = Object.keys(CONVENTIONS) as BenchmarkName[];
  return recording.benchmark ?? names.find((name) => CONVENTIONS[name].recognises?.(recording));
}

export function isOwnEnvironment(benchmark: BenchmarkName): boolean {
  return CONVENTIONS[benchmark] === OWN_ENVIRONMENT;
}

export function defaultRule(recording: Recording, benchmark: BenchmarkName): Rule {
  const subgoal = recording.segments?.at(-1)?.subgoal;
  if (subgoal === undefined) return Object.keys(CONVENTIONS[benchmark].rules)[0] as Rule;
  if (benchmark !== 'textcraft') return 'recorded';
  return parsePaperSubgoal(subgoal) ? 'paper' : 'recursive';
}

/** Keeps recorded sub-goals that already follow `rule`, and cuts afresh otherwise. Adds to the recording's notes. */
export function toEpisode(recording: Recording, taskId: string, benchmark: BenchmarkName, rule: Rule): Episode {
  const { open, isRefusal, rules } = CONVENTIONS[benchmark];
  const { steps, notes } = recording;
  if (steps.length > MAX_STEPS) throw new InputError(`it has ${steps.length} steps, and the most is ${MAX_STEPS}.`);
  const opened = open(recording.opening.trim());
  const { task } = opened;
  if (task === '') throw new InputError('its task is empty.');

  if (isRefusal) for (const step of steps) step.valid = !isRefusal(step.observation);
  else notes.push('episodes whose commands all count as accepted, as the wording of refusals is not known');
  const score = settleScores(recording, task, benchmark);

  let segments = defaultRule(recording, benchmark) === rule ? recording.segments : undefined;
  if (!segments) {
    const cut = rules[rule];
    if (!cut)
      throw new InputError(
        `the ${rule} rule does not apply to it. ${benchmark} has: ${Object.keys(rules).join(', ')}.`,
      );
    if (recording.segments) notes.push('episodes cut afresh, without their recorded sub-goals and rewards');
    for (const step of recording.segments ? steps : []) step.finished = step.reward = undefined;
    segments = cut({ task, observation: recording.observation ?? opened.observation, steps });
    if (segments.length === 0) throw new InputError(`the ${rule} rule keeps none of its commands.`);
    const kept = segments.reduce((sum, segment) => sum + segment.steps.length, 0);
    notes.push(...steps.slice(kept).map(() => `commands that the ${rule} rule leaves out`));
  }
  return { taskId, task, segments, score: Math.max(0, score) };
}

/** Gives the last step the final score, on a scale where 1 is full, and returns it. */
function settleScores({ steps, score: recorded, notes }: Recording, task: string, benchmark: BenchmarkName): number {
  const last = steps.at(-1)!;
  if (recorded !== undefined) last.score = recorded;
  else if (benchmark === 'textcraft') {
    const command = parseCommand(last.command);
    last.score = Number(last.valid && command.kind === 'craft' && command.item === goalOf(task));
    notes.push('episodes with no score, counted as solved if they end by crafting the goal');
  } else {
    last.score = Number(last.valid);
    notes.push('episodes with no score, counted as solved unless their last command was refused');
  }

  // Sums of rewards carry rounding.
  const isPastFull = (): boolean => Math.abs(last.score) > 1 + 1e-6;
  if (benchmark === 'scienceworld' && isPastFull()) {
    for (const step of steps) step.score /= 100;
    notes.push('scores read as points out of 100');
  }
  if (isPastFull()) throw new InputError(`its score is ${recorded}, and a full score should be 1.`);
  return last.score;
}

import type { DemonstrationOptions, Task } from '../../contract/benchmark.ts';
import type { TextcraftSettings } from '../../contract/benchmarks/textcraft.ts';
import type { Episode, Segment } from '../../contract/episode.ts';
import { Random } from '../../contract/random.ts';
import { craftText } from './commands.ts';
import { ReactiveExpert, SteadyExpert } from './expert.ts';
import { FORMS } from './form.ts';
import { Game } from './game.ts';
import { invented } from './invention.ts';
import { wrongRoute } from './mistakes.ts';
import { paperSegments } from './paper.ts';
import type { RecipeBook } from './recipes.ts';
import { shorten } from './shorten.ts';
import { branchesOf, planOf, solve } from './solver.ts';
import { listingOf, taskText, type Listing } from './tasks.ts';

/** Unused recipes in a shortened listing. An invented one is there to teach looking up, and so has more. */
const OTHER_LINES = { real: 10, invented: 18 };

export function demonstrate(
  realBook: RecipeBook,
  { subgoals, planning, demonstrationLines }: TextcraftSettings,
  trainingTasks: readonly Task[],
  task: Task,
  { seed, mistakeRate, variedShare = 0 }: DemonstrationOptions,
): Episode {
  const real = { book: realBook, listing: listingOf(realBook, task) };
  const variety = new Random(seed, 'lines', task.id);
  const isVaried = variedShare > 0 && variety.float() < variedShare;
  const drawDonor = (): Listing => listingOf(realBook, variety.pick(trainingTasks));
  const { book, listing: full } = isVaried ? invented(real, drawDonor, variety) : real;
  const route = solve(book, full);
  const used = branchesOf(route).flatMap(({ recipe }) => recipe?.line ?? []);
  const most = OTHER_LINES[isVaried ? 'invented' : 'real'];
  const listing = demonstrationLines === 'all' ? full : shorten(full, new Set(used), most, variety);
  const [game, random] = [new Game(book, full.goal), new Random(seed, 'mistakes', task.id)];

  function play(): Segment[] {
    if (subgoals === 'recursive' && planning === 'reactive') {
      const expert = new ReactiveExpert(game, random, mistakeRate);
      if (used.some(() => random.float() < mistakeRate)) {
        const wrong = wrongRoute(book, listing.lines, route, random);
        expert.play(planOf(wrong), wrong !== route);
      }
      while (expert.score < 1) expert.play(planOf(route));
      return expert.segments;
    }
    const expert = new SteadyExpert(game, random, mistakeRate);
    if (subgoals === 'recursive') {
      expert.play(planOf(route), FORMS.once, true);
      return expert.segments;
    }
    // The paper's executor copies whole recipes from those that code appends.
    expert.play(planOf(route), { ...FORMS.once, command: craftText }, false);
    const steps = expert.segments.map((segment) => segment.steps);
    return paperSegments(listing, '', steps.slice(0, -1).flat(), steps.at(-1)!, used);
  }

  const segments = play();
  return { taskId: task.id, task: taskText(listing), segments, score: segments.at(-1)!.steps.at(-1)!.score };
}

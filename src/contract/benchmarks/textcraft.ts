import { z } from 'zod';

export const textcraftSettings = z.strictObject({
  name: z.literal('textcraft'),
  cycles: z
    .enum(['adapt', 'agenttraj'])
    .default('adapt')
    .describe('Whose game to play: `adapt` crafts gold nuggets from ingots, `agenttraj` gold ingots from nuggets'),
  goals: z
    .enum(['heldOut', 'published'])
    .default('heldOut')
    .describe("`heldOut`: the lab's splits. `published`: AgentTraj's goals to train on, and ADaPT's 200 to test on"),
  subgoals: z
    .enum(['recursive', 'paper'])
    .default('recursive')
    .describe('`recursive`: a plan, then a sub-goal for each item. `paper`: acquire, then craft; code appends recipes'),
  planning: z
    .enum(['once', 'reactive'])
    .default('once')
    .describe(
      '`reactive` plans again after a refusal, and words recipes as `agent.abridge` does. For recursive sub-goals',
    ),
  demonstrationLines: z
    .enum(['few', 'all'])
    .default('few')
    .describe('`few` saves tokens: a demonstration lists the recipes it uses and up to 10 others. Rollouts list all'),
});
export type TextcraftSettings = z.infer<typeof textcraftSettings>;

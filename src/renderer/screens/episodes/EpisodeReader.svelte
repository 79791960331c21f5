<script lang="ts">
  import type { EpisodeSummary } from '../../../contract/run.ts';
  import { formatCount, splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import { formatMeasure } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Facts from '../../ui/Facts.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { OUTCOME_LOOKS, outcomeOf } from './outcome.ts';
  import Passage from './Passage.svelte';
  import Subgoal from './Subgoal.svelte';

  const { runId, summary }: { runId: string; summary: EpisodeSummary } = $props();
  const id = $derived(runId);
  const episodeId = $derived(summary.id);
  const query = new Query((lab) => lab.getEpisode(id, episodeId));
</script>

<Loaded {query} what="this episode">
  {#snippet children(episode)}
    {const steps = $derived(episode.segments.flatMap((segment) => segment.steps))}
    {#key episode.id}
      <article class="card padded stack" aria-label="Episode">
        <header class="row spread">
          <h2>{episode.taskId}</h2>
          <Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} />
        </header>
        <Facts
          facts={{
            Agent: STAGE_TITLES[episode.stage],
            Split: splitName(episode.split),
            Score: formatMeasure(100 * episode.score),
            Steps: steps.length,
            Invalid: steps.filter((step) => !step.valid).length,
            Looping: steps.filter((step) => step.looping).length,
            Tokens: `${formatCount(episode.usage.tokens)} (${formatCount(episode.usage.computedTokens)} computed)`,
          }}
        />
        <Passage label="Task" text={episode.task} />
        {#if episode.segments[0]?.observation}
          <Passage label="First observation" text={episode.segments[0].observation} />
        {/if}
        {#each episode.segments as segment, index (index)}
          {const before = $derived(
            episode.segments.slice(0, index).reduce((count, { steps }) => count + steps.length, 0),
          )}
          <Subgoal {segment} number={index + 1} firstStep={before + 1} />
        {/each}
      </article>
    {/key}
  {/snippet}
</Loaded>

<style>
  article {
    overflow-y: auto;
  }
</style>

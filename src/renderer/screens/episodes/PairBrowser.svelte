<script lang="ts">
  import type { Choices } from '../../../contract/routes.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { splitName } from '../../../reports/format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PickList from '../../ui/PickList.svelte';
  import Segments from '../../ui/Segments.svelte';
  import EpisodeReader from './EpisodeReader.svelte';
  import { OUTCOME_LOOKS, outcomeOf } from './outcome.ts';
  import { type Agent, pairUp, playedBy, verdictOf, VERDICTS } from './pairs.ts';

  const { sides, choices }: { sides: { run: RunSummary; agent: Agent }[]; choices: Choices } = $props();
  /** As text, so that news of other runs does not ask again. */
  const wanted = $derived(JSON.stringify(sides.map(({ run, agent }) => ({ runId: run.id, agent }))));
  const query = new Query(async (lab) => {
    const asked: { runId: string; agent: Agent }[] = JSON.parse(wanted);
    const [a, b] = await Promise.all(
      asked.map(async ({ runId, agent }) => playedBy(agent, await lab.listEpisodes(runId, { stage: agent.stage }))),
    );
    return { asked, all: pairUp(a, b) };
  });
</script>

<Loaded {query} what="the episodes">
  {#snippet children({ asked, all })}
    {const pairs = $derived(all.filter((pair) => !choices.verdict || verdictOf(pair) === choices.verdict))}
    {const picked = $derived(
      Math.max(
        0,
        pairs.findIndex(([{ id }]) => String(id) === choices.task),
      ),
    )}
    {const tally = $derived(
      Object.entries(VERDICTS).map(
        ([verdict, title]) =>
          [verdict, `${title} (${all.filter((pair) => verdictOf(pair) === verdict).length})`] as const,
      ),
    )}
    {#if all.length === 0}
      <Empty title="These two played no task in common">
        Choose runs on one benchmark, or evaluate both on the same split.
      </Empty>
    {:else}
      <Segments
        label="Tasks"
        options={[['', `All tasks (${all.length})`], ...tally]}
        value={choices.verdict ?? ''}
        onchange={(verdict) => choose({ verdict })}
      />
      {#if pairs.length === 0}
        <Empty title="No such task">Choose another kind above.</Empty>
      {:else}
        <div class="panes">
          <PickList
            label="Tasks"
            count={pairs.length}
            {picked}
            onpick={(index) => choose({ task: String(pairs[index][0].id) })}
          >
            {#snippet row(index)}
              {const [a, b] = $derived(pairs[index])}
              <span class="row">
                {#each [a, b] as episode, side (side)}<Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} bare />{/each}
              </span>
              <span class="clipped" title={a.taskId}>{a.taskId}</span>
              <span></span>
              <span class="note clipped">{splitName(a.split)} · {a.steps} and {b.steps} steps</span>
            {/snippet}
          </PickList>
          {#each asked as { runId, agent }, side (side)}
            <EpisodeReader {runId} episodeId={pairs[picked][side].id} title="{'AB'[side]}: {agent.title}" />
          {/each}
        </div>
      {/if}
    {/if}
  {/snippet}
</Loaded>

<style>
  .panes {
    grid-template-columns: minmax(13rem, 1fr) repeat(2, minmax(0, 2fr));
  }
</style>

<script lang="ts">
  import { isExample } from '../../../contract/example.ts';
  import type { Result, Run } from '../../../contract/run.ts';
  import {
    formatChange,
    formatCount,
    formatInterval,
    formatPercent,
    formatPoints,
    splitName,
    STAGE_TITLES,
  } from '../../../reports/format.ts';
  import { phaseColor } from '../../format.ts';
  import { runLink } from '../../../contract/routes.ts';
  import Button from '../../ui/Button.svelte';
  import Section from '../../ui/Section.svelte';
  import StageName from '../../ui/StageName.svelte';
  import EvaluateDialog from './EvaluateDialog.svelte';
  import IntervalBar from './IntervalBar.svelte';

  const { run }: { run: Run } = $props();
  const kept = ({ episodes }: Result): string => (isExample(run.id) ? 'a few' : String(episodes));
  const all = $derived([...run.results, ...run.oracles]);
  const splits = $derived([...new Set(all.map((result) => result.split))]);
  const rows = $derived(splits.flatMap((split) => all.filter((result) => result.split === split)));
  let evaluating = $state(false);

  function nameOf(result: Result): string {
    return `${STAGE_TITLES[result.stage]} on ${splitName(result.split)}`;
  }
</script>

{#if evaluating}<EvaluateDialog {run} onclose={() => (evaluating = false)} />{/if}
<Section title="Results">
  {#snippet aside()}{#if run.state === 'finished' && !isExample(run.id)}<Button onclick={() => (evaluating = true)}>
        Evaluate…
      </Button>{/if}{/snippet}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>Agent</th>
          <th>Split</th>
          <th colspan="3">Performance</th>
          <th colspan="2" title="Paired, on the tasks that both agents played">Change from warm-up</th>
          <th class="number" title="Mean of an episode, prompts and outputs">Tokens</th>
          <th class="number" title="Steps that the environment refused">Invalid</th>
          <th class="number" title="Steps that repeat an action with no progress">Looping</th>
          <th class="number">Episodes</th>
        </tr>
      </thead>
      <tbody>
        {#each rows as result (`${result.stage} ${result.checkpoint} ${result.split}`)}
          {const { stage, split, performance, interval, change } = $derived(result)}
          <tr>
            <th scope="row">
              <div class="row">
                <StageName phase={stage} />
                {#if result.checkpoint === 'best'}<span class="note">best</span>{/if}
              </div>
            </th>
            <td>{splitName(split)}</td>
            {#if interval && performance !== null}
              <td class="number estimate"><strong>{formatPoints(performance)}</strong></td>
              <td class="note interval">{formatInterval(interval)}</td>
              <td class="bar"><IntervalBar value={performance} {interval} color={phaseColor(stage)} /></td>
            {:else}
              <td colspan="3" class="muted">No task ended</td>
            {/if}
            <td class="number estimate">{change ? formatChange(change.difference) : ''}</td>
            <td class="note interval">{change ? formatInterval(change.interval, formatChange) : ''}</td>
            <td class="number">{formatCount(result.tokens)}</td>
            <td class="number">{formatPercent(result.invalidRate)}</td>
            <td class="number">{formatPercent(result.loopRate)}</td>
            <td class="number">
              {#if !isExample(run.id) || stage !== 'prompted'}
                <a
                  href={runLink(run.id, 'episodes', { agent: stage, split })}
                  aria-label="Read {kept(result)} episodes of {nameOf(result)}"
                >
                  Read {kept(result)}
                </a>
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <p class="note">
    {run.method === 'reflexion' ? `Pass@${run.experiment.prompting.trials}` : 'Strict pass@1'} from 0 to 100, with 95% intervals
    over tasks.
    {#each rows as result, index (index)}
      {#if result.faults > 0}
        {nameOf(result)}: tasks left unscored because the environment broke: {result.faults}.
      {/if}
    {/each}
    {#if run.oracles.length > 0}An oracle row has the expert in one role: it diagnoses, and is no score.{/if}
    {#if rows.some((result) => result.truncatedCalls > 0)}Some contexts lost their oldest turns.{/if}
  </p>
</Section>

<style>
  .estimate {
    padding-right: 0;
    width: 1%;
  }
  .interval {
    font-variant-numeric: tabular-nums;
    padding-left: var(--space-2);
    white-space: nowrap;
  }
  .bar {
    min-width: 6rem;
    width: 20%;
  }
</style>

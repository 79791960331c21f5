<script lang="ts">
  import { METHODS } from '../../../contract/methods.ts';
  import type { Result, RunSummary } from '../../../contract/run.ts';
  import { formatDuration, formatInterval, formatPoints, splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import { formatMoment } from '../../format.ts';
  import { runLink } from '../../routes.ts';
  import Button from '../../ui/Button.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';

  const FIRST_ROWS = 10;

  const { runs }: { runs: RunSummary[] } = $props();
  let showAll = $state(false);
</script>

{#snippet performance(result: Result | undefined)}
  {#if result?.interval && result.performance !== null}
    {formatPoints(result.performance)} <span class="note">{formatInterval(result.interval)}</span>
    <div class="note">{STAGE_TITLES[result.stage]} · {splitName(result.split)} · n = {result.episodes}</div>
  {:else}
    <span class="muted">–</span>
  {/if}
{/snippet}

<div class="card">
  <table>
    <thead>
      <tr>
        <th>Run</th>
        <th>State</th>
        <th class="number">Latest performance</th>
        <th class="number">Started</th>
        <th class="number">Time</th>
      </tr>
    </thead>
    <tbody>
      {#each showAll ? runs : runs.slice(0, FIRST_ROWS) as run (run.id)}
        <tr>
          <th scope="row">
            <a href={runLink(run.id)}>{run.name}</a>
            <div class="note">{METHODS[run.method].title} · {run.benchmark} · {run.model} · seed {run.seed}</div>
          </th>
          <td><StateBadge state={run.state} /></td>
          <td class="number">{@render performance(run.results.at(-1))}</td>
          <td class="number">{formatMoment(run.createdAt)}</td>
          <td class="number">{formatDuration(run.elapsedSeconds)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if !showAll && runs.length > FIRST_ROWS}
  <Button onclick={() => (showAll = true)}>Show all {runs.length}</Button>
{/if}

<style>
  tbody th {
    overflow-wrap: anywhere;
  }
  a {
    font-weight: 500;
  }
</style>

<script lang="ts">
  import { runLink } from '../../../contract/routes.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { formatDuration } from '../../../reports/format.ts';
  import { formatMoment } from '../../format.ts';
  import Performance from '../../ui/Performance.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import { headlineOf, setupOf } from '../runs/table.ts';

  const { runs }: { runs: RunSummary[] } = $props();
</script>

<div class="card">
  <table>
    <thead>
      <tr>
        <th>Run</th>
        <th>State</th>
        <th class="number">Latest performance</th>
        <th class="number">Created</th>
        <th class="number">Time</th>
      </tr>
    </thead>
    <tbody>
      {#each runs as run (run.id)}
        <tr>
          <th scope="row">
            <a href={runLink(run.id)}>{run.name}</a>
            <div class="note">{setupOf(run)}</div>
          </th>
          <td><StateBadge state={run.state} /></td>
          <td class="number"><Performance {...headlineOf(run)} /></td>
          <td class="number">{formatMoment(run.createdAt)}</td>
          <td class="number">{formatDuration(run.elapsedSeconds)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  tbody th {
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import type { Draft, Estimate } from '../../../contract/api/drafts.ts';
  import { counted, formatBytes } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Facts from '../../ui/Facts.svelte';
  import Notice from '../../ui/Notice.svelte';

  const { draft }: { draft: Draft } = $props();
  const query = new Query((lab) => lab.estimate(draft));
  const estimate = $derived(query.error === undefined ? query.value : undefined);

  function timeOf({ seconds, runs }: Estimate): string {
    if (seconds === null) return 'Set by the endpoint';
    if (runs === 0) return 'None';
    const minutes = Math.ceil(seconds / 60);
    const span =
      minutes < 90
        ? `${minutes} min`
        : minutes < 48 * 60
          ? `${(minutes / 60).toFixed(1)} h`
          : `${Math.round(minutes / 1440)} days`;
    return `${runs > 1 ? 'Up to' : 'About'} ${span}`;
  }

  function basisOf({ runs, measuredRuns }: Estimate): string {
    if (runs === 0) return 'Every cell has a finished run already.';
    const time =
      measuredRuns > 0
        ? `The time is scaled from ${counted(measuredRuns, 'earlier run')} here.`
        : 'The time is a rough guess until this model has run here.';
    return runs > 1 ? `${runs} cells are left to run, and those that share stages take less. ${time}` : time;
  }
</script>

<div class="stack" role="group" aria-label="Estimate" aria-busy={!estimate && query.error === undefined}>
  <Facts
    facts={{
      Time: estimate ? timeOf(estimate) : '–',
      Memory: estimate ? formatBytes(estimate.memoryBytes) : '–',
      ...(estimate?.deviceMemoryBytes ? { 'GPU memory': formatBytes(estimate.deviceMemoryBytes) } : {}),
      Download: estimate ? (estimate.downloadBytes > 0 ? formatBytes(estimate.downloadBytes) : 'None') : '–',
      Device: estimate?.places.join('; ') || '–',
    }}
  />
  {#if query.error !== undefined}
    <Notice tone="warning" title="It cannot start" message={query.error} />
  {:else}
    <p class="note">{estimate ? basisOf(estimate) : 'Checking the model and the devices…'}</p>
  {/if}
</div>

<style>
  div {
    --gap: var(--space-2);
  }
</style>

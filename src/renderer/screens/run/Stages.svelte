<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Run } from '../../../contract/run.ts';
  import { STAGE_TITLES } from '../../../reports/format.ts';
  import { formatProgress } from '../../format.ts';
  import StageBar from '../../ui/StageBar.svelte';

  const { run }: { run: Run } = $props();
</script>

<ol class="card padded" aria-label="Stages">
  {#each run.stages as progress (progress.stage)}
    {const active = $derived(progress.status === 'active')}
    <li class={['stack', { muted: progress.status === 'pending' }]} aria-current={active && 'step'}>
      <div class="row spread name">
        {STAGE_TITLES[progress.stage]}
        {#if progress.status === 'done'}<Check size={14} color="var(--muted)" aria-label="Done" />{/if}
      </div>
      <StageBar {progress} />
      {#if active}
        <div class="row spread note">
          <span class="clipped" title={progress.activity}>{progress.activity}</span>
          <span class="number">{formatProgress(progress)}</span>
        </div>
      {/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: flex;
    gap: var(--space-4);
  }
  li {
    --gap: var(--space-2);
    flex: 1;
  }
  li[aria-current='step'] {
    flex: 2.75;
  }
  .name {
    font-weight: 500;
    white-space: nowrap;
  }
</style>

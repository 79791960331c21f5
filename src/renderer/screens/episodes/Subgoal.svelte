<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Segment } from '../../../contract/episode.ts';
  import Badge from '../../ui/Badge.svelte';
  import Passage from './Passage.svelte';
  import StepRow from './StepRow.svelte';

  const { segment, number, firstStep }: { segment: Segment; number: number; firstStep: number } = $props();
</script>

{#if segment.plan}<Passage label="Plan" text={segment.plan} />{/if}
<section class="card" aria-label="Sub-goal {number}">
  <header>
    <span class="note">Sub-goal {number}</span>
    <h3>{segment.subgoal || '(empty)'}</h3>
    {#if segment.met === true}<Badge label="Met" tone="good" icon={CircleCheck} />{/if}
    {#if segment.met === false}<Badge label="Not met" tone="neutral" icon={CircleDashed} />{/if}
  </header>
  {#if segment.hint}<Passage label="Hint from the benchmark" text={segment.hint} />{/if}
  <ol>
    {#each segment.steps as step, index (index)}<StepRow {step} number={firstStep + index} />{/each}
  </ol>
</section>

<style>
  section {
    flex: none;
    overflow: hidden;
  }
  header {
    align-items: center;
    display: grid;
    gap: var(--space-3);
    grid-template-columns: auto minmax(0, 1fr) auto;
    padding: var(--space-2) var(--space-3);
  }
</style>

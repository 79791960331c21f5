<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Segment } from '../../../contract/episode.ts';
  import Badge from '../../ui/Badge.svelte';
  import { MISTAKE_LOOK } from './outcome.ts';
  import Passage from './Passage.svelte';
  import StepRow from './StepRow.svelte';

  interface Props {
    segment: Segment;
    number: number;
    firstStep: number;
    advantages?: number[];
    /** Whether the sub-goal is just the task. */
    flat: boolean;
  }
  const { segment, number, firstStep, advantages, flat }: Props = $props();
  const titled = $derived(!flat && (segment.subgoal !== '' || segment.tokens !== undefined));
</script>

{#if segment.plan}<Passage label="Plan" text={segment.plan} />{/if}
<div class="card subgoal" role="group" aria-label={titled ? `Sub-goal ${number}` : 'Steps'}>
  {#if titled}<header>
      <span class="note">Sub-goal {number}</span>
      <h3>{segment.subgoal || '(empty)'}</h3>
      {#if segment.mistake}<Badge {...MISTAKE_LOOK} />{:else if segment.met === true}<Badge
          label="Met"
          tone="good"
          icon={CircleCheck}
        />
      {:else if segment.met === false}<Badge label="Not met" tone="neutral" icon={CircleDashed} />{/if}
    </header>{/if}
  {#if segment.hint}<Passage label="Hint from the benchmark" text={segment.hint} />{/if}
  <ol>
    {#each segment.steps as step, index (index)}<StepRow
        {step}
        number={firstStep + index}
        advantage={advantages?.[index]}
      />{/each}
  </ol>
</div>

<style>
  .subgoal {
    container-type: inline-size;
    flex: none;
    overflow: hidden;
  }
  ol:first-child {
    margin-top: -1px;
  }
  header {
    align-items: center;
    display: grid;
    gap: var(--space-3);
    grid-template-columns: auto minmax(0, 1fr) auto;
    padding: var(--space-2) var(--space-3);
  }
</style>

<script lang="ts">
  import type { Episode } from '../../../contract/episode.ts';
  import Passage from './Passage.svelte';
  import Subgoal from './Subgoal.svelte';

  interface Props {
    episode: Episode;
    /** One for each step. */
    advantages?: number[];
    /** Whether the task starts closed. */
    folded?: boolean;
    /** For an episode that has no segment yet. */
    observation?: string;
  }
  const { episode, advantages, folded = false, observation }: Props = $props();
  const seen = $derived(observation ?? episode.segments.at(0)?.observation);
</script>

<Passage label="Task" text={episode.task} open={!folded} />
{#if seen}<Passage label="First observation" text={seen} open={!folded} />{/if}
{#each episode.segments as segment, index (index)}
  {const before = $derived(episode.segments.slice(0, index).reduce((count, { steps }) => count + steps.length, 0))}
  <Subgoal
    {segment}
    number={index + 1}
    firstStep={before + 1}
    advantages={advantages?.slice(before)}
    flat={segment.subgoal === episode.task}
  />
{/each}

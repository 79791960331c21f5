<script lang="ts">
  import type { Stage } from '../../../contract/experiment.ts';
  import StageName from '../../ui/StageName.svelte';

  const { stages, stage, onpick }: { stages: Stage[]; stage: Stage; onpick: (stage: Stage) => void } = $props();
</script>

<div class="card" role="group" aria-label="Stage">
  {#each stages as option (option)}
    <button type="button" aria-pressed={option === stage} onclick={() => onpick(option)}>
      <StageName phase={option} />
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
  }
  button {
    background: none;
    border: none;
    border-radius: var(--space-1);
    color: var(--muted);
    cursor: pointer;
    font-size: var(--text-small);
    font-weight: 500;
    padding: var(--space-1) var(--space-3);
  }
  button:hover,
  button[aria-pressed='true'] {
    color: var(--ink);
  }
  button[aria-pressed='true'] {
    background: var(--sunken);
  }
</style>

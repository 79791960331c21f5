<script lang="ts">
  import { isLive, type RunSummary } from '../../../contract/run.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Section from '../../ui/Section.svelte';
  import LiveRun from './LiveRun.svelte';
  import PastRuns from './PastRuns.svelte';
  import Presets from './Presets.svelte';

  const { runs }: { runs: Query<RunSummary[]> } = $props();
  const presets = new Query((lab) => lab.presets());
</script>

<svelte:head><title>Multi² Lab</title></svelte:head>

<div class="page">
  <Loaded query={runs} what="the runs">
    {#snippet children(all)}
      {const live = $derived(all.filter((run) => isLive(run.state)).reverse())}
      {const past = $derived(all.filter((run) => !isLive(run.state)))}
      {#if all.length === 0}
        <header class="stack">
          <h1>Train your first agent</h1>
          <p class="muted">
            A planner sets sub-goals and an executor carries them out. A run trains both on this machine, evaluates the
            agent after each stage, and goes on if you close the lab.
          </p>
        </header>
      {:else}
        <h1>Home</h1>
      {/if}
      {#if live.length > 0}
        <Section title="Running">
          {#each live as run (run.id)}<LiveRun {run} />{/each}
        </Section>
      {/if}
      {#if past.length > 0}
        <Section title="Past runs"><PastRuns runs={past} /></Section>
      {/if}
      <Loaded query={presets} what="the presets">
        {#snippet children(offered)}<Presets presets={offered} firstLaunch={all.length === 0} />{/snippet}
      </Loaded>
    {/snippet}
  </Loaded>
</div>

<style>
  header {
    --gap: var(--space-2);
    max-width: 44rem;
  }
</style>

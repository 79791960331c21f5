<script lang="ts">
  import { Query } from '../../lab/query.svelte.ts';
  import { type Choices, RUN_TABS, runLink, type RunTab } from '../../routes.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Episodes from '../episodes/Episodes.svelte';
  import Curves from './Curves.svelte';
  import Log from './Log.svelte';
  import Results from './Results.svelte';
  import RunHeader from './RunHeader.svelte';
  import Settings from './Settings.svelte';
  import Stages from './Stages.svelte';
  import StateNotice from './StateNotice.svelte';

  const { runId, tab, choices }: { runId: string; tab: RunTab; choices: Choices } = $props();
  const query = new Query(
    (lab) => lab.getRun(runId),
    (changed) => changed.startsWith(runId),
  );
</script>

<svelte:head><title>{query.value?.name ?? 'Run'} · Multi² Lab</title></svelte:head>

<div class={['page', { fitted: tab === 'episodes' || tab === 'log' }]}>
  <Loaded {query} what="this run">
    {#snippet children(run)}
      <div class="stack">
        <RunHeader {run} />
        <nav aria-label="Run">
          {#each Object.entries(RUN_TABS) as [name, label] (name)}
            <a href={runLink(run.id, name as RunTab)} aria-current={name === tab && 'page'}>{label}</a>
          {/each}
        </nav>
      </div>
      {#if tab === 'overview'}
        <StateNotice {run} />
        <Stages {run} />
        {#if run.results.length > 0}<Results {run} />{/if}
        <Curves {run} />
      {:else if tab === 'episodes'}
        <Episodes runId={run.id} {choices} />
      {:else if tab === 'settings'}
        <Settings {run} />
      {:else}
        <Log runId={run.id} />
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  /* These tabs scroll their own panes. */
  .fitted {
    height: 100%;
    min-height: 32rem;
  }
  nav {
    border-bottom: var(--border);
    display: flex;
    gap: var(--space-5);
  }
  a {
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 500;
    margin-bottom: -1px;
    padding: var(--space-2) 0;
    text-decoration: none;
  }
  a:hover,
  a[aria-current='page'] {
    color: var(--ink);
  }
  a[aria-current='page'] {
    border-color: var(--accent);
  }
</style>

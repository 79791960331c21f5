<script lang="ts">
  import { Query } from './lab/query.svelte.ts';
  import { parseRoute } from './routes.ts';
  import Home from './screens/home/Home.svelte';
  import RunScreen from './screens/run/RunScreen.svelte';
  import OutageNotice from './shell/OutageNotice.svelte';
  import Sidebar from './shell/Sidebar.svelte';

  let route = $state.raw(parseRoute(location.hash));
  const runs = new Query(
    (lab) => lab.listRuns(),
    () => true,
  );
  const openRunId = $derived(route.screen === 'run' ? route.runId : undefined);
</script>

<svelte:window onhashchange={() => (route = parseRoute(location.hash))} />

<div class="app">
  <Sidebar runs={runs.value ?? []} {openRunId} />
  <main>
    <OutageNotice />
    {#key openRunId}
      <div class="screen">
        {#if route.screen === 'run'}
          <RunScreen runId={route.runId} tab={route.tab} choices={route.choices} />
        {:else}
          <Home {runs} />
        {/if}
      </div>
    {/key}
  </main>
</div>

<style>
  .app {
    display: grid;
    grid-template: 100dvh / 13rem minmax(0, 1fr);
  }
  main {
    display: flex;
    flex-direction: column;
  }
  .screen {
    flex: 1;
    overflow-y: auto;
    position: relative;
    scrollbar-gutter: stable;
  }
</style>

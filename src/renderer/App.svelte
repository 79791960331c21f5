<script lang="ts">
  import type { Component } from 'svelte';
  import type { Screen } from '../contract/routes.ts';
  import { followRuns } from './lab/runs.ts';
  import { place } from './navigation.svelte.ts';
  import Compare from './screens/compare/Compare.svelte';
  import DatasetScreen from './screens/datasets/DatasetScreen.svelte';
  import Datasets from './screens/datasets/Datasets.svelte';
  import DraftScreen from './screens/draft/DraftScreen.svelte';
  import Pairs from './screens/episodes/Pairs.svelte';
  import Grids from './screens/grids/Grids.svelte';
  import GridScreen from './screens/grids/GridScreen.svelte';
  import Home from './screens/home/Home.svelte';
  import Playground from './screens/playground/Playground.svelte';
  import Reports from './screens/reports/Reports.svelte';
  import RunScreen from './screens/run/RunScreen.svelte';
  import Runs from './screens/runs/Runs.svelte';
  import type { ScreenProps } from './screens/screen.ts';
  import Settings from './screens/settings/Settings.svelte';
  import DropTarget from './shell/DropTarget.svelte';
  import OutageNotice from './shell/OutageNotice.svelte';
  import Sidebar from './shell/Sidebar.svelte';
  import Toasts from './shell/Toasts.svelte';
  import Loaded from './ui/Loaded.svelte';

  const SCREENS: Record<Screen, Component<ScreenProps> | Component<Record<string, never>>> = {
    home: Home,
    new: DraftScreen,
    study: DraftScreen,
    runs: Runs,
    run: RunScreen,
    compare: Compare,
    datasets: Datasets,
    dataset: DatasetScreen,
    episodes: Pairs,
    grids: Grids,
    grid: GridScreen,
    reports: Reports,
    playground: Playground,
    settings: Settings,
  };

  const runs = followRuns();
  const { screen, choices } = $derived(place.route);
  const Shown = $derived(SCREENS[screen] as Component<ScreenProps>);
  let main: HTMLElement;
</script>

<div class="app">
  <Sidebar runs={runs.value ?? []} onskip={() => main.focus()} />
  <main bind:this={main} tabindex="-1">
    <OutageNotice />
    {#key `${screen} ${choices.id}`}
      <div class="screen">
        <Loaded query={runs} what="the runs" padded>
          {#snippet children(all)}<Shown runs={all} {choices} />{/snippet}
        </Loaded>
      </div>
    {/key}
    <Toasts />
    <DropTarget />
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
    outline: none;
  }
  .screen {
    flex: 1;
    overflow-y: auto;
    position: relative;
    scrollbar-gutter: stable;
  }
</style>

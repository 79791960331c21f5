<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Database from '@lucide/svelte/icons/database';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Gamepad from '@lucide/svelte/icons/gamepad-2';
  import Grid from '@lucide/svelte/icons/grid-3x3';
  import House from '@lucide/svelte/icons/house';
  import List from '@lucide/svelte/icons/list';
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import Settings from '@lucide/svelte/icons/settings';
  import { link, runLink, type Section, sectionOf, SECTIONS } from '../../contract/routes.ts';
  import type { RunSummary } from '../../contract/run.ts';
  import icon from '../icon.svg';
  import { place } from '../navigation.svelte.ts';
  import Meter from '../ui/Meter.svelte';
  import StageBar from '../ui/StageBar.svelte';
  import Chores from './Chores.svelte';

  const ICONS: Record<Section, LucideIcon> = {
    home: House,
    new: FlaskConical,
    runs: List,
    datasets: Database,
    episodes: MessagesSquare,
    grids: Grid,
    reports: ChartColumn,
    playground: Gamepad,
    settings: Settings,
  };

  const { runs, onskip }: { runs: RunSummary[]; onskip: () => void } = $props();
  const working = $derived(runs.filter(({ state }) => state === 'running' || state === 'stopping'));
  const queued = $derived(runs.filter(({ state }) => state === 'queued').length);
</script>

<nav class="stack" aria-label="Lab">
  <button type="button" class="card skip" onclick={onskip}>Skip to the screen</button>
  <div class="row brand"><img src={icon} alt="" width="24" height="24" />Multi² Lab</div>
  {#each Object.entries(ICONS) as [Section, LucideIcon][] as [section, Icon] (section)}
    <a class="row" href={link(section)} aria-current={section === sectionOf(place.route.screen) && 'page'}>
      <Icon size={16} />{SECTIONS[section]}
    </a>
  {/each}
  <div class="stack activity">
    {#each working as run (run.id)}
      <a class="stack" href={runLink(run.id)}>
        <span class="clipped">{run.name}</span>
        {#if run.progress}<StageBar progress={run.progress} />{:else}<Meter label="Starting" share={0} />{/if}
      </a>
    {/each}
    {#if queued > 0}<a class="note" href={link('runs')}>{queued} in the queue</a>{/if}
    <Chores />
  </div>
</nav>

<style>
  nav {
    --gap: var(--space-1);
    background: var(--surface);
    border-right: var(--border);
    overflow-y: auto;
    padding: var(--space-5) var(--space-3) var(--space-3);
  }
  .skip {
    padding: var(--space-2);
    position: absolute;
    top: -10rem;
  }
  .skip:focus {
    top: var(--space-5);
  }
  .brand {
    font-size: var(--text-heading);
    font-weight: 600;
    padding: var(--space-1) var(--space-2) var(--space-4);
  }
  a {
    border-radius: var(--radius);
    padding: var(--space-2);
    text-decoration: none;
  }
  a:not(.note) {
    color: inherit;
  }
  a.row {
    gap: var(--space-3);
  }
  a:hover {
    background: var(--page);
  }
  a[aria-current='page'] {
    background: var(--sunken);
    font-weight: 500;
  }
  .activity {
    margin-top: auto;
  }
</style>

<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import { link, runLink } from '../../../contract/routes.ts';
  import { showValue } from '../../../contract/settings.ts';
  import { counted } from '../../format.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Page from '../../ui/Page.svelte';
  import Performance from '../../ui/Performance.svelte';
  import Section from '../../ui/Section.svelte';
  import { differingSettings, headlineOf, settingOf } from '../runs/table.ts';
  import type { ScreenProps } from '../screen.ts';
  import Overlay from './Overlay.svelte';

  const MOST_RUNS = 30;

  const { runs: all, choices }: ScreenProps = $props();
  const ids = $derived(choices.runs?.split(',') ?? []);
  const runs = $derived(all.filter(({ id }) => ids.includes(id)).reverse());
</script>

<Page title="Compare {counted(runs.length, 'run')}">
  {#snippet actions()}
    <Button icon={MessagesSquare} href={link('episodes', { a: runs.at(0)?.id, b: runs.at(1)?.id })}>
      Episodes side by side
    </Button>
    <Button icon={ChartColumn} href={link('reports', { sources: choices.runs })}>Report</Button>
  {/snippet}
  {#if runs.length < 2 || runs.length > MOST_RUNS}
    <Empty title="Choose from 2 to {MOST_RUNS} runs">
      Tick them in <a href={link('runs')}>Runs</a>. A report takes any number.
    </Empty>
  {:else}
    <Section title="What differs">
      <div class="card scrolls">
        <table>
          <thead>
            <tr>
              <th>Setting</th>
              {#each runs as { id, name } (id)}<th><a href={runLink(id)}>{name}</a> {id.slice(0, 4)}</th>{/each}
            </tr>
          </thead>
          <tbody>
            <tr>
              <th scope="row">Performance</th>
              {#each runs as run (run.id)}<td><Performance {...headlineOf(run)} /></td>{/each}
            </tr>
            {#each differingSettings(runs) as path (path)}
              <tr>
                <th scope="row"><code>{path}</code></th>
                {#each runs as run (run.id)}<td>{showValue(settingOf(run, path))}</td>{/each}
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    </Section>
    <Overlay {runs} />
  {/if}
</Page>

<style>
  .card {
    max-height: 22rem;
  }
  thead th {
    background: var(--surface);
    position: sticky;
    top: 0;
  }
  td {
    min-width: 12rem;
    overflow-wrap: anywhere;
  }
  code {
    white-space: nowrap;
  }
</style>

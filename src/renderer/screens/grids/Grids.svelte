<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { isExample } from '../../../contract/example.ts';
  import { link } from '../../../contract/routes.ts';
  import { formatMoment } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Meter from '../../ui/Meter.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Page from '../../ui/Page.svelte';
  import Section from '../../ui/Section.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import ExampleCard from '../home/ExampleCard.svelte';
  import PresetCard from '../home/PresetCard.svelte';
  import { finishedCells, movesCells } from './matrix.ts';

  const query = new Query((lab) => lab.listGrids(), movesCells);
  const presets = new Query((lab) => lab.presets());
</script>

<Page
  title="Grids"
  about="A grid runs every combination of variants, backbones, benchmarks and seeds, and trains each shared stage once."
>
  {#snippet actions()}<Button primary icon={Plus} href={link('study')}>New grid</Button>{/snippet}
  <Loaded {query} what="the grids">
    {#snippet children({ grids, faults })}
      {#each faults as fault (fault)}<Notice tone="bad" title="A grid cannot be read" message={fault} />{/each}
      {#if grids.length === 0}
        <Empty title="No grids yet"><a href={link('study')}>Tick your own</a>, or start from a study below.</Empty>
      {:else}
        <div class="card">
          <table>
            <thead>
              <tr><th>Grid</th><th>State</th><th colspan="2">Finished cells</th><th class="number">Last run</th></tr>
            </thead>
            <tbody>
              {#each grids as grid (grid.id)}
                {const { id, name, cells } = $derived(grid)}
                <tr>
                  <th scope="row">
                    <a href={link('grid', { id })}>{name}</a>
                    <div class="note clipped">{[...new Set(cells.map(({ variant }) => variant))].join(' · ')}</div>
                  </th>
                  <td><StateBadge state={grid.state} /></td>
                  <td class="meter">
                    <Meter label="Finished cells of {name}" share={finishedCells(grid) / cells.length} />
                  </td>
                  <td class="count">{finishedCells(grid)} of {cells.length}</td>
                  <td class="number">{formatMoment(grid.createdAt)}</td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
      {#if !grids.some(({ id }) => isExample(id))}<ExampleCard />{/if}
    {/snippet}
  </Loaded>
  <Section title="Ready-made studies">
    <div class="cards">
      {#each (presets.value ?? []).filter(({ experiment }) => !experiment) as preset (preset.id)}<PresetCard
          {preset}
        />{/each}
    </div>
  </Section>
</Page>

<style>
  tbody th {
    max-width: 0;
    width: 45%;
  }
  .meter {
    width: 15%;
  }
  .count {
    white-space: nowrap;
  }
</style>

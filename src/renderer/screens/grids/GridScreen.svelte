<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Play from '@lucide/svelte/icons/play';
  import Plus from '@lucide/svelte/icons/plus';
  import Square from '@lucide/svelte/icons/square';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { isExample } from '../../../contract/example.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link, runLink } from '../../../contract/routes.ts';
  import { isResumable } from '../../../contract/run.ts';
  import { formatInterval, formatPoints, splitName } from '../../../reports/format.ts';
  import { counted, methodColor } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Page from '../../ui/Page.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Swatch from '../../ui/Swatch.svelte';
  import LiveRun from '../home/LiveRun.svelte';
  import IntervalBar from '../run/IntervalBar.svelte';
  import type { ScreenProps } from '../screen.ts';
  import ExampleNotice from './ExampleNotice.svelte';
  import { finishedCells, matrixOf, movesCells } from './matrix.ts';

  const { runs, choices }: ScreenProps = $props();
  const id = $derived(choices.id ?? '');
  const query = new Query((lab) => lab.getGrid(id), movesCells);
  const ids = $derived(new Set(query.value?.cells.map(({ run }) => run)));
  const own = $derived(runs.filter((run) => ids.has(run.id)));
  const failed = $derived(own.filter(({ state }) => state === 'failed'));

  async function remove(lab: LabApi): Promise<void> {
    await lab.removeExample();
    go(link('grids'));
  }
</script>

<Loaded {query} what="this grid" padded>
  {#snippet children(grid)}
    {const { columns, rows } = $derived(matrixOf(grid))}
    {const lacking = $derived(grid.cells.filter(({ state }) => state === 'missing' || isResumable(state)).length)}
    <Page title={grid.name} about="{finishedCells(grid)} of {counted(grid.cells.length, 'cell')} finished">
      {#snippet badge()}<StateBadge state={grid.state} />{/snippet}
      {#snippet actions()}
        {#if grid.state === 'running'}<ActionButton
            icon={Square}
            what="stop the grid"
            request={(lab) => lab.stopGrid(id)}
          >
            Stop
          </ActionButton>{/if}
        {#if isExample(grid.id)}
          <ActionButton icon={Trash} what="remove the example" request={remove}>Remove</ActionButton>
          <Button icon={Play} href={link('study', { preset: 'claims' })}>Set up claims</Button>
        {:else}
          {#if lacking > 0}
            <ActionButton primary icon={Play} what="run the grid" request={(lab) => lab.fillGrid(id)}>
              Run what is missing ({lacking})
            </ActionButton>
          {/if}
          <Button icon={Plus} href={link('study', { grid: id })}>Extend</Button>
        {/if}
        {#if grid.results.length > 0}<Button
            primary={grid.state === 'finished'}
            icon={ChartColumn}
            href={link('reports', { sources: id })}
          >
            Report
          </Button>{/if}
      {/snippet}
      {#if isExample(grid.id)}<ExampleNotice />{/if}
      {#if failed.length > 0}
        <Notice tone="bad" title="{counted(failed.length, 'cell')} failed" message={failed[0].error?.message}>
          <p>Open <a href={runLink(failed[0].id)}>the run</a> for the details, then run what is missing.</p>
        </Notice>
      {/if}
      {#each own.filter(({ state }) => state === 'running' || state === 'stopping') as run (run.id)}<LiveRun
          {run}
        />{/each}
      <div class="stack">
        <div class="card">
          <table aria-label="Cells">
            <thead>
              <tr>
                <th>Variant</th>{#each columns as column, index (index)}<th>{column}</th>{/each}
              </tr>
            </thead>
            <tbody>
              {#each rows as { variant, title, method, boxes } (variant)}
                <tr>
                  <th scope="row"><Swatch color={methodColor(method)} label={title} /></th>
                  {#each boxes as { seeds, results }, column (column)}
                    <td>
                      <div class="box">
                        <div class="row wrapped seeds">
                          {#each seeds as { seed, run, state }, index (index)}
                            {#if run && state !== 'missing'}
                              <a class="row tag" href={runLink(run)}><StateBadge {state} bare /> seed {seed}</a>
                            {:else}
                              <span class="tag missing">seed {seed}<span class="unseen">, missing</span></span>
                            {/if}
                          {/each}
                        </div>
                        <div>
                          {#each results as { split, performance, interval, seeds: count, episodes }, index (index)}
                            <div class="result">
                              <span class="note">{splitName(split)}</span>
                              <strong class="number">{formatPoints(performance)}</strong>
                              <span class="note">{formatInterval(interval)}</span>
                              <IntervalBar value={performance} {interval} color={methodColor(method)} />
                              <span class="note">{counted(count, 'seed')}, n = {episodes}</span>
                            </div>
                          {/each}
                        </div>
                      </div>
                    </td>
                  {/each}
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
        <p class="note">
          The final agent's performance from 0 to 100: the mean over the finished seeds, with its 95% interval.
        </p>
      </div>
    </Page>
  {/snippet}
</Loaded>

<style>
  tbody th {
    font-weight: 500;
    max-width: 20rem;
    width: 14rem;
  }
  .box {
    align-items: center;
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2) var(--space-5);
    min-height: var(--space-6);
  }
  .box > :last-child {
    flex: 1 1 22rem;
    max-width: 44rem;
  }
  .tag {
    color: inherit;
    gap: var(--space-1);
    line-height: var(--space-5);
  }
  .missing {
    background: none;
    border: 1px dashed var(--edge);
    color: var(--muted);
  }
  .result {
    align-items: center;
    display: grid;
    gap: var(--space-2);
    grid-template-columns: minmax(2rem, max-content) 2.5rem 5.5rem minmax(3rem, 1fr) 7rem;
    white-space: nowrap;
  }
</style>

<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import Upload from '@lucide/svelte/icons/upload';
  import { link } from '../../../contract/routes.ts';
  import { benchmarkTitle, formatCount, formatPercent } from '../../../reports/format.ts';
  import { formatMoment } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Page from '../../ui/Page.svelte';
  import type { ScreenProps } from '../screen.ts';
  import GenerateDialog from './GenerateDialog.svelte';
  import ImportDialog from './ImportDialog.svelte';

  const { choices }: ScreenProps = $props();
  const query = new Query(
    (lab) => lab.listDatasets(),
    ({ topic }) => topic === 'datasets',
  );
  let making = $state<'import' | 'generate'>();

  function close(): void {
    making = undefined;
    choose({ import: undefined });
  }
</script>

<Page
  title="Datasets"
  about="Recorded episodes to train on. Without one, a run generates its own from the benchmark's expert."
>
  {#snippet actions()}
    <Button icon={Sparkles} onclick={() => (making = 'generate')}>Generate</Button>
    <Button primary icon={Upload} onclick={() => (making = 'import')}>Import</Button>
  {/snippet}
  <Loaded {query} what="the datasets">
    {#snippet children({ datasets, faults })}
      {#each faults as fault (fault)}<Notice tone="bad" title="A dataset cannot be read" message={fault} />{/each}
      {#if datasets.length > 0}
        <div class="card">
          <table>
            <thead>
              <tr>
                <th>Dataset</th>
                <th>Benchmark</th>
                {#each ['Episodes', 'Sub-goals', 'Steps', 'Solved', 'Added'] as title (title)}<th class="number">
                    {title}
                  </th>{/each}
              </tr>
            </thead>
            <tbody>
              {#each datasets as { name, source, benchmark, episodes, executorRows, steps, solved, createdAt } (name)}
                <tr>
                  <th scope="row">
                    <a href={link('dataset', { id: name })}>{name}</a>
                    <div class="note clipped" title={source}>From {source}</div>
                  </th>
                  <td>{benchmarkTitle(benchmark)}</td>
                  {#each [episodes, executorRows, steps] as count, column (column)}<td class="number">
                      {formatCount(count)}
                    </td>{/each}
                  <td class="number">{formatPercent(solved / episodes)}</td>
                  <td class="number">{formatMoment(createdAt)}</td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
      <Empty title={datasets.length > 0 ? 'Drop a file or a folder to import it' : 'No datasets yet'}>
        {#if datasets.length === 0}Drop a file or a folder anywhere in the window, or press Import.<br />{/if}
        The lab reads conversations, ScienceWorld histories and the paper's layout, as JSON, JSONL, gzip or Parquet.
      </Empty>
    {/snippet}
  </Loaded>
</Page>

{#if making === 'import' || choices.import}
  {#key choices.import}<ImportDialog given={choices.import} onclose={close} />{/key}
{:else if making === 'generate'}
  <GenerateDialog onclose={close} />
{/if}

<style>
  tbody th {
    max-width: 0;
    width: 35%;
  }
</style>

<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Dataset } from '../../../contract/dataset.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link } from '../../../contract/routes.ts';
  import { benchmarkTitle } from '../../../reports/format.ts';
  import { counted } from '../../format.ts';
  import { discard } from '../../lab/discard.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import ExportButton from '../../ui/ExportButton.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Page from '../../ui/Page.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import type { ScreenProps } from '../screen.ts';
  import DatasetEpisodes from './DatasetEpisodes.svelte';
  import DatasetSummary from './DatasetSummary.svelte';

  const { choices }: ScreenProps = $props();
  const name = $derived(choices.id ?? '');
  const tab = $derived(choices.tab ?? 'episodes');
  const query = new Query((lab) => lab.getDataset(name));

  function trainingLink({ benchmark, rule }: Dataset): string {
    const preset = benchmark === 'alfworld' || benchmark === 'scienceworld' ? benchmark : 'quickstart';
    const cut = benchmark === 'textcraft' && rule === 'paper' ? { 'benchmark.subgoals': rule } : {};
    return link('new', {
      preset,
      set: JSON.stringify({ name, 'benchmark.name': benchmark, ...cut, 'data.dataset': name }),
    });
  }

  async function remove(lab: LabApi): Promise<void> {
    await discard(lab, 'datasets', [name], name);
    go(link('datasets'));
  }
</script>

<Loaded {query} what="this dataset" padded>
  {#snippet children(dataset)}
    {const sizes = $derived([
      counted(dataset.episodes, 'episode'),
      counted(dataset.executorRows, 'sub-goal'),
      counted(dataset.steps, 'step'),
    ])}
    <Page title={name} about={[benchmarkTitle(dataset.benchmark), ...sizes].join(' · ')} fitted={tab === 'episodes'}>
      {#snippet actions()}
        <Button primary icon={FlaskConical} href={trainingLink(dataset)}>Train on it</Button>
        <ExportButton request={{ kind: 'dataset', name }}>Export</ExportButton>
        <ActionButton icon={Trash} label="Delete" what="delete the dataset" request={remove} />
      {/snippet}
      {#snippet tabs()}
        <Tabs
          label="Dataset"
          tabs={{ episodes: 'Episodes', summary: 'Summary' }}
          current={tab}
          linkTo={(other) => link('dataset', { id: name, tab: other })}
        />
      {/snippet}
      {#if tab === 'episodes'}<DatasetEpisodes {dataset} {choices} />{:else}<DatasetSummary {dataset} />{/if}
    </Page>
  {/snippet}
</Loaded>

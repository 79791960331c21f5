<script lang="ts">
  import { link, RUN_TABS, runLink } from '../../../contract/routes.ts';
  import { formatDuration, methodTitle } from '../../../reports/format.ts';
  import { formatMoment } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { go } from '../../navigation.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Page from '../../ui/Page.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import Episodes from '../episodes/Episodes.svelte';
  import RunActions from '../runs/RunActions.svelte';
  import { setupOf } from '../runs/table.ts';
  import type { ScreenProps } from '../screen.ts';
  import Curves from './Curves.svelte';
  import Log from './Log.svelte';
  import NewestEpisodes from './NewestEpisodes.svelte';
  import Results from './Results.svelte';
  import RunExports from './RunExports.svelte';
  import Settings from './Settings.svelte';
  import Stages from './Stages.svelte';
  import StateNotice from './StateNotice.svelte';

  const { choices }: ScreenProps = $props();
  const id = $derived(choices.id ?? '');
  const tab = $derived(choices.tab ?? 'overview');
  const query = new Query(
    (lab) => lab.getRun(id),
    ({ runId }) => runId?.startsWith(id) ?? false,
  );
</script>

<Loaded {query} what="this run" padded>
  {#snippet children(run)}
    {const about = $derived(
      [setupOf(run, methodTitle(run.experiment)), formatMoment(run.createdAt), formatDuration(run.elapsedSeconds)].join(
        ' · ',
      ),
    )}
    <Page title={run.name} {about} fitted={tab === 'episodes' || tab === 'log'}>
      {#snippet badge()}
        <StateBadge state={run.state} />
        {#each run.tags as tag (tag)}<span class="tag">{tag}</span>{/each}
      {/snippet}
      {#snippet actions()}<RunActions runs={[run]} ondelete={() => go(link('runs'))} />{/snippet}
      {#snippet tabs()}
        <Tabs label="Run" tabs={RUN_TABS} current={tab} linkTo={(other) => runLink(run.id, other)} />
      {/snippet}
      {#if tab === 'episodes'}
        <Episodes runId={run.id} {choices} />
      {:else if tab === 'settings'}
        <Settings {run} />
      {:else if tab === 'log'}
        <Log runId={run.id} />
      {:else}
        <StateNotice {run} />
        <Stages {run} />
        {#if run.results.length > 0 || run.state === 'finished'}<Results {run} />{/if}
        <Curves {run} />
        <NewestEpisodes runId={run.id} />
        <RunExports {run} />
      {/if}
    </Page>
  {/snippet}
</Loaded>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { SvelteSet } from 'svelte/reactivity';
  import { link } from '../../../contract/routes.ts';
  import { formatCount } from '../../../reports/format.ts';
  import { counted } from '../../format.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import { labelOf } from '../../ui/fields.ts';
  import Page from '../../ui/Page.svelte';
  import Search from '../../ui/Search.svelte';
  import Select from '../../ui/Select.svelte';
  import type { ScreenProps } from '../screen.ts';
  import Queue from './Queue.svelte';
  import RunActions from './RunActions.svelte';
  import RunTable from './RunTable.svelte';
  import { filterRuns, sortRuns } from './table.ts';

  const { runs, choices }: ScreenProps = $props();
  const ticked = new SvelteSet<string>();
  const order = $derived(choices.order ?? '-started');
  const shown = $derived(sortRuns(filterRuns(runs, choices), order));
  const selected = $derived(ticked.size > 0 ? shown.filter(({ id }) => ticked.has(id)) : []);
  const states = $derived([...new Set(runs.map(({ state }) => state))].sort());
  const tags = $derived([...new Set(runs.flatMap((run) => run.tags))].sort());
</script>

<Page title="Runs" fitted>
  {#snippet actions()}<Button primary icon={Plus} href={link('new')}>New experiment</Button>{/snippet}
  {#if runs.length === 0}
    <Empty title="No runs yet">
      Start the <a href={link('home')}>quickstart</a>, or <a href={link('new')}>set up your own</a>.
    </Empty>
  {:else}
    <Queue {runs} />
    <div class="toolbar">
      {#if selected.length > 0}
        <RunActions runs={selected} />
        <span class="row pushed muted">
          {counted(selected.length, 'run')} selected <Button quiet onclick={() => ticked.clear()}>Clear</Button>
        </span>
      {:else}
        <Search label="Search runs and settings" value={choices.text} onchange={(text) => choose({ text })} />
        <Select
          label="State"
          none="All"
          options={states.map((state) => [state, labelOf(state)])}
          value={choices.state}
          onchange={(state) => choose({ state })}
        />
        {#if tags.length > 0}
          <Select
            label="Tag"
            none="All"
            options={tags.map((tag) => [tag, tag])}
            value={choices.tag}
            onchange={(tag) => choose({ tag })}
          />
        {/if}
        <span class="pushed muted" role="status">{formatCount(shown.length)} of {counted(runs.length, 'run')}</span>
      {/if}
    </div>
    {#if shown.length > 0}
      <RunTable runs={shown} {order} {ticked} />
    {:else}
      <Empty title="No run matches"><a href={link('runs')}>Clear the filters</a> to see all.</Empty>
    {/if}
  {/if}
</Page>

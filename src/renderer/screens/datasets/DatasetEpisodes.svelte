<script lang="ts">
  import { DATASET_TRAITS, type DatasetFilter } from '../../../contract/api/datasets.ts';
  import type { Dataset } from '../../../contract/dataset.ts';
  import { type Choices, link } from '../../../contract/routes.ts';
  import { formatCount } from '../../../reports/format.ts';
  import { counted } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PickList from '../../ui/PickList.svelte';
  import Search from '../../ui/Search.svelte';
  import Select from '../../ui/Select.svelte';
  import { OUTCOME_LOOKS, outcomeOf } from '../episodes/outcome.ts';
  import DatasetEpisode from './DatasetEpisode.svelte';

  /** The page in view is held with the one on each side of it. */
  const PAGE = 40;
  const TRAIT_TITLES = { solved: 'Solved', unsolved: 'Not solved', refused: 'With a refused step' };

  const { dataset, choices }: { dataset: Dataset; choices: Choices } = $props();
  const { name } = $derived(dataset);
  const { text, trait } = $derived(choices);
  const filter: DatasetFilter = $derived({ text, trait: DATASET_TRAITS.find((known) => known === trait) });
  let page = $state(0);
  let picked = $state(0);
  const query = new Query(async (lab) => {
    const start = Math.max(0, page - 1) * PAGE;
    return { start, ...(await lab.datasetRows(name, filter, start, 3 * PAGE)) };
  });
  const open = new Query(async (lab) => (await lab.datasetRows(name, filter, picked, 1)).rows);

  function narrow(changes: Choices): void {
    [page, picked] = [0, 0];
    choose(changes);
  }
</script>

<div class="toolbar">
  <Search label="Search all text" value={text} onchange={(typed) => narrow({ text: typed })} />
  <Select
    label="Show"
    none="All"
    options={DATASET_TRAITS.map((known) => [known, TRAIT_TITLES[known]])}
    value={trait}
    onchange={(chosen) => narrow({ trait: chosen })}
  />
  {#if query.value}<span class="pushed muted" role="status">
      {formatCount(query.value.total)} of {counted(dataset.episodes, 'episode')}
    </span>{/if}
</div>
<Loaded {query} what="the episodes">
  {#snippet children({ start, total, rows })}
    {#if total === 0}
      <Empty title="No episode matches">
        <a href={link('dataset', { id: name })}>Clear the filters</a> to see all.
      </Empty>
    {:else}
      <div class="panes">
        <PickList
          label="Episodes"
          count={total}
          {picked}
          onpick={(index) => (picked = index)}
          onview={(first, end) => (page = Math.floor((first + end) / 2 / PAGE))}
        >
          {#snippet row(index)}
            {const shown = $derived(index >= start ? rows.at(index - start) : undefined)}
            {#if shown}
              <Badge {...OUTCOME_LOOKS[outcomeOf(shown)]} bare />
              <span class="clipped" title={shown.goal}>{shown.goal}</span>
              <span class="note number">{formatCount(shown.index + 1)}</span>
              <span class="note clipped">{counted(shown.subgoals, 'sub-goal')} · {counted(shown.steps, 'step')}</span>
            {:else}
              <span class="note">Loading…</span>
            {/if}
          {/snippet}
        </PickList>
        {#if open.value?.length}<DatasetEpisode {name} index={open.value[0].index} {choices} />{/if}
      </div>
    {/if}
  {/snippet}
</Loaded>

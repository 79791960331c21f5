<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare-arrows';
  import { type Choices, link, runLink } from '../../../contract/routes.ts';
  import type { EpisodeSummary } from '../../../contract/run.ts';
  import { formatCount, splitName, STAGE_TITLES } from '../../../reports/format.ts';
  import { counted } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PickList from '../../ui/PickList.svelte';
  import Select from '../../ui/Select.svelte';
  import EpisodeReader from './EpisodeReader.svelte';
  import { originOf, OUTCOME_LOOKS, outcomeOf } from './outcome.ts';

  const props: { runId: string; choices: Choices } = $props();
  const { runId: id, choices } = $derived(props);
  const query = new Query(
    (lab) => lab.listEpisodes(id, {}),
    ({ runId }) => runId === id,
  );

  function matches(episode: EpisodeSummary): boolean {
    const traits = { agent: episode.stage, split: episode.split, outcome: outcomeOf(episode) };
    return Object.entries(traits).every(([trait, value]) => !choices[trait] || choices[trait] === value);
  }
</script>

<Loaded {query} what="the episodes">
  {#snippet children(all)}
    {const episodes = $derived(all.filter(matches))}
    {const picked = $derived(
      Math.max(
        0,
        episodes.findIndex((episode) => String(episode.id) === choices.episode),
      ),
    )}
    {#if all.length === 0}
      <Empty title="No episodes yet">They appear once the run first evaluates an agent.</Empty>
    {:else}
      <div class="toolbar">
        <Select
          label="Agent"
          none="All"
          options={[...new Map(all.map(({ stage }) => [stage, STAGE_TITLES[stage]]))]}
          value={choices.agent}
          onchange={(agent) => choose({ agent })}
        />
        <Select
          label="Split"
          none="All"
          options={[...new Map(all.map(({ split }) => [split, splitName(split)]))]}
          value={choices.split}
          onchange={(split) => choose({ split })}
        />
        <Select
          label="Outcome"
          none="All"
          options={Object.entries(OUTCOME_LOOKS).map(([outcome, { label }]) => [outcome, label])}
          value={choices.outcome}
          onchange={(outcome) => choose({ outcome })}
        />
        <span class="pushed muted" role="status">
          {formatCount(episodes.length)} of {counted(all.length, 'episode')}
        </span>
        <Button icon={GitCompare} href={link('episodes', { a: id })}>Side by side</Button>
      </div>
      {#if episodes.length > 0}
        <div class="panes">
          <PickList
            label="Episodes"
            count={episodes.length}
            {picked}
            onpick={(index) => choose({ episode: String(episodes[index].id) })}
          >
            {#snippet row(index)}
              {const episode = $derived(episodes[index])}
              <Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} bare />
              <span class="clipped" title={episode.taskId}>{episode.taskId}</span>
              <span class="note number">{counted(episode.steps, 'step')}</span>
              <span class="note clipped">{originOf(episode)}</span>
            {/snippet}
          </PickList>
          <EpisodeReader runId={id} episodeId={episodes[picked].id} />
        </div>
      {:else}
        <Empty title="No episode matches"><a href={runLink(id, 'episodes')}>Clear the filters</a> to see all.</Empty>
      {/if}
    {/if}
  {/snippet}
</Loaded>

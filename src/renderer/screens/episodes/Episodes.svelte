<script lang="ts">
  import type { EpisodeSummary } from '../../../contract/run.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { type Choices, runLink } from '../../routes.ts';
  import Empty from '../../ui/Empty.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import EpisodeFilters from './EpisodeFilters.svelte';
  import EpisodeList from './EpisodeList.svelte';
  import EpisodeReader from './EpisodeReader.svelte';
  import { outcomeOf } from './outcome.ts';

  const { runId, choices }: { runId: string; choices: Choices } = $props();
  const id = $derived(runId);
  const query = new Query(
    (lab) => lab.listEpisodes(id, {}),
    (changed) => changed === id,
  );

  function matches(episode: EpisodeSummary): boolean {
    const traits = { agent: episode.stage, split: episode.split, outcome: outcomeOf(episode) };
    return Object.entries(traits).every(([trait, value]) => !choices[trait] || choices[trait] === value);
  }

  /** Back leaves the tab, and does not replay every episode read. */
  function choose(changes: Choices): void {
    location.replace(runLink(id, 'episodes', { ...choices, ...changes }));
  }
</script>

<Loaded {query} what="the episodes">
  {#snippet children(all)}
    {const episodes = $derived(all.filter(matches))}
    {const open = $derived(episodes.find((episode) => String(episode.id) === choices.episode) ?? episodes.at(0))}
    {#if all.length === 0}
      <Empty title="No episodes yet">They appear once the run first evaluates an agent.</Empty>
    {:else}
      <div class="stack browser">
        <EpisodeFilters {all} matching={episodes.length} {choices} onchoose={choose} />
        {#if open}
          <div class="panes">
            <EpisodeList {episodes} openId={open.id} onopen={(episode) => choose({ episode: String(episode) })} />
            <EpisodeReader runId={id} summary={open} />
          </div>
        {:else}
          <Empty title="No episode matches"><a href={runLink(id, 'episodes')}>Clear the filters</a> to see all.</Empty>
        {/if}
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .browser,
  .panes {
    flex: 1;
    min-height: 0;
  }
  .panes {
    display: grid;
    gap: var(--space-3);
    grid-template: minmax(0, 1fr) / minmax(15rem, 1fr) minmax(0, 2.25fr);
  }
</style>

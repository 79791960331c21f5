<script lang="ts">
  import { runLink } from '../../../contract/routes.ts';
  import { formatCount } from '../../../reports/format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Section from '../../ui/Section.svelte';
  import { originOf, OUTCOME_LOOKS, outcomeOf } from '../episodes/outcome.ts';

  const props: { runId: string } = $props();
  const id = $derived(props.runId);
  const query = new Query(
    (lab) => lab.listEpisodes(id, { last: 5 }),
    ({ runId }) => runId === id,
  );
</script>

{#if query.value?.length}
  <Section title="Newest episodes">
    {#snippet aside()}<a href={runLink(id, 'episodes')}>Read them all</a>{/snippet}
    <div class="card">
      <table>
        <thead>
          <tr>
            <th>Task</th>
            <th>Outcome</th>
            <th>Agent</th>
            {#each ['Steps', 'Invalid', 'Looping', 'Tokens'] as title (title)}<th class="number">{title}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each query.value.toReversed() as episode (episode.id)}
            <tr>
              <th scope="row" class="clipped">
                <a href={runLink(id, 'episodes', { episode: String(episode.id) })}>{episode.taskId}</a>
              </th>
              <td><Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} /></td>
              <td>{originOf(episode)}</td>
              {#each [episode.steps, episode.invalidSteps, episode.loopingSteps, episode.tokens] as count, column (column)}
                <td class="number">{formatCount(count)}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  </Section>
{/if}

<style>
  tbody th {
    max-width: 22rem;
  }
</style>

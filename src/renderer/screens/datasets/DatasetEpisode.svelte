<script lang="ts">
  import type { Choices } from '../../../contract/routes.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Segments from '../../ui/Segments.svelte';
  import { KNOWN_MODELS } from '../draft/options.ts';
  import Transcript from '../episodes/Transcript.svelte';
  import TokenRows from './TokenRows.svelte';

  const props: { name: string; index: number; choices: Choices } = $props();
  const { name, index, choices } = $derived(props);
  const query = new Query((lab) => lab.datasetEpisode(name, index));
</script>

<Loaded {query} what="this episode">
  {#snippet children(episode)}
    <article class="card padded stack scrolls" aria-label="Episode">
      <header class="row spread">
        <h2>{episode.taskId}</h2>
        <Segments
          label="View"
          options={[
            ['', 'Steps'],
            ['tokens', 'Tokens and loss mask'],
          ]}
          value={choices.view ?? ''}
          onchange={(view) => choose({ view })}
        />
      </header>
      {#if choices.view === 'tokens'}
        <TokenRows {name} {index} model={choices.model || KNOWN_MODELS[0]} />
      {:else}
        <Transcript {episode} />
      {/if}
    </article>
  {/snippet}
</Loaded>

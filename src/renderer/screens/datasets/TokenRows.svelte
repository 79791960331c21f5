<script lang="ts">
  import { counted, formatMeasure } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { choose } from '../../navigation.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import { KNOWN_MODELS } from '../draft/options.ts';

  const props: { name: string; index: number; model: string } = $props();
  const { name, index, model } = $derived(props);
  const query = new Query((lab) => lab.datasetTokens(name, index, model));
  const id = $props.id();
</script>

<label class="row muted">
  Tokenizer
  <input list={id} value={model} onchange={(event) => choose({ model: event.currentTarget.value.trim() })} />
  <datalist {id}>
    {#each KNOWN_MODELS as known (known)}<option value={known}></option>{/each}
  </datalist>
</label>
<p class="note">
  SFT takes its loss on the <mark>marked</mark> tokens. These are the rows of a planner and an executor under the default
  settings; with planner.wholeShare below 1, some episodes teach only the planner's first output.
</p>
<Loaded {query} what="the tokens">
  {#snippet children(rows)}
    {#each rows as { role, subgoal, rewards, sequences }, row (row)}
      {const tokens = $derived(sequences.flat())}
      {const title = $derived(role === 'planner' ? 'Planner' : `Executor: ${subgoal}`)}
      <div class="card" role="group" aria-label={title}>
        <header>
          <h3>{title}</h3>
          <p class="note">
            {counted(tokens.length, 'token')}, {tokens.filter(({ loss }) => loss).length} with a loss · rewards {rewards
              .map(formatMeasure)
              .join(', ')}
          </p>
        </header>
        {#each sequences as sequence, place (place)}
          <pre>{#each sequence as token, offset (offset)}<svelte:element
                this={token.loss ? 'mark' : 'span'}
                title="Token {token.id}">{token.text.replaceAll('\n', '↵\n')}</svelte:element
              >{/each}</pre>
        {/each}
      </div>
    {/each}
  {/snippet}
</Loaded>

<style>
  input {
    color: var(--ink);
    flex: 1;
  }
  header,
  pre {
    padding: var(--space-2) var(--space-3);
  }
  pre {
    border-top: var(--border);
    color: var(--muted);
    line-height: 1.9;
  }
  pre > :nth-child(even):not(mark) {
    background: var(--sunken);
  }
  mark {
    background: color-mix(in srgb, var(--accent) 14%, var(--surface));
    border-bottom: 2px solid var(--accent);
    color: var(--ink);
  }
  pre > mark:nth-child(even) {
    background: color-mix(in srgb, var(--accent) 28%, var(--surface));
  }
</style>

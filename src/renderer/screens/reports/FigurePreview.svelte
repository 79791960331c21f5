<script lang="ts">
  import type { ReportSettings } from '../../../contract/report.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';

  const props: { report: ReportSettings; id: string; title: string } = $props();
  const { report, id, title } = $derived(props);
  const query = new Query((lab) => lab.figure(report, id));
</script>

<Loaded {query} what="the figure">
  {#snippet children(png)}
    <div><img src="data:image/png;base64,{png}" alt="{title}. Its numbers are in the CSV." /></div>
  {/snippet}
</Loaded>

<style>
  /* As on paper, in either theme. */
  div {
    background: white;
    border: var(--border);
    border-radius: var(--radius);
    padding: var(--space-4);
  }
  img {
    display: block;
    margin-inline: auto;
    max-width: 100%;
    zoom: 0.6;
  }
</style>

<script lang="ts">
  import type { Histogram } from '../../../contract/api/datasets.ts';
  import { counted } from '../../format.ts';

  const { title, note, histogram }: { title: string; note: string; histogram: Histogram } = $props();
  const { width, counts } = $derived(histogram);
  const most = $derived(Math.max(...counts));
  const labelEvery = $derived(Math.ceil(counts.length / 6));
  const span = (bin: number): string => (width === 1 ? `${bin}` : `${bin * width} to ${(bin + 1) * width - 1}`);
</script>

<figure class="card padded stack" aria-label={title}>
  <figcaption class="row spread">
    <h3>{title}</h3>
    <span class="note">{note}</span>
  </figcaption>
  <ol>
    {#each counts as count, bin (bin)}
      {const reading = $derived(`${span(bin)}: ${counted(count, 'episode')}`)}
      <li title={reading} aria-label={reading}>
        <div class="bar" style:height={count > 0 ? `max(2px, ${(100 * count) / most}%)` : 0}></div>
        {#if bin % labelEvery === 0}<span class="note" aria-hidden="true">{bin * width}</span>{/if}
      </li>
    {/each}
  </ol>
</figure>

<style>
  ol {
    border-bottom: var(--border);
    display: flex;
    gap: 2px;
    height: 7rem;
    margin-bottom: var(--space-4);
  }
  li {
    align-content: end;
    flex: 1;
    position: relative;
  }
  .bar {
    background: var(--accent);
    border-radius: 2px 2px 0 0;
  }
  li span {
    left: 50%;
    position: absolute;
    top: 100%;
    translate: -50% 2px;
  }
</style>

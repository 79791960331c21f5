<script lang="ts">
  import type { Preset } from '../../../contract/lab.ts';
  import Section from '../../ui/Section.svelte';
  import PresetCard from './PresetCard.svelte';

  const { presets, firstLaunch }: { presets: Preset[]; firstLaunch: boolean } = $props();
  const featured = $derived(firstLaunch ? presets.find((preset) => preset.id === 'quickstart') : undefined);
</script>

{#if featured}<PresetCard preset={featured} featured />{/if}
<Section title={featured ? 'Other presets' : 'Start a run'}>
  <div class="presets">
    {#each presets.filter((preset) => preset !== featured) as preset (preset.id)}
      <PresetCard {preset} />
    {/each}
  </div>
</Section>

<style>
  .presets {
    display: grid;
    gap: var(--space-3);
    grid-template-columns: repeat(auto-fill, minmax(22rem, 1fr));
  }
</style>

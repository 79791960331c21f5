<script lang="ts">
  import type { Preset } from '../../../contract/api/drafts.ts';
  import Section from '../../ui/Section.svelte';
  import ExampleCard from './ExampleCard.svelte';
  import PresetCard from './PresetCard.svelte';

  const { presets, firstLaunch }: { presets: Preset[]; firstLaunch: boolean } = $props();
  const featured = $derived(firstLaunch ? presets.find((preset) => preset.id === 'quickstart') : undefined);
</script>

{#if featured}<PresetCard preset={featured} featured />{/if}
{#if firstLaunch}<ExampleCard />{/if}
<Section title={featured ? 'Other presets' : 'Presets'}>
  <div class="cards">
    {#each presets.filter((preset) => preset !== featured && preset.experiment) as preset (preset.id)}
      <PresetCard {preset} />
    {/each}
  </div>
</Section>

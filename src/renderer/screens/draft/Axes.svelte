<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { Preset } from '../../../contract/api/drafts.ts';
  import type { GridAxes } from '../../../contract/grid.ts';
  import { METHODS } from '../../../contract/methods.ts';
  import { type Field, showValue } from '../../../contract/settings.ts';
  import { modelName } from '../../../reports/format.ts';
  import { methodColor } from '../../format.ts';
  import Button from '../../ui/Button.svelte';
  import FormRow from '../../ui/FormRow.svelte';
  import Ticks from '../../ui/Ticks.svelte';
  import AxisDialog from './AxisDialog.svelte';
  import type { Form } from './form.svelte.ts';
  import { METHOD_OPTIONS, SEED_OPTIONS } from './options.ts';
  import VariantDialog from './VariantDialog.svelte';

  type Variant = NonNullable<GridAxes['variants']>[number];

  const { form, fields, presets, models }: { form: Form; fields: Field[]; presets: Preset[]; models: string[] } =
    $props();
  const grid = $derived(form.draft.grid!);
  const isOwn = ({ name, set }: Variant): boolean => name !== undefined || Object.keys(set).length > 0;
  const own = $derived(grid.variants?.filter(isOwn) ?? []);
  const plain = $derived(grid.variants?.filter((variant) => !isOwn(variant)) ?? []);
  let adding = $state<'variant' | 'axis'>();

  function describe({ name, method, set }: Variant): string {
    const settings = Object.entries(set).map(([path, value]) => `${path} = ${showValue(value)}`);
    return (name ? `${name}: ` : '') + [...(method ? [METHODS[method].title] : []), ...settings].join(', ');
  }

  function dropAxis(path: string): void {
    const { [path]: _, ...others } = grid.settings;
    form.setAxis('settings', others);
  }
</script>

{#snippet removable(text: string, remove: () => void)}
  <span class="row card own">
    <span class="clipped">{text}</span><Button quiet icon={X} label="Remove {text}" onclick={remove} />
  </span>
{/snippet}

<FormRow label="Variants" help="Methods and ablations. Each is a row of the tables" wide>
  <div class="stack">
    <Ticks
      options={METHOD_OPTIONS.map(([method, title]) => [method, title, methodColor(method)])}
      chosen={plain.flatMap(({ method }) => method ?? [])}
      onchange={(methods) => form.setAxis('variants', [...methods.map((method) => ({ method, set: {} })), ...own])}
    />
    <div class="row wrapped">
      {#each own as variant, index (index)}
        {@render removable(describe(variant), () => form.setAxis('variants', [...plain, ...own.toSpliced(index, 1)]))}
      {/each}
      <Button icon={Plus} onclick={() => (adding = 'variant')}>Your own variant</Button>
    </div>
  </div>
</FormRow>
<FormRow label="Benchmarks" help="Each preset brings its benchmark and its training budget" wide>
  <Ticks
    options={presets.filter(({ experiment }) => experiment).map(({ id }) => [id, id])}
    other="Path of a file"
    chosen={grid.benchmarks ?? []}
    onchange={(chosen) => form.setAxis('benchmarks', chosen)}
  />
</FormRow>
<FormRow label="Backbones" help="With none ticked, each benchmark keeps its preset's" wide>
  <Ticks
    options={models.map((id) => [id, modelName(id)])}
    other="Hugging Face id or folder"
    chosen={grid.models ?? []}
    onchange={(chosen) => form.setAxis('models', chosen)}
  />
</FormRow>
<FormRow label="Seeds" help="Results are means over them, with intervals" wide>
  <Ticks
    options={SEED_OPTIONS}
    other="Another seed"
    chosen={grid.seeds?.map(String) ?? []}
    onchange={(seeds) => form.setAxis('seeds', seeds.map(Number))}
  />
</FormRow>
<FormRow label="Other axes" help="Any setting, with the values to try" wide>
  <div class="row wrapped">
    {#each Object.entries(grid.settings) as [path, values] (path)}
      {@render removable(`${path}: ${showValue(values)}`, () => dropAxis(path))}
    {/each}
    <Button icon={Plus} onclick={() => (adding = 'axis')}>Vary a setting</Button>
  </div>
</FormRow>

{#if adding === 'variant'}
  <VariantDialog
    {fields}
    onadd={(variant) => form.setAxis('variants', [...plain, ...own, variant])}
    onclose={() => (adding = undefined)}
  />
{:else if adding === 'axis'}
  <AxisDialog
    {fields}
    onadd={(path, values) => form.setAxis('settings', { ...grid.settings, [path]: values })}
    onclose={() => (adding = undefined)}
  />
{/if}

<style>
  .stack {
    --gap: var(--space-2);
  }
  .own {
    padding-left: var(--space-3);
  }
</style>

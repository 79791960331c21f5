<script lang="ts">
  import { untrack } from 'svelte';
  import type { Draft, Preset } from '../../../contract/api/drafts.ts';
  import { PRECISIONS } from '../../../contract/compute.ts';
  import { experimentFields } from '../../../contract/settings.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import FormRow from '../../ui/FormRow.svelte';
  import Section from '../../ui/Section.svelte';
  import Ticks from '../../ui/Ticks.svelte';
  import AllSettings from './AllSettings.svelte';
  import Axes from './Axes.svelte';
  import { Form } from './form.svelte.ts';
  import FormField from './FormField.svelte';
  import Launch from './Launch.svelte';
  import {
    BENCHMARK_FIELD,
    BENCHMARK_OPTIONS,
    DEVICE_OPTIONS,
    KNOWN_MODELS,
    METHOD_OPTIONS,
    SEED_OPTIONS,
  } from './options.ts';

  const { draft, isStudy, presets }: { draft: Draft; isStudy: boolean; presets: Preset[] } = $props();
  const form = untrack(() => Form.resume(draft));
  const preview = form.preview();
  const datasets = new Query((lab) => lab.listDatasets());
  const machine = new Query((lab) => lab.machine());

  const benchmark = $derived(String(form.valueAt('benchmark.name')));
  const fields = $derived(experimentFields(benchmark));
  const field = (path: string): (typeof fields)[number] => fields.find((candidate) => candidate.path === path)!;
  const models = $derived([...new Set([...KNOWN_MODELS, ...(machine.value?.models ?? []).map(({ id }) => id)])]);
  const datasetNames = $derived(
    (datasets.value?.datasets ?? []).filter((dataset) => dataset.benchmark === benchmark).map(({ name }) => name),
  );
  const datasetOptions = $derived(
    [...new Set(['', ...datasetNames, String(form.valueAt('data.dataset') ?? '')])].map(
      (name) => [name, name || "The expert's episodes"] as const,
    ),
  );

  /** TextCraft judges sub-goals by the rule that the data was cut by. */
  function matchRule(name: unknown): void {
    const rule = datasets.value?.datasets.find((dataset) => dataset.name === name)?.rule;
    if (
      benchmark === 'textcraft' &&
      (rule === 'paper' || rule === 'recursive') &&
      form.valueAt('benchmark.subgoals') !== rule
    )
      form.set('benchmark.subgoals', rule);
  }
</script>

{#if preview.value || preview.error}
  <div class="editor">
    <div class="stack form">
      <Section title={isStudy ? 'Axes' : 'Set-up'}>
        <div class="card">
          <FormField {form} field={field('name')} />
          {#if isStudy}
            <Axes {form} {fields} {presets} {models} />
          {:else}
            <FormField {form} field={BENCHMARK_FIELD} options={BENCHMARK_OPTIONS} />
            <FormField {form} field={field('model')} options={models.map((id) => [id, id])} />
            <FormField {form} field={field('method')} options={METHOD_OPTIONS} />
            <FormField
              {form}
              field={{ ...field('data.dataset'), kind: 'choice' }}
              options={datasetOptions}
              onset={matchRule}
            />
            <FormRow
              label="Seeds"
              help="{field('seed').help}. Several make a grid, whose results have intervals over seeds"
              wide
            >
              <Ticks
                options={SEED_OPTIONS}
                other="Another seed"
                chosen={(form.draft.grid?.seeds ?? [form.valueAt('seed')]).map(String)}
                onchange={(seeds) => form.setSeeds(seeds.map(Number))}
              />
            </FormRow>
          {/if}
          <FormField {form} field={field('device')} options={DEVICE_OPTIONS} />
          <FormField {form} field={field('precision')} options={PRECISIONS.map((name) => [name, name])} />
        </div>
      </Section>
      <AllSettings {form} {fields} {isStudy} />
    </div>
    <Launch {form} {preview} />
  </div>
{/if}

<style>
  .editor {
    align-items: start;
    display: grid;
    gap: var(--space-5);
    grid-template-columns: minmax(0, 1fr) clamp(19rem, 32%, 28rem);
  }
  .form {
    gap: var(--space-5);
  }
</style>

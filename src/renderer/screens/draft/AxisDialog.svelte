<script lang="ts">
  import type { GridAxes } from '../../../contract/grid.ts';
  import type { Field } from '../../../contract/settings.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { valueOf } from '../../ui/fields.ts';
  import Select from '../../ui/Select.svelte';
  import { variable } from './options.ts';

  type Values = GridAxes['settings'][string];

  const {
    fields,
    onadd,
    onclose,
  }: { fields: Field[]; onadd: (path: string, values: Values) => void; onclose: () => void } = $props();
  let path = $state('lora.rank');
  let typed = $state('');
  const field = $derived(fields.find((candidate) => candidate.path === path)!);
  const inJson = $derived(field.kind === 'choices' || field.kind === 'json');

  function add(): void {
    const values = inJson ? JSON.parse(`[${typed}]`) : typed.split(',').map((text) => valueOf(field, text));
    onadd(
      path,
      (values as Values).filter((value) => value !== null),
    );
  }
</script>

<Dialog title="Vary a setting" verb="Add" request={add} {onclose}>
  <Select stacked label="Setting" options={variable(fields)} value={path} onchange={(chosen) => (path = chosen)} />
  <p class="note">{[field.help, field.reference, field.options.join(', ')].filter(Boolean).join('. ')}</p>
  <label class="labelled">
    Values{inJson ? ' in JSON' : ''}, with commas between them <input required bind:value={typed} />
  </label>
</Dialog>

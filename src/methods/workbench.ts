import { InputError } from '../contract/errors.ts';
import type { Role, TunedStage } from '../contract/experiment.ts';
import { Backbone } from '../engine/backbone.ts';
import { Decoder } from '../engine/decoding/decoder.ts';
import { loadAdapter, saveAdapter, type Adapter } from '../engine/lora.ts';
import { Tokenizer } from '../engine/tokenizer.ts';
import { Trainer } from '../engine/trainer.ts';
import { adapterName, type Agent, type Checkpoint } from './adapters.ts';
import type { Checkpoints } from './checkpoints.ts';
import { Contexts } from './context.ts';
import { Session, type Job } from './session.ts';

/** A session with the model loaded. */
export class Workbench extends Session {
  readonly modelFolder: string;
  readonly backbone: Backbone;
  readonly tokenizer: Tokenizer;
  readonly contexts: Contexts;
  readonly trainer: Trainer;
  readonly decoder: Decoder;
  private readonly loaded = new Map<string, Promise<Adapter>>();

  constructor(job: Job, checkpoints: Checkpoints) {
    super(job, checkpoints);
    const { lora, roles, optimizer } = job.experiment;
    if (!job.model.folder) throw new InputError('An endpoint serves only the prompt methods, as it cannot be trained.');
    this.modelFolder = job.model.folder;
    this.backbone = new Backbone(this.modelFolder, lora, job.model.plan);
    this.tokenizer = new Tokenizer(this.modelFolder);
    this.contexts = new Contexts(this.tokenizer, job.experiment, this.backbone.config.window, roles === 'single');
    this.trainer = new Trainer(this.backbone, optimizer.gradientFloor);
    this.decoder = new Decoder(this.backbone, this.tokenizer.eos, () => checkpoints.pause());
  }

  publish(name: string, adapter: Adapter): void {
    const { lora, model } = this.experiment;
    saveAdapter(this.journal.adapterFolder(name), adapter, { layout: this.backbone.layout, lora, baseModel: model });
  }

  /** A finished stage hands its adapters on through their PEFT folders, so what is exported is what was used. */
  async agent(stage: TunedStage, checkpoint: Checkpoint = this.experiment.evaluation.checkpoint): Promise<Agent> {
    const { layout } = this.backbone;
    const load = (role: Role): Promise<Adapter> => {
      const name = stage === 'untrained' ? stage : adapterName(this.experiment, role, stage, checkpoint);
      const adapter =
        this.loaded.get(name) ??
        (stage === 'untrained'
          ? Promise.resolve(new Float32Array(layout.size))
          : loadAdapter(this.journal.adapterFolder(name), layout));
      this.loaded.set(name, adapter);
      return adapter;
    };
    return { planner: await load('planner'), executor: await load('executor') };
  }
}

import * as z from 'zod';
import { duration, exactName, label, oneOrMany, readAs, readText } from '../checks/args.js';
import { SEVERITIES } from '../../shared/contract/criteria.js';
import type { Channel, Steward } from '../../shared/contract/steward.js';
import { isKind, type ChannelData, type StewardData } from '../dsl/definitions.js';
import type { Position } from '../dsl/position.js';
import { canonicalName } from '../../shared/sql/names.js';
import type { Problems } from './problems.js';

export const severity = z.enum(SEVERITIES);

function addressOf(text: string): string | undefined {
  return text.length <= 254 && /^[\w.%+'=/#&-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z0-9-]{2,}$/.test(text) ? text : undefined;
}

export type WrittenStewards = readonly (StewardData | string)[];

/** The option `steward` and its like. */
export const stewardsSchema = oneOrMany(
  readAs<StewardData | string>(
    'bad-steward',
    'Give one e-mail address, a defineSteward(), or a list of them.',
    (given) => {
      if (typeof given === 'string') return addressOf(given);
      return isKind(given, 'steward') ? (given as StewardData) : undefined;
    },
  ),
);

const channelData = readAs('bad-channel', "Give a channel, such as channel.email('ops@example.com').", (given) =>
  isKind(given, 'channel') ? (given as ChannelData) : undefined,
);

const STEWARD = z.strictObject({
  name: label,
  notify: z.array(channelData).min(1),
  remind: duration.optional(),
  escalate: z.strictObject({ after: duration, to: stewardsSchema }).optional(),
});

const EMAIL = z.strictObject({
  to: readText('bad-channel', 'Give one e-mail address.', addressOf),
  from: severity.optional(),
});
const WEBHOOK = z.strictObject({ to: exactName, from: severity.optional() });

/** Reads each steward once, and keeps one name from meaning two. */
export class Stewards {
  private readonly read = new Map<StewardData, Steward | undefined>();
  private readonly byName = new Map<string, { steward: Steward; at: Position }>();
  private readonly integrations = new Map<string, Channel['kind']>();

  constructor(private readonly problems: Problems) {}

  get haveEmail(): boolean {
    return [...this.byName.values()].some(({ steward }) => steward.channels.some(({ kind }) => kind === 'email'));
  }

  /** The sound ones, each once. */
  resolve(written: WrittenStewards, at: Position): Steward[] {
    const stewards = written.flatMap((each) =>
      typeof each === 'string'
        ? this.named({ name: each, channels: [{ kind: 'email', address: each }] }, at)
        : (this.defined(each) ?? []),
    );
    return [...new Set(stewards)];
  }

  private defined(data: StewardData): Steward | undefined {
    if (this.read.has(data)) return this.read.get(data);
    this.read.set(data, undefined);
    const options = this.problems.parse(STEWARD, data.options, data.at, 'the steward');
    if (options === undefined) return undefined;
    const { name, notify, remind, escalate } = options;
    const steward = this.named(
      {
        name,
        channels: notify.flatMap((channel) => this.channel(channel) ?? []),
        ...(remind !== undefined && { remindSeconds: remind }),
        ...(escalate && { escalate: { afterSeconds: escalate.after, to: this.resolve(escalate.to, data.at) } }),
      },
      data.at,
    );
    this.read.set(data, steward);
    return steward;
  }

  private channel({ medium, options, at }: ChannelData): Channel | undefined {
    const parsed = this.problems.parse(medium === 'email' ? EMAIL : WEBHOOK, options, at, `channel.${medium}`);
    if (parsed === undefined) return undefined;
    const from = parsed.from && { from: parsed.from };
    if (medium === 'email') return { kind: medium, address: parsed.to, ...from };
    const integration = canonicalName([parsed.to]);
    const earlier = this.integrations.get(integration) ?? medium;
    this.integrations.set(integration, earlier);
    if (earlier !== medium) {
      this.problems.report(
        at,
        'bad-channel',
        `${integration} is used for both ${earlier} and ${medium}.`,
        'Give each its own integration.',
      );
    }
    return { kind: medium, integration, ...from };
  }

  private named(steward: Steward, at: Position): Steward {
    const first = this.byName.get(steward.name) ?? { steward, at };
    this.byName.set(steward.name, first);
    if (JSON.stringify(first.steward) !== JSON.stringify(steward)) {
      const message = `Another steward is named ${steward.name}, at ${this.problems.place(first.at)}.`;
      this.problems.report(at, 'duplicate-steward', message, 'Import that one, or rename this one.');
    }
    return first.steward;
  }
}

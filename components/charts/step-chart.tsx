import type { ReactNode } from 'react';
import {
  CartesianGrid,
  Line,
  LineChart,
  ReferenceArea,
  Tooltip,
  XAxis,
  YAxis,
  type TooltipContentProps,
} from 'recharts';
import { formatDay } from '@/lib/domain/wording';
import type { StepChart as Chart } from '@/lib/answers/line/line';
import { timeAxis } from './time-axis';

function pointTooltip(
  { payload }: TooltipContentProps,
  otherServers: readonly string[],
): ReactNode {
  const point = payload[0]?.payload as Chart['points'][number] | undefined;
  return (
    point && (
      <div className="tooltip">
        <strong>{formatDay(point.date)}</strong>, {point.label}
        <br />
        server {point.server ?? 'unknown'}
        {point.client && `, client ${point.client}`}
        {otherServers.map(
          (minors, at) =>
            point.others[at] && (
              <div key={minors}>
                server {point.others[at]} for Kubernetes {minors}
              </div>
            ),
        )}
      </div>
    )
  );
}

/** Tells the other servers apart without colour. */
const dashesOf = (at: number): string => `2 3 ${'10 3 '.repeat(at)}`.trim();

export function StepChart({ versions, bands, otherServers, points }: Chart): ReactNode {
  const level = (version: string | null): number | null =>
    version === null ? null : versions.indexOf(version);
  const data = points.map((point) => ({
    ...point,
    time: Date.parse(point.date),
    serverLevel: level(point.server),
    clientLevel: level(point.client),
    otherLevels: point.others.map(level),
  }));
  const hasClient = points.some(({ client }) => client);
  const line = { type: 'stepAfter', isAnimationActive: false } as const;
  return (
    <figure className="chart">
      <LineChart
        responsive
        data={data}
        style={{ height: Math.max(180, 70 + versions.length * 30) }}
        margin={{ top: 8, right: 16 }}
        title="Client and server versions over time"
      >
        <CartesianGrid stroke="var(--rule)" />
        {bands.map(({ label, from, to }) => (
          <ReferenceArea
            key={label}
            y1={versions.indexOf(from) - 0.5}
            y2={versions.indexOf(to) + 0.5}
            fill="var(--bad)"
            fillOpacity={0.1}
            label={{ value: label, position: 'insideBottomRight', fill: 'var(--bad)' }}
          />
        ))}
        <XAxis {...timeAxis(points.map(({ date }) => date))} stroke="var(--muted)" />
        <YAxis
          type="number"
          domain={[-0.5, versions.length - 0.5]}
          ticks={versions.map((_, at) => at)}
          interval={0}
          tickFormatter={(at: number) => versions[at] ?? ''}
          width="auto"
          stroke="var(--muted)"
        />
        <Tooltip content={(props) => pointTooltip(props, otherServers)} isAnimationActive={false} />
        <Line
          {...line}
          dataKey="serverLevel"
          name="server"
          stroke="var(--text)"
          strokeWidth={3}
          dot={{ r: 3, fill: 'var(--text)' }}
        />
        {otherServers.map((minors, at) => (
          <Line
            {...line}
            key={minors}
            dataKey={`otherLevels.${at}`}
            stroke="var(--text)"
            strokeWidth={2}
            strokeDasharray={dashesOf(at)}
            dot={{ r: 2, fill: 'var(--text)', strokeDasharray: 'none' }}
          />
        ))}
        {hasClient && (
          <Line
            {...line}
            dataKey="clientLevel"
            name="client"
            stroke="var(--accent)"
            strokeWidth={2}
            strokeDasharray="6 4"
            dot={false}
          />
        )}
      </LineChart>
      <figcaption className="legend">
        <p>
          <span>
            <span className="key" /> {otherServers.length > 0 && 'default '}server
          </span>{' '}
          {otherServers.map((minors, at) => (
            <span key={minors}>
              <svg width={30} height={8} aria-hidden>
                <path
                  d="M0 4h30"
                  stroke="var(--text)"
                  strokeWidth={2}
                  strokeDasharray={dashesOf(at)}
                />
              </svg>{' '}
              server for Kubernetes {minors}
            </span>
          ))}{' '}
          {hasClient && (
            <span>
              <span className="key dashed" /> client
            </span>
          )}{' '}
          {bands.length > 0 && (
            <span>
              <span className="key band" /> known-bad server versions
            </span>
          )}
        </p>
      </figcaption>
    </figure>
  );
}

import type { ReactNode } from 'react';
import {
  CartesianGrid,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
  type ScatterShapeProps,
  type TooltipContentProps,
} from 'recharts';
import { BarLegend } from '@/components/bar-legend';
import { barHeight } from '@/components/patch-strip';
import { formatDay } from '@/lib/domain/wording';
import type { Risk } from '@/lib/answers/shared/risk';
import { riskLabel, riskText } from '@/lib/answers/matrix/wording';
import type { DatedRelease, HistoryView } from '@/lib/answers/history/history';
import { timeAxis } from './time-axis';

const ROW_HEIGHT = 26;
/** A bar stands on the foot of its row, which is this far below the row's middle. */
const FOOT = 7;

interface Point {
  line: string;
  release: DatedRelease;
  risk: Risk;
  isFirst: boolean;
  isNewest: boolean;
}

function ReleaseTooltip({ payload }: TooltipContentProps): ReactNode {
  const point = payload[0]?.payload as Point | undefined;
  if (!point) return null;
  const { release, risk } = point;
  return (
    <div className="tooltip">
      <strong>{release.ref}</strong>, {formatDay(release.date)}, etcd {release.server ?? 'unknown'}
      <br />
      {riskText(risk)}
      {risk.worst?.harm && <span className="reason">{risk.worst.label}</span>}
    </div>
  );
}

/** A line is named before its first bar, and its verdict is told after its last. */
function Bar({ cx = 0, cy = 0, payload }: ScatterShapeProps): ReactNode {
  const { line, risk, isFirst, isNewest } = payload as Point;
  const foot = cy + FOOT;
  return (
    <g className={`release-bar ${risk.verdict}`}>
      {isFirst && (
        <text x={cx - 8} y={foot} textAnchor="end" className="name">
          {line}
        </text>
      )}
      {risk.verdict === 'ok' || risk.verdict === 'unknown' ? (
        <circle cx={cx} cy={foot - 3} r={2.5} />
      ) : (
        <line x1={cx} x2={cx} y1={foot} y2={foot - barHeight(risk)} />
      )}
      {isNewest && (
        <text x={cx + 8} y={foot}>
          {riskLabel(risk)}
        </text>
      )}
    </g>
  );
}

export function TimelineChart({
  lines,
  stretches,
}: Pick<HistoryView, 'lines' | 'stretches'>): ReactNode {
  const points = stretches.flatMap(({ line, risk, releases }, at) =>
    releases.map((release) => ({
      line,
      release,
      risk,
      isFirst: release === releases[0] && stretches[at - 1]?.line !== line,
      isNewest: release === releases.at(-1) && stretches[at + 1]?.line !== line,
      time: Date.parse(release.date),
      level: lines.length - 1 - lines.indexOf(line),
    })),
  );
  return (
    <figure className="chart">
      <ScatterChart
        responsive
        style={{ height: 50 + lines.length * ROW_HEIGHT }}
        margin={{ top: 8, right: 96, left: 36 }}
        title="Releases of each line over time, by verdict and open findings"
      >
        <CartesianGrid stroke="var(--rule)" horizontal={false} />
        <XAxis {...timeAxis(points.map(({ release }) => release.date))} stroke="var(--muted)" />
        <YAxis dataKey="level" type="number" domain={[-0.6, lines.length - 0.4]} hide />
        <Tooltip content={ReleaseTooltip} isAnimationActive={false} cursor={false} />
        <Scatter data={points} shape={Bar} isAnimationActive={false} />
      </ScatterChart>
      <figcaption className="legend">
        <p>
          <BarLegend />
          <span>The words give the verdict on each line’s newest release.</span>
        </p>
      </figcaption>
    </figure>
  );
}

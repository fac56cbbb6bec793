'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';

// recharts is large and draws nothing on the server, so it loads only where a chart is shown.
const loading = (): ReactNode => <div className="chart scripted" />;

export const StepChart = dynamic(async () => (await import('./step-chart')).StepChart, {
  ssr: false,
  loading,
});

export const TimelineChart = dynamic(async () => (await import('./timeline-chart')).TimelineChart, {
  ssr: false,
  loading,
});

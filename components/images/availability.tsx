import type { ReactNode } from 'react';
import { AVAILABILITY_LABELS, type Availability } from '@/lib/answers/images/images';

const LOOKS: Readonly<Record<Availability, string>> = {
  pullable: 'ok',
  missing: 'known-bad',
  released: 'note',
  'could-not-check': 'unknown',
};

export const AvailabilityLabel = ({ availability }: { availability: Availability }): ReactNode => (
  <span className={`verdict ${LOOKS[availability]}`}>{AVAILABILITY_LABELS[availability]}</span>
);

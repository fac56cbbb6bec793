import { PIN_NOT_BUNDLED } from '@/lib/domain/finding';
import { NOT_BUNDLED } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';

/** Says why the verdict is unknown. The server is still judged. */
export const pinNotBundled: Check = ({ unbundledClientOf }) =>
  unbundledClientOf === null
    ? []
    : [
        finding({
          id: PIN_NOT_BUNDLED,
          level: 'caution',
          about: 'client',
          label: `client ${NOT_BUNDLED}`,
          message: `The client is ${NOT_BUNDLED}, so only the server was checked. Run "etcd-skew ingest" to read the client.`,
        }),
      ];

import type { ServerResponse } from 'node:http';
import { type Answer, errorAnswer, send, writeHead } from './registry-http';

/**
 * A status, an exact answer, or:
 * - `html`: a web page with status 200
 * - `cut-off`: half of the right body, then a closed connection
 * - `corrupt`: the right body with a space added at the end
 * - `drip`: the right headers, then a byte now and then without end
 * - `hang`: no answer
 * - `reset`: a closed connection
 */
export type Fault = number | Answer | 'html' | 'cut-off' | 'corrupt' | 'drip' | 'hang' | 'reset';

const DRIP_INTERVAL_MS = 20;

export const HTML_PAGE: Answer = {
  status: 200,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: '<!doctype html><title>Sign in to this network</title>',
};

export function sendFault(response: ServerResponse, fault: Fault, healthy: Answer): void {
  if (typeof fault === 'number') return send(response, errorAnswer(fault, 'UNKNOWN'));
  if (typeof fault === 'object') return send(response, fault);
  const body = Buffer.from(healthy.body ?? '');
  const hasBody = response.req.method !== 'HEAD';
  switch (fault) {
    case 'html':
      return send(response, HTML_PAGE);
    case 'corrupt':
      return send(response, { ...healthy, body: Buffer.concat([body, Buffer.from(' ')]) });
    case 'cut-off':
      if (!hasBody) return void response.destroy();
      writeHead(response, healthy);
      return void response.write(body.subarray(0, body.length / 2), () => response.destroy());
    case 'drip': {
      response.writeHead(healthy.status, healthy.headers);
      let sent = 0;
      const timer = setInterval(
        () => response.write(body.subarray(sent, ++sent)),
        DRIP_INTERVAL_MS,
      );
      return void response.on('close', () => clearInterval(timer));
    }
    case 'reset':
      return void response.destroy();
    case 'hang':
      return;
  }
}

// A model on loopback that plays a script, one step for each request, and keeps what it was sent.
import { once } from 'node:events';
import { createServer } from 'node:http';

/** `dialect.isTurn(url, body)` picks the agent's own requests; `dialect.events(step, id)` gives the answer's events. */
export async function mockModel(dialect, steps) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (!dialect.isModel(request.url)) return void response.writeHead(404).end('{}');
    const step = (dialect.isTurn(body) && steps[requests.push(body) - 1]) || { text: 'Done.' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of dialect.events(step, `id_${crypto.randomUUID().slice(0, 8)}`))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

// Keeping one comment on a pull request, through GitHub's REST API.
const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;

/** Creates, edits or deletes the comment that starts with the marker, so that it says `body`. */
export async function updateComment(host, number, { marker, body }) {
  const issues = `/repos/${host.repository}/issues`;
  const old = await findComment(host, `${issues}/${number}/comments`, marker);
  if (!old && body) await request(host, 'POST', `${issues}/${number}/comments`, { body });
  else if (old && !body) await request(host, 'DELETE', `${issues}/comments/${old.id}`);
  else if (old && old.body !== body) await request(host, 'PATCH', `${issues}/comments/${old.id}`, { body });
}

/** Anyone can type the marker, so the author counts too. A workflow's token has no user, and comments as a bot. */
async function findComment(host, path, marker) {
  const self = await request(host, 'GET', '/user').catch(() => undefined);
  const isOwn = ({ user }) => (self ? user?.id === self.id : user?.type === 'Bot');
  for (let page = 1; ; page++) {
    const comments = await request(host, 'GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`);
    const found = comments.find((comment) => isOwn(comment) && comment.body?.startsWith(marker));
    if (found || comments.length < PAGE_SIZE) return found;
  }
}

async function request({ api, token }, method, path, content) {
  const response = await fetch(api + path, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
    },
    body: content && JSON.stringify(content),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}`);
  return text && JSON.parse(text);
}

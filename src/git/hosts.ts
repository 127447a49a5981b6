import type { Git } from './git.ts';

const RUNS_NO_DRIVER = /github|\.ghe\.com$|gitlab|bitbucket|gitea|codeberg|dev\.azure\.com$|visualstudio\.com$/i;

/** The name of a remote's host whose merge button runs no merge driver. Only the name: a URL can hold a token. */
export async function hostWithoutDrivers(git: Git | undefined): Promise<string | undefined> {
  const hosts = (await git?.remotes())?.map(({ url }) => /^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]+)[:/]/.exec(url)?.[1] ?? '');
  return hosts?.find((name) => RUNS_NO_DRIVER.test(name));
}

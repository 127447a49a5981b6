// The `selvedge-server` entry. It is `selvedge mcp` under the name that client settings use.
import { serve } from './server.ts';

void serve();
